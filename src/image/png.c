#include "image/png.h"

#include <endian.h>
#include <libdeflate.h>
#include <string.h>

enum { FILTER_UP = 2, QUICKEST = 1, LONGEST_CHUNK = 1 << 30, FRAMING_BYTES = 256 };

static uint8_t *put_number(uint8_t *to, size_t number) {
    return mempcpy(to, &(uint32_t){htobe32((uint32_t)number)}, sizeof(uint32_t));
}

static uint8_t *put_chunk(uint8_t *to, const char type[4], const void *data, size_t size) {
    uint8_t *checked = put_number(to, size);
    uint8_t *end = mempcpy(mempcpy(checked, type, 4), data, size);
    return put_number(end, libdeflate_crc32(0, checked, (size_t)(end - checked)));
}

static Bytes pack_rows(PngPixels pixels, Arena *arena) {
    const size_t swap = pixels.is_deep,
                 row_bytes = (size_t)pixels.width * (3 + pixels.has_alpha) * (1 + swap); // to big-endian
    const int height = pixels.height;
    size_t size = (row_bytes + 1) * height;
    uint8_t *filtered = arena_alloc(arena, size, 1);
#pragma omp parallel for
    for (int y = 0; y < height; y++) {
        const uint8_t *row = pixels.values + y * row_bytes;
        uint8_t *restrict to = filtered + y * (row_bytes + 1);
        *to++ = FILTER_UP;
        for (size_t x = 0; x < row_bytes; x++) {
            to[x] = (uint8_t)(row[x] - (y > 0 ? (row - row_bytes)[x] : 0));
        }
        for (size_t x = 0; swap && x < row_bytes; x += 2) {
            uint8_t low = to[x];
            to[x] = to[x + 1];
            to[x + 1] = low;
        }
    }
    size_t room = libdeflate_zlib_compress_bound(NULL, size);
    uint8_t *packed = arena_alloc(arena, room, 1);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(QUICKEST);
    if (!compressor) {
        memory_exhausted();
    }
    size = libdeflate_zlib_compress(compressor, filtered, size, packed, room);
    libdeflate_free_compressor(compressor);
    return (Bytes){packed, size};
}

Bytes png_encode(PngPixels pixels, const char *comment, Arena *arena) {
    uint8_t header[13] = {[8] = pixels.is_deep ? 16 : 8, pixels.has_alpha ? 6 : 2}; // bits, and RGBA or RGB
    put_number(put_number(header, pixels.width), pixels.height);
    Bytes rows = pack_rows(pixels, arena);
    size_t text_size = comment ? sizeof "Comment" + strlen(comment) : 0;
    uint8_t *file = arena_alloc(arena, rows.size + text_size + FRAMING_BYTES, 1);
    uint8_t *end = put_chunk(mempcpy(file, PNG_MAGIC, sizeof PNG_MAGIC - 1), "IHDR", header, sizeof header);
    end = put_chunk(end, "sRGB", &(uint8_t){0}, 1);
    if (comment) {
        char *text = arena_format(arena, "Comment %s", comment);
        text[strlen("Comment")] = '\0';
        end = put_chunk(end, "tEXt", text, text_size);
    }
    for (size_t done = 0; done < rows.size; done += LONGEST_CHUNK) {
        end = put_chunk(end, "IDAT", rows.data + done, MIN(rows.size - done, (size_t)LONGEST_CHUNK));
    }
    return (Bytes){file, (size_t)(put_chunk(end, "IEND", "", 0) - file)};
}
