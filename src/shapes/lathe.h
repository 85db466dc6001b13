// shapes/lathe.h: surfaces swept by a curve that turns about the z axis, which all of pbrt's quadrics are.
#pragma once

#include "shapes/shape.h"

#define LATHE_PHIMAX_PARAM                                                                                             \
    { "phimax", PARAM_FLOAT, "360", .doc = "How far it is swept about the z axis, in degrees." }

enum { LATHE_CURVED_ROWS = 64 }; // enough for a profile that is not straight

typedef struct ProfilePoint {
    Vec3 position;
    Vec3 tangent; // toward growing v, of any length
    float v;
} ProfilePoint;

// The point at `fraction`, from 0 to 1, of the way along the curve.
typedef ProfilePoint (*Profile)(const Params *params, float fraction);

// Sweeps `rows` steps of the profile by the parameter "phimax", with exact normals. u follows the sweep.
MUST_USE Mesh *lathe_profile(const MeshRequest *request, Profile profile, uint32_t rows);

// The same for the straight line between two points.
MUST_USE Mesh *lathe_line(const MeshRequest *request, Vec3 from, Vec3 to, uint32_t rows);
