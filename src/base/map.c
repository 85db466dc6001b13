#include "base/map.h"

#include "base/hash.h"
#include "base/suggest.h"

#include <string.h>

enum { FIRST_SLOT_COUNT = 16 };

// A slot holds an entry's position plus one, or 0. Returns the name's slot, or the free one where it belongs.
static uint32_t *find_slot(const Map *map, const char *name) {
    size_t mask = map->slot_count - 1;
    size_t index = hash_text(name) & mask;
    while (map->slots[index] && strcmp(map->entries.items[map->slots[index] - 1].name, name) != 0) {
        index = (index + 1) & mask;
    }
    return &map->slots[index];
}

static void grow_slots(Map *map, Arena *arena) {
    size_t slot_count = MAX(2 * map->slot_count, FIRST_SLOT_COUNT);
    map->slots = ARENA_ARRAY(arena, uint32_t, slot_count);
    map->slot_count = slot_count;
    for (size_t i = 0; i < map->entries.count; i++) {
        *find_slot(map, map->entries.items[i].name) = (uint32_t)i + 1;
    }
}

void *map_get(const Map *map, const char *name) {
    uint32_t slot = map->slot_count ? *find_slot(map, name) : 0;
    return slot ? map->entries.items[slot - 1].value : NULL;
}

void map_put(Map *map, Arena *arena, const char *name, void *value) {
    if (2 * map->entries.count >= map->slot_count) {
        grow_slots(map, arena);
    }
    uint32_t *slot = find_slot(map, name);
    if (!*slot) {
        ARRAY_PUSH(arena, &map->entries, (MapEntry){.name = arena_string(arena, name, strlen(name))});
        *slot = (uint32_t)map->entries.count;
    }
    map->entries.items[*slot - 1].value = value;
}

bool map_report_missing(const Map *map, const char *name, Diag *diag, Place place, const char *what) {
    Suggester suggester = {.wrong = name};
    for (size_t i = 0; i < map->entries.count; i++) {
        if (map->entries.items[i].value) {
            suggest_offer(&suggester, map->entries.items[i].name);
        }
    }
    return suggest_error(&suggester, diag, place, what);
}
