// lights/panorama.h: a picture of all directions, with its pole on +z.
//
// A point is a place on the picture, in the unit square from its top left corner.
#pragma once

#include "base/load.h"
#include "image/image.h"
#include "math/distribution.h"

typedef struct Panorama {
    Image image;
    bool is_equal_area; // pbrt-v4's octahedral square, not interpolated; else latitude and longitude, bilinear
} Panorama;

// clang-format off
#define PANORAMA_PARAMS \
    {.name = "filename", .kind = PARAM_STRING, .doc = "A picture of all directions."}, \
    {.name = "mapname", .kind = PARAM_STRING, .doc = "pbrt-v3's name for `filename`; implies `latlong`."}, \
    {.name = "mapping", .kind = PARAM_STRING, .fallback = "auto", .choices = "auto equalarea latlong", \
     .doc = "The picture's layout. By default a square one is equal-area, any other latitude and longitude."}
// clang-format on

// Leaves the pixels NULL if `params` name no picture.
MUST_USE bool panorama_read(Load *load, const Params *params, Panorama *panorama);

Vec2 panorama_point(const Panorama *panorama, Vec3 direction);
Vec3 panorama_direction(const Panorama *panorama, Vec2 point);
Vec3 panorama_color(const Panorama *panorama, Vec2 point);

// The solid angle for each unit of the square's area, about a unit direction.
static inline float panorama_stretch(const Panorama *panorama, Vec3 direction) {
    return panorama->is_equal_area ? 4 * PI : 2 * PI * PI * sqrtf(square(direction[0]) + square(direction[1]));
}

typedef struct PanoramaMeasure {
    float mean;        // luminance, over the sphere
    float illuminance; // on a surface that faces +z
} PanoramaMeasure;

PanoramaMeasure panorama_measure(const Panorama *panorama);

// A table that draws points of the picture where it is brighter than `mean`, and rarely elsewhere.
Distribution panorama_distribution(const Panorama *panorama, float mean, Arena *arena);
