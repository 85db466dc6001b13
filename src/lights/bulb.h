// lights/bulb.h: the unseen source of a lamp's light.
#pragma once

#include "lights/tree.h"

typedef struct Bulb {
    Vec3 position, intensity;
    float radius, core, range, spare;
} Bulb;

// clang-format off
#define POWER_PARAM \
    {.name = "power", .kind = PARAM_FLOAT, .fallback = "0", \
     .doc = "If positive, scales the light to give off this much in all."}

#define BULB_PARAMS \
    {.name = "I", .kind = PARAM_COLOR, .fallback = "1", .doc = "Intensity."}, \
    {.name = "from", .kind = PARAM_VECTOR, .fallback = "0 0 0", .doc = "Position."}, \
    POWER_PARAM, \
    {.name = "radius", .kind = PARAM_FLOAT, .fallback = "0", .max = INFINITY, \
     .doc = "Of the ball that the light comes from, in world units. It softens shadows."}, \
    {.name = "core", .kind = PARAM_FLOAT, .fallback = "0", .max = INFINITY, \
     .doc = "Light falls off as 1 / (distance^2 + core^2), which takes the glare off nearby walls."}, \
    {.name = "range", .kind = PARAM_FLOAT, .fallback = "0", .max = INFINITY, \
     .doc = "If positive, the distance at which the light has faded smoothly to nothing."}, \
    {.name = "ies", .kind = PARAM_STRING, \
     .doc = "An IES file of intensities by direction. Its nadir is a spot's aim, or else -y; its 0 degrees is +x."}, \
    {.name = "iesunits", .kind = PARAM_STRING, .fallback = "peak", .choices = "peak candela", \
     .doc = "What multiplies `I`: the file's values over their peak, or over 1000 candelas."}
// clang-format on

// `solid_angle` is what the light spreads over, for its `power`.
Bulb bulb_create(const Params *params, const Transform *to_world, float solid_angle);
// One with no size and no range.
static inline Bulb bulb_at(Vec3 position, Vec3 intensity) {
    return (Bulb){position, intensity, .range = INFINITY};
}

LightBounds bulb_light_bounds(const Bulb *bulb);
