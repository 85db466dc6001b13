// scene/regions.h: where a ray is, among solids that nest and media that overlap.
//
// In pbrt's way, a surface names the medium on each side, and a ray knows only the one that it is in. Three kinds of
// shape leave that ambient medium as it is, and are remembered from when a ray enters them until it leaves:
//
//     a solid            has a priority. Only the highest one's faces and medium are there (Schmidt and Budge 2002)
//     a filled shape     has a material with a medium of its own, which is there until the ray enters something else
//     an additive one    adds its medium to whatever else is there
//
// Among solids, the ocean is the lowest. A region is an ambient medium and such a list. Its id is the medium's own
// while the list is empty. Other ids are given out as rays first come to them, and are negative if they hold no medium.
// So a path carries one number, and a scene without such shapes has no Regions at all. Safe from any thread.
#pragma once

#include "lights/appearance.h"

enum { MOST_NESTED = 16 };

typedef struct Regions Regions;

// Finds such shapes among the objects, and sets the `boundary` of their appearances. `*regions` is left NULL if there
// are none. On failure, reports and returns false.
MUST_USE bool regions_create(const Aggregate *aggregate, Arena *arena, Diag *diag, Regions **regions);

// How many ids, besides those of the media, there may come to be.
int regions_capacity(const Regions *regions);

// `media` is by id, has the first `medium_count`, and has room for the rest.
void regions_start(Regions *regions, const Medium **media, int medium_count, Arena *arena);

bool regions_hold_media(const Regions *regions);

// Whether some ray was in more than MOST_NESTED shapes at once, or found no id left.
bool regions_overflowed(const Regions *regions);

// The id of the ambient medium.
int32_t region_ambient(const Regions *regions, int32_t region);

// For a ray in the region `id` that leaves the boundary `number` on the inside or the outside; it `crosses` unless it
// came from there.
int32_t region_beyond(Regions *regions, int32_t id, int number, bool goes_inside, bool crosses);

typedef struct Face {
    bool is_there;
    float outer_eta, outer_dispersion; // of what the solid lies in
} Face;

// For a ray that meets a boundary which `may_be_absent`.
Face region_face(const Regions *regions, int32_t id, int number, bool from_inside);

// Finds the shapes about a point, but for those of the boundary `except`, which may be 0. A scene may have stated a
// shape's own medium as `ambient`.
int32_t region_at(Regions *regions, const Aggregate *aggregate, const Medium *ambient, Vec3 position, int except);
