#include "render/sums.h"

#include "base/limits.h"
#include "base/reader.h"
#include "base/text.h"

#include <zlib.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are stored as they lie in memory");

#define MAGIC "SHOALSUM"

enum { MAGIC_BYTES = sizeof MAGIC - 1, VERSION = 2, FIXED_HEADER_ROOM = 256 };

typedef enum SumsFlag {
    HAS_FEATURES = 1 << 0,
    HAS_LAYERS = 1 << 1,
    HAS_ACTIVE = 1 << 2,
    AUTO_EXPOSURE = 1 << 3,
    DENOISE = 1 << 4,
    HALF_FLOATS = 1 << 5,
    IS_TRANSPARENT = 1 << 6,
    HAS_CATCHER = 1 << 7,
    HAS_LOBES = 1 << 8,
    HAS_FLAWS = 1 << 9,
} SumsFlag;

static size_t film_area(const Film *film) {
    return (size_t)film->width * film->height;
}

bool sums_check_size(const Trace *trace, Diag *diag) {
    const Film *film = &trace->film;
    size_t header_room = (1 << 20) + strlen(trace->identity);
    return film_sum_count(film) * sizeof(double) + film_area(film) + header_room <= LIMIT_FILE_BYTES ||
           diag_error(diag, NO_PLACE,
                      "this picture's sums would pass the limit of %d GiB a file; --crop it into pieces",
                      (int)(LIMIT_FILE_BYTES >> 30));
}

static void put(uint8_t **cursor, const void *bytes, size_t size) {
    memcpy(*cursor, bytes, size);
    *cursor += size;
}

static void put_u32(uint8_t **cursor, uint32_t value) {
    put(cursor, &value, sizeof value);
}

static void put_vec3(uint8_t **cursor, Vec3 value) {
    put(cursor, &value, 3 * sizeof(float));
}

static void put_header(uint8_t **cursor, const Trace *trace) {
    const Film *film = &trace->film;
    put(cursor, MAGIC, MAGIC_BYTES);
    put_u32(cursor, VERSION);
    put_u32(cursor, (film->wants_features ? HAS_FEATURES : 0) | (film->wants_layers ? HAS_LAYERS : 0) |
                        (film->active ? HAS_ACTIVE : 0) | (trace->auto_exposure ? AUTO_EXPOSURE : 0) |
                        (trace->denoise ? DENOISE : 0) | (trace->half_floats ? HALF_FLOATS : 0) |
                        (film->aovs.is_transparent ? IS_TRANSPARENT : 0) | (film->aovs.has_catcher ? HAS_CATCHER : 0) |
                        (film->aovs.has_lobes ? HAS_LOBES : 0) | (flaws_show(&trace->film_look.flaws) ? HAS_FLAWS : 0));
    int32_t sizes[] = {film->x0, film->y0, film->width, film->height, film->full_width, film->full_height};
    put(cursor, sizes, sizeof sizes);
    put_vec3(cursor, film->sensor.x);
    put_vec3(cursor, film->sensor.y);
    put_vec3(cursor, film->sensor.z);
    put(cursor, &trace->film_look.exposure, sizeof(float));
    put_vec3(cursor, trace->film_look.white);
    put_u32(cursor, trace->film_look.curve);
    const Flaws *flaws = &trace->film_look.flaws;
    if (flaws_show(flaws)) {
        put(cursor, (float[]){flaws->bloom, flaws->fringe, flaws->vignette, flaws->grain}, 4 * sizeof(float));
    }
}

static uLong checksum_in_parallel(uLong checksum, Bytes bytes) {
    enum { PARTS = 64 };
    uLong parts[PARTS];
#pragma omp parallel for if (bytes.size > 1 << 20)
    for (size_t i = 0; i < PARTS; i++) {
        size_t start = bytes.size * i / PARTS;
        parts[i] = crc32_z(0, bytes.data + start, bytes.size * (i + 1) / PARTS - start);
    }
    for (size_t i = 0; i < PARTS; i++) {
        checksum = crc32_combine(checksum, parts[i], (z_off_t)(bytes.size * (i + 1) / PARTS - bytes.size * i / PARTS));
    }
    return checksum;
}

