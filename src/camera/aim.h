// camera/aim.h: the user's changes to an input's camera.
#pragma once

#include "camera/view.h"

// Zeroed, it changes nothing.
typedef struct Aim {
    bool has_look_at, has_aperture;
    double eye[3], target[3]; // in the input's own coordinates
    float fov_degrees;        // across the shorter side
    float focus;              // a distance
    float aperture;           // the lens's radius
} Aim;

// The camera keeps its handedness and its idea of up. `origin` is as in Settings. On failure, reports and returns
// false.
MUST_USE bool view_aim(View *view, const Aim *aim, Vec3 origin, Load *load);

// All that a camera has of these, at `time`, with its target at `distance`.
Aim view_current_aim(const View *view, float time, float distance, Vec3 origin);

// What the input states, if the camera stands by it; else the likeliest axis.
Vec3 view_up(const View *view, float time);

// A line `--OPTION=VALUE` for each.
const char *aim_describe(const Aim *aim, Arena *arena);
