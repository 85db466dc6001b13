// npr/strokes/aim.h: which way a patch is hatched, and where its strokes run. Private to this folder.
#pragma once

#include "npr/strokes/hatching.h"

typedef struct Hand {
    const Hatching *hatching;
    Patches patches;
    Strokes strokes;
    int layer;
    float step;

    // Of the patch.
    const Patch *patch, *end;
    Vec3 across; // the normal of the planes
    Vec2 heading;
    // In an animation the planes are fixed in the object, a power of two apart. Else `period` is 0.
    Vec3 rest_across;
    float base, period; // the seed's height among them, and their distance
    float slope;        // of that height, a pixel
} Hand;

typedef struct Line {
    uint32_t hash;
    float rank;   // every second line is 1 higher, every fourth 2, and so on; below 0 they crowd, and thin away
    float offset; // from the seed, in pixels
} Line;

static inline Vec2 moved(Vec2 at, Vec2 heading, float distance) {
    return (Vec2){at.x + distance * heading.x, at.y + distance * heading.y};
}

// Sets what belongs to the hand's patch.
void hand_aim(Hand *hand);

// Of a stroke that came heading as `before`.
Vec2 hand_heading(const Hand *hand, Vec2 at, Vec2 before);

// In an animation, moves a point sideways onto its line's plane.
Vec2 hand_hold(const Hand *hand, const Line *line, Vec2 at);
