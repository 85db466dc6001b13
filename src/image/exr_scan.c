// Unpacks the pixels of an opened EXR file, on all threads.
#include "image/exr_source.h"

#include <libdeflate.h>
#include <omp.h>

// One thread's.
typedef struct Scanner {
    const ExrPart *part;
    ExrRowTaker take;
    const void *data;
    ExrValue *values; // room for a chunk, packed or not
    uint8_t *planes;  // as much again
    struct libdeflate_decompressor *inflater;
} Scanner;

static size_t row_values(const ExrPart *part) {
    return part->channels.count * part->width;
}

static ALWAYS_INLINE ExrValue from_half(uint32_t half) {
    const uint32_t exponent_bits = 0x7c00, rebias = 112U << 23;
    uint32_t exponent = half & exponent_bits;
    ExrValue normal = {.whole = ((half & 0x7fffU) << 13) + (exponent == exponent_bits ? 2 * rebias : rebias)};
    ExrValue tiny = {.number = (float)(int32_t)(half & 0x3ffU) * 0x1p-24f};
    return (ExrValue){.whole = (exponent == 0 ? tiny.whole : normal.whole) | (half & 0x8000U) << 16};
}

// One channel of one row is kept as differences from the left, with their highest bytes first and then the next.
static ALWAYS_INLINE void join_planes(const uint8_t *restrict planes, size_t width, int bytes,
                                      ExrValue *restrict values) {
#pragma omp simd
    for (size_t x = 0; x < width; x++) {
        values[x].whole = (uint32_t)planes[x] << 24 | (uint32_t)planes[width + x] << 16 |
                          (bytes > 2 ? (uint32_t)planes[2 * width + x] << 8 : 0) |
                          (bytes > 3 ? planes[3 * width + x] : 0);
    }
    uint32_t sum = 0;
#pragma GCC unroll 4
    for (size_t x = 0; x < width; x++) {
        values[x].whole = sum += values[x].whole;
    }
    for (size_t x = 0; bytes == 2 && x < width; x++) {
        values[x].whole = from_half(values[x].whole >> 16).whole;
    }
}

// Guides are stored so. The library's own way takes three times as long.
static bool scan_pxr24(const Scanner *scanner, const exr_chunk_info_t *chunk, size_t y) {
    static const size_t value_bytes[] = {[EXR_HALF] = 2, [EXR_FLOAT] = 3, [EXR_UINT] = 4};
    const ExrPart *part = scanner->part;

    size_t width = part->width, size = 0;
    for (size_t i = 0; i < part->channels.count; i++) {
        size += value_bytes[part->channels.items[i].type] * width * chunk->height;
    }
    if (chunk->packed_size > chunk->height * row_values(part) * sizeof(ExrValue) ||
        exr_read_chunk(part->source->context, part->index, chunk, scanner->values) ||
        libdeflate_zlib_decompress(scanner->inflater, scanner->values, chunk->packed_size, scanner->planes, size,
                                   NULL) != LIBDEFLATE_SUCCESS) {
        return false;
    }
    const uint8_t *planes = scanner->planes;
    for (int row = 0; row < chunk->height; row++) {
        for (size_t i = 0; i < part->channels.count; i++) {
            ExrType type = part->channels.items[i].type;
            ExrValue *values = scanner->values + i * width;
            if (type == EXR_HALF) {
                join_planes(planes, width, 2, values);
            } else if (type == EXR_FLOAT) {
                join_planes(planes, width, 3, values);
            } else {
                join_planes(planes, width, 4, values);
            }
            planes += value_bytes[type] * width;
        }
        scanner->take(scanner->data, y + row, scanner->values);
    }
    return true;
}

static bool scan_by_library(const Scanner *scanner, const exr_chunk_info_t *chunk, size_t y) {
    const ExrPart *part = scanner->part;
    exr_const_context_t context = part->source->context;
    exr_decode_pipeline_t pipeline = EXR_DECODE_PIPELINE_INITIALIZER;
    bool ok = !exr_decoding_initialize(context, part->index, chunk, &pipeline);
    for (int i = 0; ok && i < pipeline.channel_count; i++) {
        exr_coding_channel_info_t *channel = &pipeline.channels[i];
        channel->decode_to_ptr = (uint8_t *)(scanner->values + (size_t)i * part->width);
        channel->user_data_type = channel->data_type == EXR_PIXEL_UINT ? EXR_PIXEL_UINT : EXR_PIXEL_FLOAT;
        channel->user_bytes_per_element = channel->user_pixel_stride = sizeof(ExrValue);
        channel->user_line_stride = (int32_t)(row_values(part) * sizeof(ExrValue));
    }
    ok = ok && !exr_decoding_choose_default_routines(context, part->index, &pipeline) &&
         !exr_decoding_run(context, part->index, &pipeline);
    exr_decoding_destroy(context, &pipeline);
    for (int row = 0; ok && row < chunk->height; row++) {
        scanner->take(scanner->data, y + row, scanner->values + row * row_values(part));
    }
    return ok;
}

