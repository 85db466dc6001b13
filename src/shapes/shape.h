// shapes/shape.h: the types of `Shape`, and those among them that are made from their parameters alone.
//
// A new shape is one file with a ShapeType, and one line in formats/shape_registry.c.
#pragma once

#include "base/registry.h"
#include "geometry/mesh.h"

typedef struct MeshRequest {
    const Params *params; // bound
    Arena *arena;         // for the mesh
    Arena *scratch;       // holds `params`, and goes once the shape is made,
    bool keeps_scratch;   // unless the shape sets this because its mesh uses their arrays
    Diag *diag;
} MeshRequest;

struct ShapeRequest;

// On failure, both functions report.
typedef struct ShapeType {
    TypeInfo info;
    Mesh *(*make_mesh)(MeshRequest *request);  // in the shape's own space; NULL on failure
    bool (*add)(struct ShapeRequest *request); // instead, for a shape that names a file: see formats/shape_registry.h
    bool is_quadric;
    bool comes_in_crowds; // scenes have millions, so neighbours that look alike share one mesh
} ShapeType;

extern const ShapeType shape_trianglemesh, shape_bilinearmesh, shape_loopsubdiv, shape_curve, shape_nurbs,
    shape_heightfield, shape_sphere, shape_disk, shape_cylinder, shape_cone, shape_paraboloid, shape_hyperboloid;

// Whether bound parameters of `shape_sphere` leave nothing cut away, so that it needs no mesh.
bool sphere_is_whole(const Params *params);
