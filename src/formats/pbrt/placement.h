// formats/pbrt/placement.h: the current transform, which may have keys in time.
#pragma once

#include "base/arena.h"
#include "math/transform64.h"

// As Motion and its keys, in double precision.
typedef struct MotionKey64 {
    Transform64 transform;
    float time;
} MotionKey64;

typedef struct Motion64 {
    Transform64 still;
    const MotionKey64 *keys;
    int key_count;
} Motion64;

static inline Motion64 motion64_still(Transform64 transform) {
    return (Motion64){.still = transform};
}
Transform64 motion64_at(const Motion64 *motion, float time);

// Rounds `motion` after a move by `anchor`, for a space whose origin lies at `origin`.
Motion motion64_about(const Motion64 *motion, Vec3 anchor, Vec3 origin, Arena *arena);

// Changes apply to all times, until a key is selected; then to that key alone. The keys stand on top of `base`, so a
// keyed child of a keyed parent follows both. Copy it with `placement_copy`.
typedef struct Placement {
    Motion64 base;
    ARRAY(MotionKey64) keys; // in order of time; empty while changes apply to all times
    size_t selected;
} Placement;

Placement placement_from_motion(Motion64 motion);
Placement placement_copy(const Placement *placement, Arena *arena);

void placement_apply(Placement *placement, const Transform64 *transform, Arena *arena); // on the object's side
void placement_replace(Placement *placement, const Transform64 *transform);

void placement_select_key(Placement *placement, float time, Arena *arena); // makes the key if there is none
void placement_select_all(Placement *placement, Arena *arena);

// Lives in `arena` and never changes. It has no keys if it does not move.
Motion64 placement_motion(const Placement *placement, Arena *arena);

// False if it is singular at some key.
MUST_USE bool motion64_invert(const Motion64 *motion, Arena *arena, Motion64 *inverse);
