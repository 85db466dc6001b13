#include "cli/frame_names.h"

#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

typedef struct Slot {
    const char *pattern; // which has one
    size_t start, length;
    int digits;
} Slot;

static Slot find_slot(const char *pattern, Arena *arena) {
    Slot slot = {pattern};
    for (const char *mark = path_last_name(pattern); *mark; mark++) {
        size_t figures = *mark == '%' ? strspn(mark + 1, DIGITS) : 0;
        if (*mark == '%' && figures <= 2 && mark[1 + figures] == 'd') {
            return (Slot){pattern, mark - pattern, figures + 2, figures > 0 ? mark[figures] - '0' : 1};
        }
        size_t length = strspn(mark, "#");
        if (length > 0 && length >= slot.length) {
            slot = (Slot){pattern, mark - pattern, length, (int)length};
        }
    }
    return slot.length > 0 ? slot : find_slot(path_before_extension(pattern, "_####", arena), arena);
}

const char *frame_path(const char *pattern, int frame, Arena *arena) {
    Slot slot = find_slot(pattern, arena);
    return arena_format(arena, "%.*s%0*d%s", (int)slot.start, slot.pattern, slot.digits, frame,
                        slot.pattern + slot.start + slot.length);
}

int frame_number(const char *pattern, const char *path, Arena *arena) {
    const size_t most_figures = 9;
    const char *name = path_last_name(path);
    Slot slot = find_slot(path_last_name(pattern), arena);
    size_t figures = strlen(name) - (strlen(slot.pattern) - slot.length);
    if (figures > strlen(name) || strncmp(name, slot.pattern, slot.start) != 0) {
        return -1;
    }
    const char *number = arena_string(arena, name + slot.start, figures);
    number += strspn(number, "0");
    int frame = strlen(number) <= most_figures ? (int)strtol(number, NULL, 10) : -1;
    return frame >= 0 && strcmp(frame_path(slot.pattern, frame, arena), name) == 0 ? frame : -1;
}
