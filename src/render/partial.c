#include "render/partial.h"

#include "render/identity.h"
#include "render/sums.h"

#include <stdlib.h>

#define SUMS_PART "shoal.sums"
#define SUMS_CHANNEL "words"
#define SUMS_SIZE "shoal:bytes"
#define WANTS_GUIDES "shoal:wants_guides"

enum { WORDS_A_ROW = 1 << 14, ROW_BYTES = WORDS_A_ROW * sizeof(uint32_t) };

void partial_embed(Output *output, const Trace *trace, bool wants_guides, Arena *arena) {
    exr_set_numbers(output->exr.parts.items[0], arena, WANTS_GUIDES, (double[]){wants_guides}, 1);
    SumsPieces sums = sums_encode(trace, arena);
    size_t size = 0;
    for (int i = 0; i < SUMS_PIECES; i++) {
        size += sums.pieces[i].size;
    }
    size_t rows = (size + ROW_BYTES - 1) / ROW_BYTES;
    uint8_t *padded = arena_alloc(arena, rows, ROW_BYTES), *cursor = padded;
    for (int i = 0; i < SUMS_PIECES; i++) {
        cursor = mempcpy(cursor, sums.pieces[i].data, sums.pieces[i].size);
    }
    ExrPart *part = exr_new_part(&output->exr, arena, SUMS_PART, WORDS_A_ROW, (int)rows);
    exr_new_channel(part, arena, SUMS_CHANNEL, EXR_UINT, padded, 1);
    exr_set_numbers(part, arena, SUMS_SIZE, (double[]){(double)size}, 1);
}

// Takes the last part off the file.
static bool extract_sums(ExrFile *file, Bytes *bytes) {
    const ExrPart *part = file->parts.items[file->parts.count - 1];
    const uint32_t *words = exr_uints(part, SUMS_CHANNEL);
    const double *size = exr_numbers(part, SUMS_SIZE, 1);
    if (file->parts.count < 2 || strcmp(part->name, SUMS_PART) != 0 || !words || !size ||
        !(*size >= 0 && *size <= (double)part->width * part->height * sizeof(uint32_t))) {
        return false;
    }
    *bytes = (Bytes){(const uint8_t *)words, (size_t)*size};
    file->parts.count--;
    return true;
}

static bool read_part(const char *path, Arena *arena, Diag *diag, Trace *trace, ExrFile *file) {
    Bytes bytes;
    *file = (ExrFile){0};
    if (!image_can_encode(path)) {
        return sums_read(path, arena, diag, trace);
    }
    if (!exr_open(path, arena, diag, file)) {
        return false;
    }
    ExrPart *sums = exr_find_part(file, SUMS_PART);
    if (sums && !exr_load(sums, arena)) {
        return false;
    }
    if (!extract_sums(file, &bytes)) {
        return diag_error(diag, PLACE_FILE(path),
                          "this is not a partial render: make one with --passes A:B -o NAME.exr");
    }
    return sums_decode(path, bytes, arena, diag, trace);
}

static const char *reason_to_refuse(const Trace *part, const Trace *sum, Arena *arena) {
    const char *difference = identity_difference(part->identity, sum->identity, arena);
    if (difference) {
        return difference;
    }
    if (part->film.width != sum->film.width || part->film.height != sum->film.height) {
        return "its picture has another size";
    }
    if (part->film.wants_layers != sum->film.wants_layers || part->film.wants_features != sum->film.wants_features) {
        return "only one has the layers of --layers, --denoise, --guides or a style";
    }
    const Aovs *own = &part->film.aovs, *others = &sum->film.aovs;
    if (own->is_transparent != others->is_transparent || own->has_catcher != others->has_catcher ||
        own->group_count != others->group_count) {
        return "only one has --transparent or --light-groups";
    }
    return NULL;
}

typedef struct Claim {
    PassRange range;
    const char *path;
} Claim;

typedef ARRAY(Claim) Claims;

static int compare_claims(const void *a, const void *b) {
    uint32_t first = ((const Claim *)a)->range.first;
    uint32_t second = ((const Claim *)b)->range.first;
    return (first > second) - (first < second);
}

static bool join_ranges(Claims *claims, Arena *arena, Diag *diag, Trace *sum) {
    assert(claims->items);
    qsort(claims->items, claims->count, sizeof(Claim), compare_claims);
    sum->ranges.count = 0;
    sum->passes = 0;
    for (size_t i = 0; i < claims->count; i++) {
        PassRange range = claims->items[i].range;
        PassRange *last = i > 0 ? &sum->ranges.items[sum->ranges.count - 1] : NULL;
        if (last && range.first < last->end) {
            return diag_error(diag, NO_PLACE, "'%s' and '%s' overlap: both hold passes %u:%u",
                              claims->items[i - 1].path, claims->items[i].path, range.first, MIN(range.end, last->end));
        }
        if (last && range.first == last->end) {
            last->end = range.end;
        } else {
            ARRAY_PUSH(arena, &sum->ranges, range);
        }
        sum->passes += range.end - range.first;
    }
    return true;
}

static bool add_part(const Trace *part, const char *path, const char *first_path, Arena *arena, Diag *diag,
                     Trace *sum) {
    const char *reason = reason_to_refuse(part, sum, arena);
    if (reason) {
        return diag_error(diag, NO_PLACE, "'%s' does not belong with '%s': %s", path, first_path, reason);
    }
    film_add_film(&sum->film, &part->film);
    return true;
}

bool partial_merge(const char *const *paths, size_t count, Arena *arena, Diag *diag, Merged *merged) {
    *merged = (Merged){0};
    Claims claims = {0};
    for (size_t i = 0; i < count; i++) {
        Arena *own = arena_create(arena);
        Trace part = {0};
        ExrFile file;
        if (!read_part(paths[i], own, diag, &part, &file) ||
            (i > 0 && !add_part(&part, paths[i], paths[0], arena, diag, &merged->trace))) {
            return false;
        }
        for (size_t range = 0; range < part.ranges.count; range++) {
            ARRAY_PUSH(arena, &claims, (Claim){part.ranges.items[range], paths[i]});
        }
        if (i == 0) {
            merged->trace = part;
            memset(&merged->trace.ranges, 0, sizeof merged->trace.ranges);
        }
        if (file.parts.count > merged->extras.parts.count) {
            const double *wants_guides = exr_numbers(file.parts.items[0], WANTS_GUIDES, 1);
            merged->wants_guides = wants_guides && *wants_guides != 0;
            merged->extras = file;
        } else if (i > 0) {
            arena_destroy(own);
        }
    }
    return join_ranges(&claims, arena, diag, &merged->trace);
}
