// formats/quake/lighting/survey.h: how much of each source's light reaches each of many points on a level.
#pragma once

#include "formats/quake/lighting/lighting.h"

typedef struct Spot {
    Vec3 position, normal; // a little off the surface
    float albedo;
    Vec3 baked; // irradiance
} Spot;

// The irradiance that a source would give a spot at a strength of 1.
typedef struct Reading {
    uint32_t spot, source;
    float irradiance;
} Reading;

typedef struct Survey {
    const Probe *probe;
    Arena *arena;
    ARRAY(Spot) spots;
    float spot_area; // of the level, for each spot
    ARRAY(Reading) readings;
    bool is_of_view;
} Survey;

// Spots all over the surfaces that have baked light. A level without any counts as evenly lit.
Survey survey_of_level(const Probe *probe, Arena *arena);

// Spots on what the viewpoint sees, directly and by one bounce.
Survey survey_of_view(const Probe *probe, const Viewpoint *viewpoint, Arena *arena);

// Adds the readings of the sources from `first` on.
void survey_measure(Survey *survey, const Sources *sources, size_t first);
