// formats/mesh/ply.h: reads PLY meshes: text or binary in either byte order. Safe from any thread.
#pragma once

#include "base/file.h"
#include "formats/shape_request.h"
#include "shapes/shape.h"

extern const FileShapeType shape_plymesh;

bool ply_recognise(Bytes start);

// Those that the header's "TextureFile" comments name.
typedef struct PlyPictures {
    ARRAY(const char *) names;
    ARRAY(uint32_t) numbers; // for each triangle, unless the faces do not say
} PlyPictures;

// Fills `mesh` and `pictures` with arrays in `arena`, or reports and returns false. Polygons and strips become
// triangles; a file of points alone gives none. The file may be gzipped. `place` is where it was asked for.
MUST_USE bool ply_read(const char *path, Arena *arena, Diag *diag, Place place, Mesh *mesh, PlyPictures *pictures);
