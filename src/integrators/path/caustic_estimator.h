// integrators/path/caustic_estimator.h: a second way to find light that has passed mirrors and glass.
//
// It is the first member of one thread's state. Photon gathering is one; the training pass is another, which finds no
// light but notes where it is asked.
#pragma once

#include "integrators/path/tracer.h"

struct CausticEstimator {
    // The radiance that is scattered along the path, at a vertex or in the medium along its whole ray. `spare_depth` is
    // how many more scattering events the light may have had.
    Vec3 (*at_vertex)(CausticEstimator *self, const Vertex *vertex, int spare_depth);
    Vec3 (*along_ray)(CausticEstimator *self, Path *path, int spare_depth, float u);

    // The fraction that it answers for, of a caustic path that these two densities would give. The path takes the rest.
    float (*weight)(float light_pdf, float scatter_pdf);

    // Optional: told of each specular vertex after a non-delta one, and of each straight shadow ray.
    void (*saw_specular)(CausticEstimator *self, Path *path, Vec3 position);
    void (*saw_shadow)(CausticEstimator *self, bool in_medium, bool is_clear);
};
