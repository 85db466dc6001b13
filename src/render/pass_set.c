#include "render/pass_set.h"

#include <string.h>

void pass_set_add(PassSet *set, PassRange range, Arena *arena) {
    if (range.first >= range.end) {
        return;
    }
    size_t start = 0;
    while (start < set->count && set->items[start].end < range.first) {
        start++;
    }
    size_t stop = start;
    for (; stop < set->count && set->items[stop].first <= range.end; stop++) {
        range = (PassRange){MIN(range.first, set->items[stop].first), MAX(range.end, set->items[stop].end)};
    }
    size_t later = set->count - stop;
    ARRAY_PUSH(arena, set, range); // for the room
    memmove(set->items + start + 1, set->items + stop, later * sizeof range);
    set->items[start] = range;
    set->count = start + 1 + later;
}

uint32_t pass_set_count(const PassSet *set) {
    uint32_t count = 0;
    for (size_t i = 0; i < set->count; i++) {
        count += set->items[i].end - set->items[i].first;
    }
    return count;
}

uint32_t pass_set_next_missing(const PassSet *set, uint32_t from) {
    for (size_t i = 0; i < set->count && set->items[i].first <= from; i++) {
        from = MAX(from, set->items[i].end);
    }
    return from;
}
