#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

Text text_start(Arena *arena) {
    const size_t capacity = 256;
    return (Text){arena, arena_alloc(arena, capacity, 1), 0, capacity};
}

static void make_room(Text *text, size_t added) {
    while (text->capacity <= text->length + added) {
        text->chars = array_grow(text->arena, text->chars, &text->capacity, 1);
    }
}

void text_add_bytes(Text *text, const char *bytes, size_t count) {
    make_room(text, count);
    memcpy(text->chars + text->length, bytes, count);
    text->length += count;
    text->chars[text->length] = '\0';
}

void text_add(Text *text, const char *string) {
    text_add_bytes(text, string, strlen(string));
}

void text_format(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    assert(length >= 0);
    make_room(text, length);
    va_start(arguments, format);
    text->length += vsnprintf(text->chars + text->length, text->capacity - text->length, format, arguments);
    va_end(arguments);
}
