// base/map.h: a hash table from names to pointers, which keeps the order of insertion.
#pragma once

#include "base/arena.h"

typedef struct MapEntry {
    const char *name;
    void *value;
} MapEntry;

// Empty when zeroed. Any number of threads may read it while none writes.
typedef struct Map {
    ARRAY(MapEntry) entries;
    uint32_t *slots;
    size_t slot_count;
} Map;

void *map_get(const Map *map, const char *name); // NULL if absent

// Copies the name, and replaces any earlier value.
void map_put(Map *map, Arena *arena, const char *name, void *value);

// Reports "unknown `what` 'name'" with the nearest name in the map, and returns false.
bool map_report_missing(const Map *map, const char *name, Diag *diag, Place place, const char *what);
