// base/reader.h: the bounded reader that every binary format goes through.
//
// Reading past the end gives zeros and sets `overrun`, so a loader reads a whole record and then checks once.
#pragma once

#include "base/file.h"

typedef struct Reader {
    Bytes bytes;
    size_t offset;
    bool big_endian, overrun;
} Reader;

uint8_t reader_u8(Reader *reader);
uint16_t reader_u16(Reader *reader);
uint32_t reader_u32(Reader *reader);
uint64_t reader_u64(Reader *reader);
int16_t reader_i16(Reader *reader);
int32_t reader_i32(Reader *reader);
float reader_f32(Reader *reader);
double reader_f64(Reader *reader);

// The next `count` items of `size` bytes, unaligned, or NULL if they are not all there.
const uint8_t *reader_take(Reader *reader, size_t count, size_t size);

// A name in a field of `size` bytes, which may lack its NUL. `name` holds `size` + 1.
void reader_name(Reader *reader, size_t size, char *name);

size_t reader_left(const Reader *reader);

// A reader of `count` items at `offset` from the start. If they do not fit, it is empty and has `overrun` set.
Reader reader_slice(const Reader *reader, int64_t offset, int64_t count, size_t size);
