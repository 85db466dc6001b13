#include "formats/quake/vfs/fields.h"

enum { LONGEST_NAME = 64 };
static const float LARGEST_NUMBER = 1e9f;

float field_number(Reader *reader) {
    float number = reader_f32(reader);
    bool is_sane = fabsf(number) < LARGEST_NUMBER;
    reader->overrun |= !is_sane;
    return is_sane ? number : 0;
}

Vec3 field_vector(Reader *reader) {
    Vec3 vector = vec3_splat(0);
    for (int axis = 0; axis < 3; axis++) {
        vector[axis] = field_number(reader);
    }
    return vector;
}

const char *field_name(Reader *reader, size_t size, Arena *arena) {
    assert(size <= LONGEST_NAME);
    char name[LONGEST_NAME + 1];
    reader_name(reader, size, name);
    for (char *c = name; *c; c++) {
        if ((unsigned char)*c < ' ' || (unsigned char)*c > '~') {
            *c = '?';
        }
    }
    return arena_string(arena, name, strlen(name));
}

void field_skip(Reader *reader, size_t size) {
    reader_take(reader, size, 1);
}

bool field_check(const GameFile *file, Diag *diag, const char *what, int64_t value, int64_t least, int64_t most) {
    return (value >= least && value <= most) ||
           diag_error(diag, PLACE_FILE(file->shown), "%s is %lld, but must be from %lld to %lld", what,
                      (long long)value, (long long)least, (long long)most);
}

bool field_check_read(const GameFile *file, Diag *diag, const Reader *reader, const char *what) {
    return !reader->overrun ||
           diag_error(diag, PLACE_FILE(file->shown), "the file is cut short or damaged in %s", what);
}

bool lump_open(const GameFile *file, Diag *diag, Reader *header, const char *name, size_t record_size, Lump *lump) {
    int32_t offset = reader_i32(header);
    int32_t length = reader_i32(header);
    if (!field_check_read(file, diag, header, "the header")) {
        return false;
    }
    *lump =
        (Lump){name, reader_slice(header, length ? offset : 0, length, 1), record_size, length / (int64_t)record_size};
    if (lump->reader.overrun) {
        return diag_error(diag, PLACE_FILE(file->shown),
                          "%s (%d bytes at %d) does not fit in the file's %zu bytes; is the file cut short?", name,
                          length, offset, file->bytes.size);
    }
    return (size_t)length % record_size == 0 ||
           diag_error(diag, PLACE_FILE(file->shown), "%s has %d bytes, which is not a whole number of %zu-byte records",
                      name, length, record_size);
}

Reader lump_record(const Lump *lump, int64_t index) {
    bool exists = index >= 0 && index < lump->count;
    return reader_slice(&lump->reader, exists ? index * (int64_t)lump->record_size : -1, 1, lump->record_size);
}
