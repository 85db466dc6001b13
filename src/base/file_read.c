#include "base/file.h"
#include "base/limits.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { READ_STEP_BYTES = 1 << 28, GZIP_BUFFER_BYTES = 1 << 17, PIECE_BYTES = 1 << 22 };

typedef struct Reading {
    const char *path;
    Arena *arena;
    Diag *diag;
    Place place;
    int descriptor;
    gzFile file; // zlib passes other files through unchanged
    size_t size_on_disk;
    Bytes bytes;
} Reading;

static bool refuse(const Reading *reading, const char *reason) {
    return diag_error(reading->diag, reading->place, "cannot read '%s': %s", reading->path, reason);
}

static bool refuse_size(const Reading *reading) {
    return diag_error(reading->diag, reading->place, "cannot read '%s': it holds more than the limit of %d GiB",
                      reading->path, (int)(LIMIT_FILE_BYTES >> 30));
}

// To be asked after every read: from zlib 1.3.2 on, the next read forgets that the data was cut short.
static bool check_last_read(const Reading *reading) {
    int status;
    gzerror(reading->file, &status);
    switch (status) {
    case Z_OK:
        return true;
    case Z_MEM_ERROR:
        memory_exhausted();
    case Z_ERRNO:
        return refuse(reading, strerror(errno));
    case Z_BUF_ERROR:
        return refuse(reading, "the gzip data is cut short");
    default:
        return refuse(reading, "the gzip data is damaged");
    }
}

// Most of the time goes to fresh pages, which threads can take side by side. Returns how far it got, where zlib goes
// on.
static size_t read_plain_start(const Reading *reading, uint8_t *buffer) {
    size_t piece_count = reading->size_on_disk / PIECE_BYTES;
    if (piece_count < 2 || !gzdirect(reading->file)) {
        return 0;
    }
    bool is_whole = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : is_whole)
    for (size_t i = 0; i < piece_count; i++) {
        size_t offset = i * PIECE_BYTES;
        is_whole = is_whole && pread(reading->descriptor, buffer + offset, PIECE_BYTES, (off_t)offset) == PIECE_BYTES;
    }
    size_t size = piece_count * PIECE_BYTES;
    return is_whole && gzseek(reading->file, (z_off_t)size, SEEK_SET) >= 0 ? size : 0;
}

static bool read_to_end(void *data) {
    Reading *reading = data;
    size_t capacity = reading->size_on_disk + 1; // the spare byte finds the end, then holds the NUL
    uint8_t *buffer = arena_alloc(reading->arena, 1, capacity);
    size_t size = read_plain_start(reading, buffer);
    for (int got = 1; got > 0;) {
        got = gzread(reading->file, buffer + size, (unsigned)MIN(capacity - size, READ_STEP_BYTES));
        if (!check_last_read(reading)) {
            return false;
        }
        size += (size_t)got;
        if (size > LIMIT_FILE_BYTES) {
            return refuse_size(reading);
        }
        if (size == capacity) {
            capacity = MIN(2 * capacity, LIMIT_FILE_BYTES + 1);
            buffer = arena_resize(reading->arena, buffer, size, capacity);
        }
    }
    if (capacity > size + 1) {
        buffer = arena_resize(reading->arena, buffer, capacity, size + 1);
    }
    buffer[size] = 0;
    reading->bytes = (Bytes){buffer, size};
    return true;
}

static bool check_file(Reading *reading, int descriptor) {
    struct stat status;
    if (fstat(descriptor, &status) != 0) {
        return refuse(reading, strerror(errno));
    }
    if (!S_ISREG(status.st_mode)) {
        return refuse(reading, S_ISDIR(status.st_mode) ? "it is a folder" : "it is not an ordinary file");
    }
    reading->size_on_disk = (size_t)status.st_size;
    return reading->size_on_disk <= LIMIT_FILE_BYTES || refuse_size(reading);
}

int file_open(const char *path, Diag *diag, Place place, size_t *size) {
    Reading reading = {.path = path, .diag = diag, .place = place};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); // a pipe would wait for a writer
    if (descriptor < 0) {
        refuse(&reading, strerror(errno));
    } else if (!check_file(&reading, descriptor)) {
        close(descriptor);
        descriptor = -1;
    }
    *size = reading.size_on_disk;
    return descriptor;
}

