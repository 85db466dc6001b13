// formats/pbrt/placement.h: the current transform, which may have keys in time.
#pragma once

#include "base/arena.h"
#include "math/transform.h"

// Changes apply to all times, until a key is selected; then to that key alone. The keys stand on top of `base`, so a
// keyed child of a keyed parent follows both. Copy it with `placement_copy`.
typedef struct Placement {
    Motion base;
    ARRAY(MotionKey) keys; // in order of time; empty while changes apply to all times
    size_t selected;
} Placement;

Placement placement_from_motion(Motion motion);
Placement placement_copy(const Placement *placement, Arena *arena);

void placement_apply(Placement *placement, const Transform *transform, Arena *arena); // on the object's side
void placement_replace(Placement *placement, const Transform *transform);

void placement_select_key(Placement *placement, float time, Arena *arena); // makes the key if there is none
void placement_select_all(Placement *placement, Arena *arena);

// Lives in `arena` and never changes. It has no keys if it does not move.
Motion placement_motion(const Placement *placement, Arena *arena);

// False if it is singular at some key.
MUST_USE bool motion_invert(const Motion *motion, Arena *arena, Motion *inverse);
