// base/text.h: a string that grows in an arena. Use one from one thread.
#pragma once

#include "base/file.h"

typedef struct Text {
    Arena *arena;
    char *chars; // always ends with a NUL; adding may move it
    size_t length, capacity;
} Text;

Text text_start(Arena *arena);
void text_add(Text *text, const char *string);
void text_add_bytes(Text *text, const char *bytes, size_t count);
void text_format(Text *text, const char *format, ...) PRINTF_LIKE(2);

static inline Bytes text_bytes(const Text *text) {
    return (Bytes){(const uint8_t *)text->chars, text->length};
}
