#include "formats/quake/vfs/archive.h"

#include "base/reader.h"
#include "formats/quake/vfs/words.h"

#include <errno.h>
#include <fcntl.h>
#include <minizip/unzip.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    PAK_HEADER_BYTES = 12,
    PAK_NAME_BYTES = 56,
    PAK_ENTRY_BYTES = 64,
    MOST_COMPRESSION = 1100, // deflate cannot pack tighter than 1032 to 1
    LARGEST_ENTRY = 1 << 30,
    LONGEST_NAME = 1024,
    ZIP_MADE_ON_UNIX = 3,
};

typedef struct Entry {
    uint64_t size;
    uint32_t offset;         // in a PAK
    unz64_file_pos position; // in a ZIP
} Entry;

// It is open only while it is read, since a game may have more archives than a process has descriptors.
typedef struct OpenArchive {
    int descriptor;
    unzFile zip; // NULL for a PAK
    uint64_t size;
} OpenArchive;

bool archive_recognise(Bytes start) {
    return start.size >= 4 && (memcmp(start.data, "PACK", 4) == 0 || memcmp(start.data, "PK\3\4", 4) == 0 ||
                               memcmp(start.data, "PK\5\6", 4) == 0);
}

static void close_archive(void *resource) {
    OpenArchive *opened = resource;
    if (opened->zip) {
        unzClose(opened->zip);
    }
    close(opened->descriptor);
}

// Of two alike, Quake takes the first and Quake III the last.
static void add_entry(Archive *archive, const char *name, Entry entry, Arena *arena) {
    const char *plain = words_plain_name(name, arena);
    if (words_last_name(plain)[0] && (archive->is_zip || !map_get(&archive->entries, plain))) {
        map_put(&archive->entries, arena, plain, arena_copy(arena, &entry, sizeof entry));
    }
}

// NULL unless all of it is there.
static uint8_t *read_span(const OpenArchive *opened, uint64_t offset, uint64_t size, Arena *arena) {
    if (size > LARGEST_ENTRY || offset + size > opened->size) {
        return NULL;
    }
    uint8_t *bytes = arena_alloc(arena, size + 1, 1);
    return pread(opened->descriptor, bytes, size, (off_t)offset) == (ssize_t)size ? bytes : NULL;
}

// After the magic, the header has the directory's offset and size. Each entry has a name, an offset and a size.
static bool index_pak(const OpenArchive *opened, Archive *archive, Reader header, Arena *arena) {
    reader_take(&header, strlen("PACK"), 1);
    uint32_t offset = reader_u32(&header);
    uint32_t size = reader_u32(&header);
    Reader directory = {{read_span(opened, offset, size, arena), size}};
    if (!directory.bytes.data || size % PAK_ENTRY_BYTES != 0) {
        return false;
    }
    while (reader_left(&directory) > 0) {
        char name[PAK_NAME_BYTES + 1];
        reader_name(&directory, PAK_NAME_BYTES, name);
        Entry entry = {.offset = reader_u32(&directory)};
        entry.size = reader_u32(&directory);
        add_entry(archive, name, entry, arena);
    }
    return true;
}

static bool index_zip(OpenArchive *opened, Archive *archive, Arena *arena) {
    opened->zip = unzOpen64(archive->path);
    unz_global_info64 whole;
    if (!opened->zip || unzGetGlobalInfo64(opened->zip, &whole) != UNZ_OK) {
        return false;
    }
    for (uint64_t i = 0; i < whole.number_entry; i++) {
        char name[LONGEST_NAME + 1] = "";
        unz_file_info64 info;
        Entry entry = {0};
        if ((i == 0 ? unzGoToFirstFile : unzGoToNextFile)(opened->zip) != UNZ_OK ||
            unzGetCurrentFileInfo64(opened->zip, &info, name, LONGEST_NAME, NULL, 0, NULL, 0) != UNZ_OK ||
            unzGetFilePos64(opened->zip, &entry.position) != UNZ_OK) {
            return false;
        }
        entry.size = info.uncompressed_size;
        if (info.version >> 8 != ZIP_MADE_ON_UNIX || !S_ISLNK(info.external_fa >> 16)) {
            add_entry(archive, name, entry, arena);
        }
    }
    return true;
}

// Until `during` is destroyed.
static OpenArchive *open_file(const char *path, Arena *during, Diag *diag) {
    OpenArchive *opened = ARENA_NEW(during, OpenArchive);
    opened->descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (opened->descriptor < 0) {
        diag_error(diag, PLACE_FILE(path), "cannot open the archive: %s", strerror(errno));
        return NULL;
    }
    arena_defer(during, close_archive, opened);
    struct stat status;
    opened->size = fstat(opened->descriptor, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;
    return opened;
}

static bool index_archive(OpenArchive *opened, Archive *archive, Arena *arena, Diag *diag) {
    Reader header = {{read_span(opened, 0, PAK_HEADER_BYTES, arena), PAK_HEADER_BYTES}};
    if (!header.bytes.data) {
        return diag_error(diag, PLACE_FILE(archive->path), "the archive is empty or unreadable");
    }
    archive->is_zip = memcmp(header.bytes.data, "PACK", 4) != 0;
    return (archive->is_zip ? index_zip(opened, archive, arena) : index_pak(opened, archive, header, arena)) ||
           diag_error(diag, PLACE_FILE(archive->path), "the archive's directory is cut short or damaged");
}

const Archive *archive_open(const char *path, Arena *arena, Diag *diag) {
    Archive *archive = arena_copy(arena, &(Archive){path}, sizeof *archive);
    Arena *during = arena_create(arena);
    OpenArchive *opened = open_file(path, during, diag);
    bool is_read = opened && index_archive(opened, archive, arena, diag);
    arena_destroy(during);
    return is_read ? archive : NULL;
}

static uint8_t *unpack(const OpenArchive *opened, const Entry *entry, Arena *arena) {
    if (entry->size > MIN(LARGEST_ENTRY, opened->size * MOST_COMPRESSION)) {
        return NULL;
    }
    uint8_t *bytes = arena_alloc(arena, entry->size + 1, 1);
    if (unzGoToFilePos64(opened->zip, &entry->position) != UNZ_OK || unzOpenCurrentFile(opened->zip) != UNZ_OK) {
        return NULL;
    }
    bool is_whole = unzReadCurrentFile(opened->zip, bytes, (unsigned)entry->size) == (int)entry->size;
    return unzCloseCurrentFile(opened->zip) == UNZ_OK && is_whole ? bytes : NULL; // closing checks the CRC
}

bool archive_read(const Archive *archive, const char *name, Arena *arena, Diag *diag, Bytes *bytes) {
    Arena *during = arena_create(arena);
    OpenArchive *opened = open_file(archive->path, during, diag);
    if (!opened) {
        return false;
    }
    const Entry *entry = map_get(&archive->entries, name);
    opened->zip = archive->is_zip ? unzOpen64(archive->path) : NULL;
    const uint8_t *data = !archive->is_zip ? read_span(opened, entry->offset, entry->size, arena)
                          : opened->zip    ? unpack(opened, entry, arena)
                                           : NULL;
    arena_destroy(during);
    *bytes = (Bytes){data, data ? entry->size : 0};
    return data ||
           diag_error(diag, PLACE_FILE(archive->path), "'%s' is cut short or damaged: its size is given as %llu bytes",
                      name, (unsigned long long)entry->size);
}
