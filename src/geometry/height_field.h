// geometry/height_field.h: an endless surface y = h(x, z) that repeats one square tile, traced without a mesh.
#pragma once

#include "math/bounds.h"

typedef struct HeightField {
    float tile;           // the period in x and z
    int size;             // samples along a side; a power of two
    const float *heights; // row by row in z
    const Vec2 *slopes;   // dh/dx and dh/dz at the same points
    float amplitude;      // no height is further from 0
    float steepest;       // no slope is steeper
} HeightField;

float height_field_height(const HeightField *field, float x, float z);
Vec3 height_field_normal(const HeightField *field, float x, float z); // unit, pointing up

enum { FIELD_RAYS = 32 };

typedef struct FieldRay {
    Vec3 origin, direction; // of any length
    float length;
} FieldRay;

// For up to FIELD_RAYS rays, the least t in (0, `length`) at which `origin + t direction` crosses the surface, or
// INFINITY.
void height_field_intersect(const HeightField *field, const FieldRay *rays, int count, float *distances);
