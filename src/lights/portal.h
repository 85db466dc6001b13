// lights/portal.h: draws directions through a rectangular window, in proportion to the sky behind it.
//
// In the angles along the window's two edges, its outline is a rectangle from wherever it is seen, so one summed-area
// table serves all receivers (Bitterli, Novak and Jarosz 2015).
#pragma once

#include "base/arena.h"
#include "math/vec.h"

typedef struct Portal Portal;

// NULL unless the corners, in order, make a rectangle. Seen from inside the room they go counter-clockwise in a
// right-handed world: (corner 3 - corner 0) x (corner 1 - corner 0) points out.
MUST_USE const Portal *portal_create(const Vec3 corners[4], Arena *arena);

// A copy that can be sampled.
MUST_USE const Portal *portal_tabulated(const Portal *bare, float (*luminance)(const void *sky, Vec3 direction),
                                        const void *sky, Arena *arena);

bool portal_is_inside(const Portal *portal, Vec3 position);

// For a position that is inside. Densities are by solid angle, and 0 where no light comes.
Vec3 portal_sample(const Portal *portal, Vec3 position, Vec2 u, float *density);
float portal_density(const Portal *portal, Vec3 position, Vec3 direction);
