// lights/bulb.h: the unseen lamp inside point and spot lights.
#pragma once

#include "lights/light_type.h"

typedef struct Bulb {
    Vec3 position, intensity;
    float radius, core, range;
} Bulb;

// clang-format off
#define BULB_PARAMS \
    {.name = "I", .kind = PARAM_COLOR, .fallback = "1", .doc = "Intensity."}, \
    {.name = "from", .kind = PARAM_VECTOR, .fallback = "0 0 0", .doc = "Position."}, \
    {.name = "power", .kind = PARAM_FLOAT, .fallback = "0", \
     .doc = "If positive, scales the light to give off this much in all."}, \
    {.name = "radius", .kind = PARAM_FLOAT, .fallback = "0", .max = INFINITY, \
     .doc = "Of the ball that the light comes from, in world units. It softens shadows."}, \
    {.name = "core", .kind = PARAM_FLOAT, .fallback = "0", .max = INFINITY, \
     .doc = "Light falls off as 1 / (distance^2 + core^2), which takes the glare off nearby walls."}, \
    {.name = "range", .kind = PARAM_FLOAT, .fallback = "0", .max = INFINITY, \
     .doc = "If positive, the distance at which the light has faded smoothly to nothing."}
// clang-format on

// `solid_angle` is what the light spreads over, for its `power`.
Bulb bulb_create(const Params *params, const Transform *to_world, float solid_angle);
bool bulb_sample(const Bulb *bulb, const SampleContext *context, Vec2 u, LightSample *sample);
LightBounds bulb_light_bounds(const Bulb *bulb);
