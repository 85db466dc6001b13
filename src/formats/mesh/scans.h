// formats/mesh/scans.h: mends meshes as scanners and CAD programs write them. Private to this folder.
#pragma once

#include "formats/mesh/model.h"

// Rounds them into the mesh's positions. Those far from the origin for their spread are taken about the mesh's
// `origin`.
void scan_set_positions(Mesh *mesh, const double *positions);

// Gives the vertices that are not finite another's position. Returns which they were, or NULL if there are none.
const bool *scan_hide_lost_vertices(Mesh *mesh, Arena *arena);

// Makes sRGB colours linear. They run to `full`, unless that is 1 and some pass 2: then they run to 255.
void scan_decode_colors(float *colors, size_t count, float full);

// One mesh for each group that has triangles, and NULL for the others. `groups` has one for each triangle.
Mesh **scan_split(Mesh *mesh, const uint32_t *groups, size_t group_count, Arena *arena);

void scan_warn_of_lost(Diag *diag, Place place, const char *path, size_t faces);

// For a model without faces: adds a stick for each pair of vertices, or with no pairs a grain for each vertex. On
// failure, reports and returns false.
MUST_USE bool scan_add_sticks(const ModelRequest *request, const Mesh *mesh, const uint32_t *pairs, size_t pair_count,
                              Model *model);
