// scene/settings.h: what a scene asks of the renderer. The command line may change these until the scene is frozen.
#pragma once

#include "camera/view.h"

extern const Registry integrator_registry;

// One `Stylize` line, not yet bound.
typedef struct StyleLine {
    const char *stage;
    Params params;
} StyleLine;

// Where the path-space filter works.
typedef enum FilterScope { FILTER_NONE, FILTER_MEDIA, FILTER_ALL } FilterScope;
#define FILTER_CHOICES "none media all"

// How pbrt's simpler integrators depart from the path tracer, which has all of this zeroed.
typedef struct Simplified {
    bool no_shadow_rays, no_mis; // with the second, light that a shadow ray can find is left to it
    bool is_uniform;             // directions are drawn evenly, and not by the BSDF
    bool is_direct;              // a path ends after its first surface that is not a perfect mirror or window
    struct {
        int rays; // 0 unless the picture is of ambient occlusion
        float reach, scale;
    } occlusion;
} Simplified;

enum { UNLIMITED_DEPTH = 1 << 30 };

// Tells the medium at any point, for an input that knows better than its surfaces do. Safe from any thread.
typedef struct MediumMap {
    const Medium *(*at)(const void *data, Vec3 position); // or NULL
    const void *data;
} MediumMap;

typedef struct Settings {
    View view;
    Vec3 origin; // where that of the space that is rendered lies in the scene's world
    int samples; // a pixel
    uint32_t seed;
    bool is_unstratified; // every random number is independent
    bool auto_exposure;   // the film's exposure is added to one measured from the picture
    ARRAY(StyleLine) style;
    bool photons; // whether caustics come from photons
    Simplified simplified;
    const char *simplified_by; // the name of such an integrator, if it overrides the scene's
    PixelRect sampled;         // the pixels outside it stay black; all are sampled if it is empty
    bool finds_media;          // see scene/media.h
    MediumMap medium_map;

    Params transport;    // bound to `transport_params`. The rest is read from it
    int max_depth;       // scattering events along a whole path, or UNLIMITED_DEPTH
    int light_samples;   // shadow rays from the first non-delta surface of a path
    int photon_count;    // a pass; 0 to choose it from the scene
    float photon_radius; // in the first pass, in world units; 0 to follow the pixels' size
    bool guides_photons; // whether a training pass guides their emission
    FilterScope filter;
} Settings;

// The tables of all that an integrator takes, ending with NULL. A row with a `flag` can be set from the command line.
extern const ParamSpec *const transport_params[];

Settings settings_default(Load *load);

// For a scene's `Integrator`. One of pbrt's own brings pbrt's default depth, and leaves the media as they are stated.
MUST_USE bool settings_set_integrator(Settings *settings, Load *load, const char *type, Params *params);

// Changes the estimator, unless `type` is NULL, and then the given parameters. It changes no default.
MUST_USE bool settings_override(Settings *settings, Load *load, const char *type, const Params *overrides);

// A line `NAME=VALUE` for the estimator, and for each parameter that has a flag.
const char *settings_describe(const Settings *settings, Arena *arena);
