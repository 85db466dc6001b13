// base/number_list.h: reads a long list of numbers on all threads.
#pragma once

#include "base/arena.h"

typedef struct NumberList {
    void *numbers; // int32_t or float, in the arena
    size_t count;
} NumberList;

// Declines, in silence, a text that is short or holds anything but good numbers and plain white space: the caller then
// reads it token by token, which finds what is wrong and where.
MUST_USE bool number_list_parse(const char *text, size_t length, bool are_integers, Arena *arena, NumberList *list);
