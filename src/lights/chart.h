// lights/chart.h: the inside of a light's pair of charts; see emission.h. Private to this folder.
#pragma once

#include "lights/emission.h"
#include "lights/light_set.h"

typedef enum ChartKind { CHART_LAMP, CHART_AREA, CHART_SUN, CHART_SKY } ChartKind;

// Lambert's azimuthal projection, which becomes a plane as the curvature goes to 0.
typedef struct Chart {
    Vec3 center;
    Vec3 axis;       // unit, toward the light. A sky's follows each sample's direction
    float curvature; // 1 over the sphere's radius
    float half_side; // of the square, in the world
    float size;      // the light's mean projected area; at infinity, its solid angle
    float hollow;    // the radius of a glowing ball, whose inside gets no photons
    int32_t kind;    // ChartKind
    int32_t first;   // its lamp, first area light or infinite light
    int32_t count;   // of area lights
    int32_t sea_sun; // its place among the ocean's suns; else negative
    bool is_hittable;
} Chart;

struct Charts {
    const LightSet *lights;
    Bounds reach;
    ARRAY(Chart) list; // one for each pair: those at infinity, the lamps, and then the glowing geometries
    int32_t *of_areas; // the pair of each area light
    float *area_sums;  // of the fractions of its geometry's area that come before each
};
