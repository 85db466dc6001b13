// render/pass_set.h: which passes a film holds.
#pragma once

#include "base/arena.h"

// The passes from `first` up to, not including, `end`.
typedef struct PassRange {
    uint32_t first, end;
} PassRange;

// In order, and none empty or overlapping. Empty when zeroed.
typedef ARRAY(PassRange) PassSet;

// The range may be empty, or overlap what is there.
void pass_set_add(PassSet *set, PassRange range, Arena *arena);

uint32_t pass_set_count(const PassSet *set);

// The first pass from `from` on that the set lacks.
uint32_t pass_set_next_missing(const PassSet *set, uint32_t from);
