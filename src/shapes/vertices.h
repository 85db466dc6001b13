// shapes/vertices.h: checks on the lists that mesh-like shapes are given.
#pragma once

#include "shapes/shape.h"

// Whether all of the list "indices" name one of `vertex_count` vertices; if not, reports.
MUST_USE bool vertices_check_indices(const MeshRequest *request, size_t vertex_count);

// The list `name` if it has `size` numbers for each vertex. Otherwise NULL, with a warning if it was given.
float *vertices_attribute(const MeshRequest *request, const char *name, size_t size, size_t vertex_count);

// Whether a mesh of this size is within the limit; if not, reports.
MUST_USE bool vertices_check_size(const MeshRequest *request, double vertex_count, double triangle_count);
