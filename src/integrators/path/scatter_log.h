// integrators/path/scatter_log.h: a list of the places where paths first scatter, each with the light found beyond it.
//
// That light is left out of the samples, for whoever asked for the log to add as it sees fit.
#pragma once

#include "integrators/path/wave.h"

typedef struct FirstScatter {
    const Vec3 *light;        // its layers
    Vec3 throughput;          // about what the light has been multiplied by, here and on the way to the camera
    Vec3 direction;           // the surface's normal, or the ray's direction in a medium
    Vec3 *sample_light;       // the layers of its sample
    const Material *material; // on a surface; else NULL
    const Medium *medium;
    Pixel pixel;
    float distance;      // from the camera to the surface; in a medium, the ray's length
    float width, spread; // of the path's cone
    int depth, boundary_count;
} FirstScatter;

struct ScatterLog {
    bool wants_dry_surfaces; // as well as media, and the surfaces in them
    int count;
    FirstScatter entries[MOST_FIRST_SCATTERS];
};
