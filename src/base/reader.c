#include "base/reader.h"

#include <endian.h>
#include <string.h>

size_t reader_left(const Reader *reader) {
    return reader->offset < reader->bytes.size ? reader->bytes.size - reader->offset : 0;
}

const uint8_t *reader_take(Reader *reader, size_t count, size_t size) {
    size_t total;
    if (__builtin_mul_overflow(count, size, &total) || total > reader_left(reader) ||
        reader->offset > reader->bytes.size) {
        reader->offset = reader->bytes.size;
        reader->overrun = true;
        return NULL;
    }
    const uint8_t *items = reader->bytes.data ? reader->bytes.data + reader->offset : (const uint8_t *)"";
    reader->offset += total;
    return items;
}

// Leaves `value` alone if the bytes are not there.
static void take_into(Reader *reader, void *value, size_t size) {
    const uint8_t *bytes = reader_take(reader, 1, size);
    if (bytes) {
        memcpy(value, bytes, size);
    }
}

uint8_t reader_u8(Reader *reader) {
    uint8_t value = 0;
    take_into(reader, &value, sizeof value);
    return value;
}

uint16_t reader_u16(Reader *reader) {
    uint16_t value = 0;
    take_into(reader, &value, sizeof value);
    return reader->big_endian ? be16toh(value) : le16toh(value);
}

uint32_t reader_u32(Reader *reader) {
    uint32_t value = 0;
    take_into(reader, &value, sizeof value);
    return reader->big_endian ? be32toh(value) : le32toh(value);
}

uint64_t reader_u64(Reader *reader) {
    uint64_t value = 0;
    take_into(reader, &value, sizeof value);
    return reader->big_endian ? be64toh(value) : le64toh(value);
}

int16_t reader_i16(Reader *reader) {
    return (int16_t)reader_u16(reader);
}

int32_t reader_i32(Reader *reader) {
    return (int32_t)reader_u32(reader);
}

float reader_f32(Reader *reader) {
    uint32_t bits = reader_u32(reader);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

double reader_f64(Reader *reader) {
    uint64_t bits = reader_u64(reader);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

void reader_name(Reader *reader, size_t size, char *name) {
    memset(name, 0, size + 1);
    take_into(reader, name, size);
}

Reader reader_slice(const Reader *reader, int64_t offset, int64_t count, size_t size) {
    Reader rest = {.bytes = reader->bytes, .offset = (size_t)offset};
    const uint8_t *items = offset >= 0 && count >= 0 ? reader_take(&rest, (size_t)count, size) : NULL;
    Bytes bytes = {.data = items, .size = items ? (size_t)count * size : 0};
    return (Reader){.bytes = bytes, .big_endian = reader->big_endian, .overrun = !items};
}
