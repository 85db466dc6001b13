#include "image/mark.h"

#include "base/reader.h"
#include "image/png.h"

#include <endian.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#define OPENING "shoal-mark 1 "

enum { SEAL_DIGITS = 8, CRC_BYTES = 4, LONGEST_MARK = 96 };

const char *mark_text(Mark mark, Arena *arena) {
    return arena_format(arena, OPENING "%s render=%08x samples=%u seal=00000000",
                        mark.is_finished ? "finished" : "unfinished", mark.render, mark.samples);
}

// `end` is the offset just past the mark.
static uint32_t seal_of(Bytes file, size_t end) {
    size_t rest = MIN(end + CRC_BYTES, file.size);
    return crc32_z(crc32_z(0, file.data, end - SEAL_DIGITS), file.data + rest, file.size - rest);
}

// A chunk is its length, a type of four letters, its data, and the CRC of the last two.
static void mend_png_chunk(Bytes file, size_t end) {
    Reader reader = {file, strlen(PNG_MAGIC), .big_endian = true};
    while (!reader.overrun && reader.offset < end) {
        size_t size = (size_t)reader_u32(&reader) + 4;
        const uint8_t *chunk = reader_take(&reader, size, 1);
        bool holds_mark = reader.offset == end;
        uint8_t *crc = (uint8_t *)reader_take(&reader, CRC_BYTES, 1);
        if (chunk && crc && holds_mark) {
            memcpy(crc, &(uint32_t){htobe32(crc32_z(0, chunk, size))}, CRC_BYTES);
        }
    }
}

Bytes mark_seal(Bytes file, const char *text, Arena *arena) {
    size_t length = strlen(text);
    uint8_t *start = memmem(file.data, file.size, text, length);
    if (!start) {
        uint8_t *longer = arena_alloc(arena, file.size + length + 1, 1);
        start = mempcpy(longer, file.data, file.size);
        memcpy(start, text, length + 1);
        file = (Bytes){longer, file.size + length};
    }
    size_t end = (size_t)(start - file.data) + length;
    char seal[SEAL_DIGITS + 1];
    snprintf(seal, sizeof seal, "%08x", seal_of(file, end));
    memcpy(start + length - SEAL_DIGITS, seal, SEAL_DIGITS);
    if (memcmp(file.data, PNG_MAGIC, strlen(PNG_MAGIC)) == 0) {
        mend_png_chunk(file, end);
    }
    return file;
}

static uint32_t number_after(const char *text, const char *name, int base) {
    const char *found = strstr(text, name);
    return found ? (uint32_t)strtoul(found + strlen(name), NULL, base) : 0;
}

static bool find_mark(Bytes file, Arena *arena, Mark *mark) {
    const char *start = memmem(file.data, file.size, OPENING, strlen(OPENING));
    if (!start) {
        return false;
    }
    char *found = arena_string(arena, start, strnlen(start, LONGEST_MARK));
    *mark = (Mark){strncmp(found, OPENING "finished", strlen(OPENING "finished")) == 0,
                   number_after(found, "render=", 16), number_after(found, "samples=", 10)};
    size_t length = strlen(mark_text(*mark, arena));
    if (strlen(found) < length) {
        return false;
    }
    found[length] = '\0';
    return number_after(found, "seal=", 16) == seal_of(file, (size_t)((const uint8_t *)start - file.data) + length);
}

bool mark_read(const char *path, Mark *mark) {
    Arena *scratch = arena_create(NULL);
    Diag silent = diag_silent();
    Bytes file;
    bool is_marked = file_read(path, scratch, &silent, NO_PLACE, &file) && find_mark(file, scratch, mark);
    arena_destroy(scratch);
    return is_marked;
}
