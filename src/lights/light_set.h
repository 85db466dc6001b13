// lights/light_set.h: a frame's lights. Private to this folder.
//
// Lights that have a place are in the tree: first the lamps, then the glowing shapes. Those at infinity share the
// samples with the tree as a whole, because nothing here knows how much of the sky a shaded point can see.
#pragma once

#include "lights/area.h"
#include "lights/cone.h"
#include "lights/sea.h"

enum { MOST_BEAMS = 16 };

// A shadow ray stops this fraction short, so that a lamp which lies on a surface still shines.
#define LAMP_SHORTFALL 1e-4f

typedef struct InfiniteLight {
    const Light *light;
    float weight;    // against 1 for the tree
    Vec3 toward;     // a sun's direction; zero for a sky
    float set_below; // the cosine to the shaded point's normal below which none of it shows
} InfiniteLight;

struct LightSet {
    Aggregate aggregate;
    LightTree tree;
    const SeaLight *sea; // or NULL
    const Light **lamps;
    const Medium **lamp_media;
    uint32_t lamp_count;
    bool has_patterns; // some lamp does
    AreaLight *areas;
    uint32_t area_count;
    uint32_t *instance_starts;  // where each instance's area lights start
    uint32_t **geometry_starts; // for each object, where each geometry's start within an instance; then their number
    InfiniteLight *infinite;    // those that a ray can hit come first
    int infinite_count, visible_count;
    Cone beams[MOST_BEAMS]; // of the first lamps that have a narrow one
    int beam_count;
};

// Every lane of `index` is a lamp. The sample's `radiance` is an intensity, for the falloff to multiply. That goes by
// the bulb's centre, so that a radius adds noise to shadows' edges alone.
LightSample lamps_sample(const LightSet *set, Int index, Float3 position, Float2 u, Mask active)
    PER_WIDTH(lamps_sample);
Float lamps_falloff(const LightSet *set, Int index, Float3 position) PER_WIDTH(lamps_falloff);
