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
    Distribution table; // of its texels, once it is tabulated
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

Float2 environment_map_point(const EnvironmentMap *map, Float3 direction) PER_WIDTH(environment_map_point);
Float3 environment_map_direction(const EnvironmentMap *map, Float2 point) PER_WIDTH(environment_map_direction);
// The colour and, if it is tabulated, the density of `environment_map_sample` over the square.
Float4 environment_map_texel(const EnvironmentMap *map, Float2 point) PER_WIDTH(environment_map_texel);
Float2 environment_map_sample(const EnvironmentMap *map, Float2 u) PER_WIDTH(environment_map_sample);

// The solid angle for each unit of the square's area, about a unit direction.
static inline Float environment_map_stretch(const EnvironmentMap *map, Float3 direction) {
    return map->is_equal_area ? splat(4 * PI) : 2 * PI * PI * vsqrt(vsquare(vx(direction)) + vsquare(vy(direction)));
}

typedef struct EnvironmentMapMeasure {
    float mean;        // luminance, over the sphere
    float illuminance; // on a surface that faces +z
} EnvironmentMapMeasure;

EnvironmentMapMeasure environment_map_measure(const EnvironmentMap *environment_map);

// Lets it draw points where it is brighter than `mean`, and rarely elsewhere. Its image gains a channel.
void environment_map_tabulate(EnvironmentMap *environment_map, float mean, Arena *arena);
