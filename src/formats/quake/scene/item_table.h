// formats/quake/scene/item_table.h: the models that the games' code gives to monsters, items and torches.
#pragma once

#include "formats/quake/bsp/entities.h"

typedef enum Footing {
    FOOTING_FIXED, // stays where the map puts it
    FOOTING_DROPS, // to the floor
} Footing;

typedef struct ItemKind {
    const char *kind;
    unsigned flag; // a spawnflag that the entity must have, or 0
    const char *model;
    Footing footing;
    float lift;       // of its origin above the floor
    const char *pose; // or NULL
    int skin;
    const char *shell; // a second model in the same place, or NULL
} ItemKind;

// NULL if the entity has no model of its own. `world` is the map's first entity.
const ItemKind *item_kind_of(const Entity *entity, const Entity *world, bool is_quake3);