bool file_read(const char *path, Arena *arena, Diag *diag, Place place, Bytes *bytes) {
    Reading reading = {.path = path, .arena = arena, .diag = diag, .place = place};
    const char *doing = arena_format(arena, "reading '%s'", path);
    int descriptor = file_open(path, diag, place, &reading.size_on_disk);
    if (descriptor < 0) {
        return false;
    }
    reading.descriptor = descriptor;
    reading.file = gzdopen(descriptor, "rb");
    if (!reading.file) {
        close(descriptor);
        memory_exhausted();
    }
    gzbuffer(reading.file, GZIP_BUFFER_BYTES);
    bool succeeded = memory_guard(diag, doing, read_to_end, &reading);
    gzclose(reading.file);
    *bytes = reading.bytes;
    return succeeded;
}

Bytes file_read_start(const char *path, Arena *arena) {
    enum { START_BYTES = 4096 };
    uint8_t *buffer = arena_alloc(arena, 1, START_BYTES + 1);
    struct stat status;
    gzFile file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? gzopen(path, "rbe") : NULL;
    if (!file) {
        return (Bytes){buffer, 0};
    }
    int size = gzread(file, buffer, START_BYTES);
    gzclose(file);
    return (Bytes){buffer, (size_t)MAX(size, 0)};
}

static bool starts_with(Bytes bytes, const char *mark) {
    return bytes.size >= strlen(mark) && memcmp(bytes.data, mark, strlen(mark)) == 0;
}

bool text_decode(Bytes bytes, Arena *arena, Bytes *text) {
    static const char utf8_mark[] = "\xEF\xBB\xBF";
    size_t skip = starts_with(bytes, utf8_mark) ? strlen(utf8_mark) : 0;
    *text = (Bytes){bytes.data + skip, bytes.size - skip};
    if (!starts_with(bytes, "\xFF\xFE") && !starts_with(bytes, "\xFE\xFF")) {
        return true;
    }
    size_t input_left = bytes.size, output_left = 2 * bytes.size;
    char *converted = arena_alloc(arena, 1, output_left + 1);
    char *input = (char *)bytes.data, *output = converted;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter != -1) {
        iconv(converter, &input, &input_left, &output, &output_left);
        iconv_close(converter);
    }
    *text = (Bytes){(const uint8_t *)converted, (size_t)(output - converted)};
    return input_left == 0;
}

const SourceFile *file_read_text(const char *path, Arena *arena, Diag *diag, Place place) {
    Bytes bytes = {0};
    if (!file_read(path, arena, diag, place, &bytes) || !bytes.data) {
        return NULL;
    }
    if (!text_decode(bytes, arena, &bytes)) {
        diag_error(diag, place, "cannot read '%s' as the UTF-16 text that it claims to be; save it as UTF-8", path);
        return NULL;
    }
    SourceFile *file = ARENA_NEW(arena, SourceFile);
    *file = (SourceFile){arena_string(arena, path, strlen(path)), (const char *)bytes.data, bytes.size};
    return file;
}

Place source_from_text(const char *name, const char *text, Arena *arena) {
    size_t length = strlen(text);
    SourceFile *file = ARENA_NEW(arena, SourceFile);
    *file = (SourceFile){arena_string(arena, name, strlen(name)), arena_string(arena, text, length), length};
    return (Place){.file = file, .length = length};
}

int descriptor_above_standard(int descriptor) {
    if (descriptor < 0 || descriptor > STDERR_FILENO) {
        return descriptor;
    }
    int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(descriptor);
    return moved;
}

static void unmap(void *data) {
    const Bytes *bytes = data;
    munmap((void *)bytes->data, bytes->size);
}

bool file_read_vast(const char *path, Arena *arena, Diag *diag, Bytes *bytes) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || (uint64_t)status.st_size <= LIMIT_FILE_BYTES) {
        return file_read(path, arena, diag, NO_PLACE, bytes);
    }
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    *bytes = (Bytes){mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0), status.st_size};
    close(descriptor);
    if (bytes->data == MAP_FAILED) {
        return diag_error(diag, NO_PLACE, "cannot read '%s': it does not fit in memory, or is not yours to read", path);
    }
    arena_defer(arena, unmap, arena_copy(arena, bytes, sizeof *bytes));
    return true;
}
