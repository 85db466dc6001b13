// lights/cone.h: the cone that a lamp shines in.
#pragma once

#include "math/ray.h"

typedef struct Cone {
    Vec3 apex, axis;
    float cosine; // of the half angle; positive
} Cone;

// Sets the stretch of the ray that lies in the cone. False if there is none.
Mask cone_clip(const Cone *cone, const Ray *ray, Float *enter, Float *leave) PER_WIDTH(cone_clip);