static bool scan_chunk(const Scanner *scanner, int y, int rows) {
    const ExrPart *part = scanner->part;
    exr_chunk_info_t chunk;
    if (exr_read_scanline_chunk_info(part->source->context, part->index, part->y0 + y, &chunk) ||
        chunk.height != MIN(rows, part->height - y) || chunk.width != part->width) {
        return false;
    }
    bool is_packed = chunk.packed_size < chunk.unpacked_size;
    if (!is_packed && chunk.packed_size != chunk.unpacked_size) {
        return false;
    }
    return chunk.compression == EXR_COMPRESSION_PXR24 && is_packed ? scan_pxr24(scanner, &chunk, y)
                                                                   : scan_by_library(scanner, &chunk, y);
}

static void free_inflater(void *inflater) {
    libdeflate_free_decompressor(inflater);
}

// How many rows a chunk has, or 0 unless the part is plain rows that the core library can unpack.
static int rows_of_a_chunk(const ExrPart *part) {
    exr_const_context_t context = part->source->context;
    exr_storage_t storage;
    exr_compression_t compression;
    const exr_attr_chlist_t *channels;
    int32_t rows;
    bool ok = !exr_get_storage(context, part->index, &storage) && storage == EXR_STORAGE_SCANLINE &&
              !exr_get_compression(context, part->index, &compression) && compression < EXR_COMPRESSION_DWAA &&
              !exr_get_channels(context, part->index, &channels) && channels->num_channels <= INT16_MAX &&
              row_values(part) <= INT32_MAX / sizeof(ExrValue) &&
              !exr_get_scanlines_per_chunk(context, part->index, &rows);
    for (int i = 0; ok && i < channels->num_channels; i++) {
        ok = channels->entries[i].x_sampling == 1 && channels->entries[i].y_sampling == 1;
    }
    return ok ? MIN(MAX(rows, 0), part->height) : 0;
}

bool exr_scan(const ExrPart *part, ExrRowTaker take, const void *data) {
    int rows = rows_of_a_chunk(part);
    if (rows == 0) {
        return exr_refuse(part->source,
                          "another program has saved it as tiles, deep or subsampled pixels, or with DWA; "
                          "save it as scanlines with ZIP");
    }
    int chunks = (part->height + rows - 1) / rows, threads = omp_get_max_threads();
    Arena *scratch = arena_create(part->source->arena);
    Scanner *scanners = ARENA_ARRAY(scratch, Scanner, MIN(threads, chunks));
    for (int i = 0; i < MIN(threads, chunks); i++) {
        scanners[i] = (Scanner){part,
                                take,
                                data,
                                ARENA_ARRAY(scratch, ExrValue, rows * row_values(part)),
                                arena_alloc(scratch, rows * row_values(part), sizeof(ExrValue)),
                                libdeflate_alloc_decompressor()};
        if (!scanners[i].inflater) {
            memory_exhausted();
        }
        arena_defer(scratch, free_inflater, scanners[i].inflater);
    }
    _Atomic bool ok = true;
    _Atomic int next = 0;
#pragma omp parallel
    for (int chunk; ok && omp_get_thread_num() < chunks && (chunk = next++) < chunks;) {
        if (!scan_chunk(&scanners[omp_get_thread_num()], chunk * rows, rows)) {
            ok = false;
        }
    }
    arena_destroy(scratch);
    return ok || exr_refuse(part->source, "it is damaged or cut short");
}

static void keep_row(const void *data, size_t y, ExrValue *row) {
    const ExrPart *part = data;
    for (size_t i = 0; i < part->channels.count; i++) {
        memcpy((ExrValue *)part->channels.items[i].values + y * part->width, row + i * part->width,
               part->width * sizeof *row);
    }
}

bool exr_load(ExrPart *part, Arena *arena) {
    for (size_t i = 0; i < part->channels.count; i++) {
        part->channels.items[i].values = ARENA_ARRAY(arena, ExrValue, (size_t)part->width * part->height);
    }
    return exr_scan(part, keep_row, part);
}

typedef struct ColorRows {
    Image image;
    size_t from[3]; // in a row of the file
} ColorRows;

static void keep_colors(const void *data, size_t y, ExrValue *row) {
    const ColorRows *rows = data;
    float *pixels = image_pixel(&rows->image, 0, (int)y);
    for (int x = 0; x < rows->image.width; x++) {
        for (int i = 0; i < 3; i++) {
            *pixels++ = row[rows->from[i] + x].number;
        }
    }
}

bool exr_read_color(const ExrPart *part, Arena *arena, Image *image) {
    static const char *const names[] = {"R", "G", "B"};
    ColorRows rows;
    for (int i = 0; i < 3; i++) {
        const ExrChannel *channel = exr_find_channel(part, names[i], false);
        if (!channel) {
            return exr_refuse(part->source, "it has lost one of the channels R, G and B");
        }
        rows.from[i] = (size_t)(channel - part->channels.items) * part->width;
    }
    *image = rows.image = image_create(arena, part->width, part->height, 3);
    bool ok = exr_scan(part, keep_colors, &rows);
    exr_settle_colors(part, image);
    return ok;
}