SumsPieces sums_encode(const Trace *trace, Arena *arena) {
    const Film *film = &trace->film;
    size_t identity_bytes = strlen(trace->identity);
    size_t range_bytes = trace->ranges.count * sizeof(PassRange);
    Text groups = text_start(arena);
    for (int i = 0; i < film->aovs.group_count; i++) {
        text_format(&groups, "%s\n", film->aovs.groups[i]);
    }
    uint8_t *header = arena_alloc(arena, FIXED_HEADER_ROOM + groups.length + identity_bytes + range_bytes, 1);
    uint8_t *cursor = header;
    put_header(&cursor, trace);
    put_u32(&cursor, identity_bytes);
    put(&cursor, trace->identity, identity_bytes);
    put_u32(&cursor, groups.length);
    put(&cursor, groups.chars, groups.length);
    put_u32(&cursor, trace->ranges.count);
    put(&cursor, trace->ranges.items, range_bytes);
    uint32_t *checksum = ARENA_NEW(arena, uint32_t);
    SumsPieces sums = {{{header, cursor - header},
                        {film->active ? film->active : header, film->active ? film_area(film) : 0},
                        {(const uint8_t *)film_sums(film), film_sum_count(film) * sizeof(double)},
                        {(const uint8_t *)checksum, sizeof *checksum}}};
    for (int i = 0; i < SUMS_PIECES - 1; i++) {
        *checksum = checksum_in_parallel(*checksum, sums.pieces[i]);
    }
    return sums;
}

bool sums_recognize(Bytes bytes) {
    return bytes.size >= MAGIC_BYTES && memcmp(bytes.data, MAGIC, MAGIC_BYTES) == 0;
}

static Vec3 take_vec3(Reader *reader) {
    Vec3 value = {0};
    for (int i = 0; i < 3; i++) {
        value[i] = reader_f32(reader);
    }
    return value;
}

static bool span_fits(int start, int length, int whole) {
    return start >= 0 && length > 0 && whole <= LIMIT_IMAGE_SIDE && (int64_t)start + length <= whole;
}

static bool take_header(Reader *reader, uint32_t flags, Trace *trace) {
    Film *film = &trace->film;
    int *sizes[] = {&film->x0, &film->y0, &film->width, &film->height, &film->full_width, &film->full_height};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        *sizes[i] = reader_i32(reader);
    }
    film->sensor.x = take_vec3(reader);
    film->sensor.y = take_vec3(reader);
    film->sensor.z = take_vec3(reader);
    film->brightest = INFINITY;
    film->wants_features = flags & HAS_FEATURES;
    film->wants_layers = flags & HAS_LAYERS;
    film->aovs = (Aovs){flags & IS_TRANSPARENT, flags & HAS_CATCHER, flags & HAS_LOBES};
    trace->auto_exposure = flags & AUTO_EXPOSURE;
    trace->denoise = (flags & DENOISE) && film->wants_features && film->wants_layers;
    trace->half_floats = flags & HALF_FLOATS;
    trace->film_look.exposure = reader_f32(reader);
    trace->film_look.white = take_vec3(reader);
    uint32_t curve = reader_u32(reader);
    trace->film_look.curve = (ToneCurve)MIN(curve, CURVE_VIVID);
    if (flags & HAS_FLAWS) {
        Vec3 lens = take_vec3(reader);
        trace->film_look.flaws =
            flaws_made_safe((Flaws){lens[0], lens[1], lens[2], reader_f32(reader), (float)film->x0, (float)film->y0,
                                    (float)film->full_width, (float)film->full_height});
    }
    return curve <= CURVE_VIVID && span_fits(film->x0, film->width, film->full_width) &&
           span_fits(film->y0, film->height, film->full_height) &&
           vec3_is_finite(film->sensor.x + film->sensor.y + film->sensor.z);
}

