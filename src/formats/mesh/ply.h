// formats/mesh/ply.h: reads PLY meshes: text or binary in either byte order. Safe from any thread.
#pragma once

#include "base/file.h"
#include "formats/shape_request.h"
#include "shapes/shape.h"

extern const FileShapeType shape_plymesh;

bool ply_recognise(Bytes start);

// Fills `mesh` with arrays in `arena`, or reports under `name` and returns false. Polygons and strips become
// triangles; a file of points alone gives none. `file` must be followed by a NUL.
MUST_USE bool ply_parse(const char *name, Bytes file, Arena *arena, Diag *diag, Mesh *mesh);

// The same from a file, which may be gzipped. `place` is where it was asked for.
MUST_USE bool ply_read(const char *path, Arena *arena, Diag *diag, Place place, Mesh *mesh);
