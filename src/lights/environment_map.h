// lights/environment_map.h: a picture of all directions, with its pole on +z.
//
// A point is a place on the picture, in the unit square from its top left corner.
#pragma once

#include "image/image.h"
#include "math/distribution.h"
#include "shaderlang/load.h"

typedef struct EnvironmentMap {
    Image image;
    bool is_equal_area; // pbrt-v4's octahedral square, not interpolated; else latitude and longitude, bilinear
} EnvironmentMap;

// clang-format off
#define ENVIRONMENT_MAP_PARAMS \
    {.name = "filename", .kind = PARAM_STRING, .doc = "A picture of all directions."}, \
    {.name = "mapname", .kind = PARAM_STRING, .doc = "pbrt-v3's name for `filename`; implies `latlong`."}, \
    {.name = "mapping", .kind = PARAM_STRING, .fallback = "auto", .choices = "auto equalarea latlong", \
     .doc = "The picture's layout. By default a square one is equal-area, any other latitude and longitude."}
// clang-format on

// Leaves the pixels NULL if `params` name no picture.
MUST_USE bool environment_map_read(Load *load, const Params *params, EnvironmentMap *environment_map);

Vec2 environment_map_point(const EnvironmentMap *environment_map, Vec3 direction);
Vec3 environment_map_direction(const EnvironmentMap *environment_map, Vec2 point);
Vec3 environment_map_color(const EnvironmentMap *environment_map, Vec2 point);

// The solid angle for each unit of the square's area, about a unit direction.
static inline float environment_map_stretch(const EnvironmentMap *environment_map, Vec3 direction) {
    return environment_map->is_equal_area ? 4 * PI : 2 * PI * PI * sqrtf(square(direction[0]) + square(direction[1]));
}

typedef struct EnvironmentMapMeasure {
    float mean;        // luminance, over the sphere
    float illuminance; // on a surface that faces +z
} EnvironmentMapMeasure;

EnvironmentMapMeasure environment_map_measure(const EnvironmentMap *environment_map);

// A table that draws points of the picture where it is brighter than `mean`, and rarely elsewhere.
Distribution environment_map_distribution(const EnvironmentMap *environment_map, float mean, Arena *arena);