static bool take_ranges(Reader *reader, Arena *arena, Trace *trace) {
    uint32_t earliest = 0;
    for (uint32_t left = reader_u32(reader); left > 0; left--) {
        PassRange range = {reader_u32(reader)};
        range.end = reader_u32(reader);
        if (range.first < earliest || range.end <= range.first || range.end > INT32_MAX) {
            return false;
        }
        ARRAY_PUSH(arena, &trace->ranges, range);
        trace->passes += range.end - range.first;
        earliest = range.end;
    }
    return trace->passes > 0;
}

static bool take_groups(Reader *reader, Arena *arena, Aovs *aovs) {
    uint32_t size = reader_u32(reader);
    const uint8_t *text = reader_take(reader, size, 1);
    char *rest = text ? arena_string(arena, (const char *)text, size) : NULL;
    const char **names = ARENA_ARRAY(arena, const char *, LIMIT_LIGHT_GROUPS);
    while (rest && *rest && aovs->group_count < LIMIT_LIGHT_GROUPS) {
        names[aovs->group_count++] = strsep(&rest, "\n");
    }
    aovs->groups = names;
    return rest && !*rest;
}

static bool take_body(Reader *reader, uint32_t version, Arena *arena, Trace *trace) {
    uint32_t flags = reader_u32(reader) & (version == 1 ? IS_TRANSPARENT - 1 : UINT32_MAX);
    if (!take_header(reader, flags, trace)) {
        return false;
    }
    uint32_t identity_bytes = reader_u32(reader);
    const uint8_t *identity = reader_take(reader, identity_bytes, 1);
    if (!identity || (version > 1 && !take_groups(reader, arena, &trace->film.aovs)) ||
        !take_ranges(reader, arena, trace)) {
        return false;
    }
    trace->identity = arena_string(arena, (const char *)identity, identity_bytes);
    Film *film = &trace->film;
    const uint8_t *active = flags & HAS_ACTIVE ? reader_take(reader, film_area(film), 1) : NULL;
    const uint8_t *sums =
        reader_take(reader, version == 1 ? film_version_1_sum_count(film) : film_sum_count(film), sizeof(double));
    if (!sums || reader->overrun || reader_left(reader) != 0) {
        return false;
    }
    film->active = active ? arena_copy(arena, active, film_area(film)) : NULL;
    film_allocate(film, arena);
    if (version == 1) {
        film_take_version_1(film, sums);
    } else {
        memcpy(film_sums(film), sums, film_sum_count(film) * sizeof(double));
    }
    return true;
}

bool sums_decode(const char *name, Bytes bytes, Arena *arena, Diag *diag, Trace *trace) {
    *trace = (Trace){0};
    if (!sums_recognize(bytes)) {
        return diag_error(diag, PLACE_FILE(name), "this is not one of Shoal's checkpoints");
    }
    Reader reader = {{bytes.data, bytes.size - sizeof(uint32_t)}};
    Reader tail = {bytes, reader.bytes.size};
    reader_take(&reader, MAGIC_BYTES, 1);
    uint32_t version = reader_u32(&reader);
    if ((version < 1 || version > VERSION) && !reader.overrun) {
        return diag_error(diag, PLACE_FILE(name), "its format is version %u, and this Shoal reads up to version %d",
                          version, VERSION);
    }
    if (reader_u32(&tail) != crc32_z(0, reader.bytes.data, reader.bytes.size)) {
        return diag_error(diag, PLACE_FILE(name), "it is damaged or cut short: its checksum is wrong");
    }
    return take_body(&reader, version, arena, trace) ||
           diag_error(diag, PLACE_FILE(name), "it is damaged: its sizes do not fit together");
}

bool sums_read(const char *path, Arena *arena, Diag *diag, Trace *trace) {
    Arena *scratch = arena_create(arena);
    Bytes bytes;
    bool ok = file_read_vast(path, scratch, diag, &bytes) && sums_decode(path, bytes, arena, diag, trace);
    arena_destroy(scratch);
    return ok;
}
