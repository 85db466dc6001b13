// geometry/height_field.h: an endless surface y = h(x, z) that repeats one square tile, traced without a mesh.
#pragma once

#include "math/ray.h"

typedef struct HeightField {
    float tile;           // the period in x and z
    int size;             // samples along a side; a power of two
    const float *heights; // row by row in z
    const Vec2 *slopes;   // dh/dx and dh/dz at the same points
    float amplitude;      // no height is further from 0
    float steepest;       // no slope is steeper
    const char *key;      // names these waves in a cache
} HeightField;

Float height_field_height(const HeightField *field, Float x, Float z) PER_WIDTH(height_field_height);
Float3 height_field_normal(const HeightField *field, Float x, Float z) PER_WIDTH(height_field_normal); // unit, and up

// The least distance within the ray at which it crosses the surface, or INFINITY. The ray is in the field's own space,
// where its direction may be of any length.
Float height_field_intersect(const HeightField *field, const Ray *ray) PER_WIDTH(height_field_intersect);
