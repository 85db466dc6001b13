// shapes/shape.h: the types of `Shape` that are made from their parameters alone.
//
// A new shape is one file with a ShapeType, and one line in registry.c. Those that name a file are in formats/.
#pragma once

#include "base/registry.h"
#include "geometry/curves.h"
#include "geometry/mesh.h"

typedef struct MeshRequest {
    const Params *params; // bound
    Arena *arena;         // for the mesh
    Arena *scratch;       // holds `params`, and goes once the shape is made,
    bool keeps_scratch;   // unless the shape sets this because its mesh uses their arrays
    Diag *diag;
} MeshRequest;

extern const Registry shape_registry;

typedef struct ShapeType {
    TypeInfo info;
    // In the shape's own space. On failure, reports and returns NULL. The ocean has none.
    Mesh *(*make_mesh)(MeshRequest *request);
    // Optional: the same as curves, in `scratch`. It may leave them without spans, if it must be a mesh. Reports its
    // failure.
    bool (*make_curves)(MeshRequest *request, Curves *curves);
    bool is_quadric;
    bool comes_in_crowds; // scenes have millions, so neighbours that look alike share one mesh
} ShapeType;

// Whether bound parameters of a sphere leave nothing cut away, so that it needs no mesh.
bool sphere_is_whole(const Params *params);
