// formats/quake/lighting/air.h: what fills a map: its fog, a light haze, and its liquids.
#pragma once

#include "formats/quake/lighting/lighting.h"

typedef struct AirChoice {
    float haze;   // 1 is light
    bool has_fog; // the map's own
} AirChoice;

typedef struct Air {
    const Medium *medium;   // or NULL
    const Medium **liquids; // by description; NULL for others
    const Probe *probe;
    Transform to_map;
} Air;

// Makes the media, adds Quake III's boxes of fog, and tells the builder how to find the medium at a point. The probe
// must last. `ambient` is as in DescriptionUse. On failure, reports and returns NULL.
MUST_USE const Air *air_stage(const Probe *probe, const Staging *staging, const Viewpoints *views, AirChoice choice,
                              float ambient);
