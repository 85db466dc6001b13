// formats/quake/bsp/probe.h: rays against a level while it loads, to drop items, choose a camera and fit the lights.
#pragma once

#include "formats/quake/bsp/level.h"

typedef struct Probe {
    const Level *level;
    const Aggregate *aggregate;
    const uint32_t *triangles; // the level's triangle behind each of the geometry's
} Probe;

typedef struct ProbeHit {
    float distance;
    Vec3 normal; // unit, out of the face's front
    bool is_back;
    uint32_t triangle;
    const MaterialDescription *description;
} ProbeHit;

// Rays go through fences and flames, and stop at liquids and the sky. The probe lives in `arena`.
MUST_USE bool probe_create(const Level *level, Arena *arena, Diag *diag, Probe *probe);

bool probe_cast(const Probe *probe, Vec3 origin, Vec3 direction, float length, ProbeHit *hit);
bool probe_sees(const Probe *probe, Vec3 from, Vec3 to);

// About the distance to the nearest surface, up to `most`.
float probe_clearance(const Probe *probe, Vec3 point, float most);

bool probe_is_inside(const Probe *probe, Vec3 point);

// The liquid that a point lies in, or NULL.
const MaterialDescription *probe_liquid_at(const Probe *probe, Vec3 point);

// Direction `index` of `count` that are spread evenly over the unit square, for `warp_sphere` and the like.
static inline Vec2 lattice_point(int index, int count, float shift) {
    const float golden_ratio = 0.618034f;
    float turns = (float)index * golden_ratio + shift;
    return (Vec2){((float)index + 0.5f) / (float)count, turns - floorf(turns)};
}

// One mesh as geometry of its own, in `arena`; or NULL after reporting.
MUST_USE const Aggregate *aggregate_of_mesh(const Mesh *mesh, Arena *arena, Diag *diag);
