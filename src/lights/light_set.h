// lights/light_set.h: a frame's lights. Private to this folder.
//
// Lights that have a place are in the tree: first the lamps, then the glowing shapes. Those at infinity share the
// samples with the tree as a whole, because nothing here knows how much of the sky a shaded point can see.
#pragma once

#include "lights/area.h"
#include "lights/cells.h"
#include "lights/cone.h"
#include "lights/sea.h"

enum { MOST_BEAMS = 16 };

// A shadow ray stops this fraction short, so that a lamp which lies on a surface still shines.
#define LAMP_SHORTFALL 1e-4f

typedef struct InfiniteLight {
    const Light *light;
    float weight;     // against 1 for the tree
    float irradiance; // about what it gives
    Vec3 toward;      // a sun's direction; zero for a sky
    float set_below;  // the cosine to the shaded point's normal below which none of it shows
} InfiniteLight;

struct LightSet {
    Aggregate aggregate;
    LightTree tree;
    const Cells *cells;  // or NULL
    const SeaLight *sea; // or NULL
    const Light **lamps;
    int32_t *lamp_regions;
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

static ALWAYS_INLINE Mask infinite_is_hidden(const InfiniteLight *infinite, const SampleContext *context) {
    return context->is_sheltered | (dot3(infinite->toward, context->normal) < infinite->set_below);
}

// About the irradiance that it gives to the points, and 0 only where it gives none.
static ALWAYS_INLINE Float infinite_irradiance(const InfiniteLight *infinite, const SampleContext *context) {
    Float cosine = vclamp(dot3(infinite->toward, context->normal) - infinite->set_below, 0.01f, 1);
    return vselect(infinite_is_hidden(infinite, context), 0,
                   infinite->irradiance * vselect(is_zero3(context->normal), 1, cosine));
}

// choose.c: a point of the light that has this `index` in the tree, as if it were the only one.
LightSample lights_sample_placed(const LightSet *set, Int index, const SampleContext *context, Float2 u, Mask active)
    PER_WIDTH(lights_sample_placed);

// resample.c: stands in for the probability of choosing a light that gives about this irradiance, where there are
// cells.
Float cells_proxy_probability(const Cells *cells, const SampleContext *context, Float irradiance, Mask active)
    PER_WIDTH(cells_proxy_probability);
