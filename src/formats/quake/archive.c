#include "formats/quake/archive.h"

#include "formats/quake/words.h"

#include <errno.h>
#include <fcntl.h>
#include <physfs.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DEEPEST_FOLDER = 32, MOST_COMPRESSION = 1100 }; // deflate cannot pack tighter than 1032 to 1
static const int64_t LARGEST_ENTRY = INT64_C(1) << 30;

typedef struct OpenArchive {
    Archive archive;
    int descriptor;
    const char *descriptor_path;
    size_t size;
} OpenArchive;

bool archive_recognise(Bytes start) {
    return start.size >= 4 && (memcmp(start.data, "PACK", 4) == 0 || memcmp(start.data, "PK\3\4", 4) == 0 ||
                               memcmp(start.data, "PK\5\6", 4) == 0);
}

static const char *last_error(void) {
    return PHYSFS_getErrorByCode(PHYSFS_getLastErrorCode());
}

static void close_archive(void *resource) {
    OpenArchive *open = resource;
    PHYSFS_unmount(open->descriptor_path);
    close(open->descriptor);
}

// PhysicsFS mounts a path only once, so each use of an archive goes by its own descriptor's.
static bool open_file(OpenArchive *open_archive, Arena *arena, Diag *diag) {
    const char *path = open_archive->archive.path;
    open_archive->descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (open_archive->descriptor < 0) {
        return diag_error(diag, PLACE_FILE(path), "cannot open the archive: %s", strerror(errno));
    }
    open_archive->descriptor_path = arena_format(arena, "/proc/self/fd/%d", open_archive->descriptor);
    arena_defer(arena, close_archive, open_archive);
    struct stat status;
    bool is_file = fstat(open_archive->descriptor, &status) == 0 && S_ISREG(status.st_mode);
    open_archive->size = is_file ? (size_t)status.st_size : 0;
    return open_archive->size > 0 || diag_error(diag, PLACE_FILE(path), "the archive is empty or unreadable");
}

static void index_folder(Archive *archive, const char *folder, int depth, Arena *arena) {
    char **names = PHYSFS_enumerateFiles(folder);
    arena_defer(arena, PHYSFS_freeList, (void *)names);
    for (char **name = names; name && *name; name++) {
        char *path = arena_format(arena, "%s/%s", folder, *name);
        PHYSFS_Stat status;
        if (!**name || !PHYSFS_stat(path, &status)) { // also fails for names such as ".."
            continue;
        }
        if (status.filetype == PHYSFS_FILETYPE_REGULAR) {
            map_put(&archive->entries, arena, words_plain_name(path + strlen(archive->mount), arena), path);
        } else if (status.filetype == PHYSFS_FILETYPE_DIRECTORY && depth < DEEPEST_FOLDER) {
            index_folder(archive, path, depth + 1, arena);
        }
    }
}

static bool start_library(void) {
    bool started;
#pragma omp critical(physfs_start)
    started = PHYSFS_isInit() || PHYSFS_init(NULL);
    return started;
}

const Archive *archive_open(const char *path, Arena *arena, Diag *diag) {
    OpenArchive *open = ARENA_NEW(arena, OpenArchive);
    Archive *archive = &open->archive;
    *archive = (Archive){.path = path, .mount = arena_format(arena, "shoal-%p", (void *)open)};
    if (!start_library()) {
        diag_error(diag, PLACE_FILE(path), "cannot start PhysicsFS: %s", last_error());
        return NULL;
    }
    if (!open_file(open, arena, diag)) {
        return NULL;
    }
    if (!PHYSFS_mount(open->descriptor_path, archive->mount, 1)) {
        diag_error(diag, PLACE_FILE(path), "the archive's directory is cut short or damaged (%s)", last_error());
        return NULL;
    }
    index_folder(archive, archive->mount, 0, arena);
    return archive;
}

static void close_file(void *file) {
    PHYSFS_close(file);
}

bool archive_read(const Archive *archive, const char *name, Arena *arena, Diag *diag, Bytes *bytes) {
    PHYSFS_File *file = PHYSFS_openRead(map_get(&archive->entries, name));
    if (!file) {
        return diag_error(diag, PLACE_FILE(archive->path), "cannot read '%s': %s", name, last_error());
    }
    Arena *holder = arena_create(arena);
    arena_defer(holder, close_file, file);
    int64_t size = PHYSFS_fileLength(file);
    int64_t most = MIN(LARGEST_ENTRY, (int64_t)((const OpenArchive *)archive)->size * MOST_COMPRESSION);
    uint8_t *data = size >= 0 && size <= most ? arena_alloc(arena, (size_t)size + 1, 1) : NULL;
    bool is_whole = data && PHYSFS_readBytes(file, data, (uint64_t)size) == size;
    arena_destroy(holder);
    *bytes = (Bytes){data, is_whole ? (size_t)size : 0};
    return is_whole ||
           diag_error(diag, PLACE_FILE(archive->path), "'%s' is cut short or damaged: its size is given as %lld bytes",
                      name, (long long)size);
}
