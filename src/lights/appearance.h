// lights/appearance.h: what a geometry is made of. Each geometry of a scene has one as its `user`.
#pragma once

#include "geometry/aggregate.h"
#include "materials/material.h"
#include "media/medium.h"

typedef struct Emitter Emitter; // makes a geometry glow; any number of them may share one

typedef enum HiddenFrom {
    HIDDEN_FROM_BEHIND = 1, // the camera sees through its back
    HIDDEN_FROM_CAMERA = 2,
    HIDDEN_FROM_REFLECTIONS = 4, // in mirrors, glass and highlights
    HIDDEN_FROM_SHADOWS = 8,     // a shape casts none, and nor does anything in a light
} HiddenFrom;

// Shapes have rows of the same names.
// clang-format off
#define VISIBILITY_PARAMS \
    {"camera", PARAM_BOOL, "true", "Whether the camera sees it directly."}, \
    {"reflections", PARAM_BOOL, "true", "Whether it shows in mirrors, through glass and in highlights."}, \
    {"shadows", PARAM_BOOL, "true", "Whether things cast shadows in its light."}
// clang-format on

static inline unsigned hidden_by(const Params *params) {
    return (params_bool(params, "camera") ? 0 : HIDDEN_FROM_CAMERA) |
           (params_bool(params, "reflections") ? 0 : HIDDEN_FROM_REFLECTIONS) |
           (params_bool(params, "shadows") ? 0 : HIDDEN_FROM_SHADOWS);
}

typedef struct Appearance {
    const Material *material;
    const Emitter *emitter; // or NULL
    const Medium *inside, *outside;
    const Shader *alpha;        // or NULL
    const Shader *shadow_alpha; // the probability that a shadow ray stops too; or NULL

    bool has_even_alpha; // it has one, which is the same everywhere

    const char *name; // of its shape, or NULL
    unsigned hidden;  // HiddenFrom flags

    // See scene/regions.h.
    int boundary;       // 0 unless the scene has regions, and they differ on the two sides
    bool may_be_absent; // inside a higher solid
    bool holds_medium;  // of its own, which `inside` then does not name
} Appearance;

static inline const Appearance *appearance_of(const Geometry *geometry) {
    return geometry->user;
}

// Whether it lies between two media. Any other surface leaves a ray in the medium that it was in.
static inline bool appearance_is_boundary(const Appearance *appearance) {
    return appearance->inside != appearance->outside;
}

// The medium under an ocean, or over it. NULL for both if it parts no media.
static inline const Medium *ocean_medium(const Geometry *ocean, bool is_under) {
    const Appearance *appearance = appearance_of(ocean);
    if (!appearance_is_boundary(appearance)) {
        return NULL;
    }
    return is_under != ocean->flipped ? appearance->inside : appearance->outside;
}
