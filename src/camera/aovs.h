// camera/aovs.h: what a film may gather besides its colour, features and light layers. Each is a cell of four numbers.
#pragma once

#include "base/limits.h"

#include <stdbool.h>

// By what the camera's ray first does. These add up to the picture.
typedef enum LobeLayer { AOV_EMISSION, AOV_DIFFUSE, AOV_GLOSSY, AOV_TRANSMISSION, AOV_VOLUME, LOBE_LAYERS } LobeLayer;

// The first cell, if there is a matte: how much of the camera's ray set out, left the scene, and met a shadow catcher.
enum { COVER_STARTED, COVER_CLEAR, COVER_CAUGHT };

// These follow it, if there is a catcher.
enum {
    AOV_LIT = 1, // its direct light
    AOV_OPEN,    // the same, if only catchers cast shadows
    AOV_CAUGHT,  // light that has come to it by way of the scene
    AOV_BEHIND,  // the sky that it hides
    CATCHER_CELLS = 4,
};

typedef struct Aovs {
    bool is_transparent, has_catcher, has_lobes;
    int group_count; // of light groups; 0 if they are not wanted
    const char *const *groups;
} Aovs;

static inline int aovs_first_group(const Aovs *aovs) {
    return aovs->has_catcher ? 1 + CATCHER_CELLS : aovs->is_transparent;
}

static inline int aovs_first_lobe(const Aovs *aovs) {
    return aovs_first_group(aovs) + aovs->group_count;
}

static inline int aovs_count(const Aovs *aovs) {
    return aovs_first_lobe(aovs) + (aovs->has_lobes ? LOBE_LAYERS : 0);
}

enum { MOST_AOVS = 1 + CATCHER_CELLS + LIMIT_LIGHT_GROUPS + LOBE_LAYERS };
