// scene/boundaries.h: the kinds of surface between regions. Private to this folder.
#pragma once

#include "lights/appearance.h"

typedef enum BoundaryKind {
    BOUNDARY_NONE,
    BOUNDARY_PLAIN, // in pbrt's way
    BOUNDARY_OCEAN, // that too, and a solid
    BOUNDARY_SOLID,
    BOUNDARY_FILLED,
    BOUNDARY_ADDITIVE,
} BoundaryKind;

typedef struct Boundary {
    BoundaryKind kind;
    const Medium *inside, *outside;
    bool is_inverted; // what it encloses lies outside its normals
    int priority;
    float eta, dispersion;
} Boundary;

// The first is BOUNDARY_NONE. Shapes that have the same material and media share one.
typedef ARRAY(Boundary) Boundaries;

// Sets the appearances' `boundary` and `may_be_absent`, and takes the media from those that are not plain. The list is
// left empty if all are. On failure, reports and returns false.
MUST_USE bool boundaries_find(const Aggregate *aggregate, Arena *arena, Diag *diag, Boundaries *boundaries);
