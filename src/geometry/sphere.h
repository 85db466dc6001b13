// geometry/sphere.h: where rays meet a sphere, in lanes. Private to this folder.
#pragma once

#include "geometry/aggregate.h"

typedef struct SphereRoots {
    Float distances[2];
    Float3 from_pole[2];
} SphereRoots;

// For a ray in the space of a sphere that has no pole. The roots come from the ray's nearest approach, which keeps
// their precision far away (Haines et al. 2019). False where neither lies between 0 and `length`.
static ALWAYS_INLINE Mask sphere_roots(float radius, Float3 origin, Float3 direction, Float length,
                                       SphereRoots *roots) {
    Float inverse_speed2 = 1 / dot3(direction, direction);
    Float to_nearest = -dot3(origin, direction) * inverse_speed2;
    Float3 nearest = madd3(direction, to_nearest, origin);
    Float half_chord2 = (square(radius) - dot3(nearest, nearest)) * inverse_speed2;
    if (!vany(half_chord2 > 0)) {
        return NO_LANES;
    }
    Float half_chord = vsafe_sqrt(half_chord2);
    Float near = to_nearest - half_chord, far = to_nearest + half_chord;
    Mask meets = (half_chord2 > 0) & (far > 0) & (vselect(near > 0, near, far) < length);
    if (vany(meets)) {
        *roots = (SphereRoots){
            {near, far},
            {normalize3(madd3(direction, -half_chord, nearest)), normalize3(madd3(direction, half_chord, nearest))}};
    }
    return meets;
}
