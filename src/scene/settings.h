// scene/settings.h: what a scene asks of the renderer. The command line may change these until the scene is frozen.
#pragma once

#include "camera/view.h"

extern const Registry integrator_registry;

// One `Stylize` line, not yet bound.
typedef struct StyleLine {
    const char *stage;
    Params params;
} StyleLine;

// Where neighbouring pixels share their indirect light.
typedef enum ShareScope { SHARE_NONE, SHARE_MEDIA, SHARE_ALL } ShareScope;

typedef struct Settings {
    View view;
    int samples; // a pixel
    uint32_t seed;
    int max_depth;       // scattering events along a whole path
    int light_samples;   // shadow rays from the first rough surface of a path
    bool photons;        // whether caustics come from photons
    int photon_count;    // a pass; 0 to choose it from the scene
    float photon_radius; // in the first pass, in world units; 0 to follow the pixels' size
    bool photon_aim;     // whether a pilot aims the photons
    ShareScope share;
    bool auto_exposure; // the film's exposure is added to one measured from the picture
    ARRAY(StyleLine) style;
} Settings;

Settings settings_default(Load *load);

// Takes any of pbrt's integrator names. With `params` NULL, only chooses between "path" and "photon".
MUST_USE bool settings_set_integrator(Settings *settings, Load *load, const char *type, Params *params);
