// formats/quake/bsp/entities.h: the things that a map lists as text: lights, doors, monsters and the rest.
#pragma once

#include "formats/quake/assets.h"
#include "math/transform.h"

typedef struct EntityField {
    const char *key, *value;
} EntityField;

typedef struct Entity {
    const char *kind; // its classname, or ""
    Vec3 origin;
    unsigned flags; // its spawnflags
    ARRAY(EntityField) fields;
} Entity;

typedef struct Entities {
    ARRAY(Entity) list; // the first is the world
    Map named;          // the first entity with each targetname
    bool has_monsters;
} Entities;

// From a .ent file beside the map, or else from its lump. The list gets at least one entity.
MUST_USE bool entities_read(Assets *assets, Bytes lump, const GameFile *map, Entities *entities);

// The entity that this one's `target` names, or NULL.
const Entity *entities_target(const Entities *entities, const Entity *entity);

const char *entity_text(const Entity *entity, const char *key);                   // NULL if absent
const char *entity_key(const Entity *entity, const char *key, const char *other); // the first if it is there

float entity_number(const Entity *entity, const char *key, float fallback);
bool entity_vector(const Entity *entity, const char *key, Vec3 *vector);

// A colour given from 0 to 1 or to 255, made linear with a luminance of 1. `fallback` if absent or black.
Vec3 entity_color(const Entity *entity, const char *key, Vec3 fallback);

// Pitch, yaw and roll in degrees, from `angles` or `angle`.
Vec3 entity_angles(const Entity *entity);

// Turns x forward, y left and z up by pitch (positive is down), yaw and roll, and moves them to `origin`.
Transform angles_to_transform(Vec3 angles, Vec3 origin);
Vec3 angles_toward(Vec3 direction);

// What takes one set of angles to another, the short way round.
Vec3 angles_turn(Vec3 from, Vec3 to);
