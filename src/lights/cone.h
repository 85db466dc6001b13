// lights/cone.h: the cone that a lamp shines in.
#pragma once

#include "math/bounds.h"

typedef struct Cone {
    Vec3 apex, axis;
    float cosine; // of the half angle; positive
} Cone;

// Sets the stretch of the ray that lies in the cone. False if there is none.
bool cone_clip(const Cone *cone, const Ray *ray, float *enter, float *leave);
