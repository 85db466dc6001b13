#include "scene/settings.h"

#include "base/limits.h"
#include "base/text.h"

#include <stdlib.h>

enum { PBRT_DEPTH = 5 };

typedef struct IntegratorType {
    TypeInfo info;
    bool photons;
    Simplified simplified; // before its parameters change that
} IntegratorType;

static const ParamSpec shared_params[] = {
    {.name = "maxdepth",
     .kind = PARAM_INT,
     .flag = "--max-depth",
     .max = LIMIT_PATH_DEPTH,
     .doc = "Most scattering events along a whole path, a photon's part of it included. Without it there is no limit, "
            "except that pbrt's own integrators (all but `photon`) stop at 5, as in pbrt."},
    {.name = "lightsamples",
     .kind = PARAM_INT,
     .fallback = "1",
     .min = 1,
     .max = 256,
     .doc = "Shadow rays from the first non-specular surface of each path. More pay off among many lights."},
    {.name = "regularize", .kind = PARAM_BOOL},
    {.name = "lightsampler", .kind = PARAM_STRING},
    {.name = "lightsamplestrategy", .kind = PARAM_STRING},
    {.name = "rrthreshold", .kind = PARAM_FLOAT},
    {"pixelbounds", PARAM_INTS, NULL, "From pbrt-v3: the pixels to sample, as x0 x1 y0 y1. The others stay black.",
     .group = 4, .min = -1e6f, .max = 1e6f},
    {0},
};

static const ParamSpec photon_params[] = {
    {.name = "photons",
     .kind = PARAM_INT,
     .fallback = "0",
     .max = 1 << 24,
     .doc = "Photons in each pass; 0 chooses the number from the picture."},
    {.name = "radius",
     .kind = PARAM_FLOAT,
     .fallback = "0",
     .max = INFINITY,
     .doc = "Radius over which the first pass gathers photons, in scene units; 0 follows the size of the pixels."},
    {.name = "aim",
     .kind = PARAM_BOOL,
     .fallback = "true",
     .doc = "Send photons where the picture needs them. If false, they cover all shiny surfaces."},
    {.name = "share",
     .kind = PARAM_STRING,
     .fallback = "none",
     .choices = FILTER_CHOICES,
     .flag = "--share",
     .doc = "Path-space filtering: where neighbouring pixels average their indirect light. Nowhere, in water and fog, "
            "or on every matte surface too. It lowers noise, but blurs that light and leaks it through thin walls, "
            "less with each pass."},
    {0},
};

static const ParamSpec no_params[] = {{0}};

// pbrt's own tuning means something else, or nothing, for Shoal's estimators.
static const ParamSpec pbrt_params[] = {
    {.name = "radius", .kind = PARAM_FLOAT},
    {.name = "photonsperiteration", .kind = PARAM_INT},
    {.name = "numiterations", .kind = PARAM_INT},
    {.name = "iterations", .kind = PARAM_INT},
    {.name = "imagewritefrequency", .kind = PARAM_INT},
    {.name = "seed", .kind = PARAM_INT},
    {.name = "visualizestrategies", .kind = PARAM_BOOL},
    {.name = "visualizeweights", .kind = PARAM_BOOL},
    {.name = "bootstrapsamples", .kind = PARAM_INT},
    {.name = "chains", .kind = PARAM_INT},
    {.name = "mutationsperpixel", .kind = PARAM_INT},
    {.name = "largestepprobability", .kind = PARAM_FLOAT},
    {.name = "sigma", .kind = PARAM_FLOAT},
    {.name = "strategy", .kind = PARAM_STRING},
    {0},
};

static const ParamSpec simple_params[] = {
    {"samplelights", PARAM_BOOL, "true", "Find lights by shadow rays alone; if false, only by running into them."},
    {"samplebsdf", PARAM_BOOL, "true",
     "Draw directions by the BSDF; if false, evenly, so that perfect mirrors and glass are black."},
    {0},
};

static const ParamSpec occlusion_params[] = {
    {"maxdistance", PARAM_FLOAT, NULL, "Nothing further away hides the sky.", .max = INFINITY},
    {"cossample", PARAM_BOOL, "true", "Draw directions by the cosine; if false, evenly."},
    {"nsamples", PARAM_INT, "1", "Rays for each sample.", .min = 1, .max = 1 << 16},
    {"scale", PARAM_FLOAT, "1", "The value in the open; in a pbrt-v3 scene, pi.", .max = INFINITY},
    {0},
};

static const IntegratorType photon = {
    {"photon", "Path tracing, with caustics from photons. The default.", photon_params}, true};
static const IntegratorType others[] = {
    {{"path", "Path tracing alone, through any media.", no_params}},
    {{"sppm", "Rendered as `photon`.", pbrt_params}, true},
    {{"bdpt", "Rendered as `photon`.", pbrt_params}, true},
    {{"mlt", "Rendered as `photon`.", pbrt_params}, true},
    {{"lightpath", "Rendered as `photon`.", pbrt_params}, true},
    {{"volpath", "Rendered as `path`.", pbrt_params}},
    {{"simplepath", "Path tracing without multiple importance sampling.", simple_params}, .simplified.no_mis = true},
    {{"simplevolpath", "Path tracing without shadow rays.", no_params}, .simplified.no_shadow_rays = true},
    {{"randomwalk", "The same, with directions drawn evenly.", no_params},
     .simplified = {.no_shadow_rays = true, .is_uniform = true}},
    {{"directlighting", "Direct light, also as seen in perfect mirrors and glass.", pbrt_params},
     .simplified.is_direct = true},
    {{"whitted", "The same, by shadow rays alone.", no_params}, .simplified = {.no_mis = true, .is_direct = true}},
    {{"ambientocclusion", "The cosine-weighted fraction of the sky that each point sees.", occlusion_params},
     .simplified.occlusion.rays = 1},
};

const Registry integrator_registry = {
    .what = "integrator",
    .types = (const TypeInfo *const[]){&photon.info, &others[0].info, &others[1].info, &others[2].info, &others[3].info,
                                       &others[4].info, &others[5].info, &others[6].info, &others[7].info,
                                       &others[8].info, &others[9].info, &others[10].info, &others[11].info, NULL},
    .shared = shared_params,
};

const ParamSpec *const transport_params[] = {shared_params, photon_params, NULL};

// Puts in the values that `params` give for the rows of `table`.
static void take_given(Params *into, const Params *params, const ParamSpec *table, Arena *arena) {
    for (const ParamSpec *row = table; row->name; row++) {
        if (row->doc && params_given(params, row->name)) {
            params_put(into, arena, *params_find(params, row->name));
        }
    }
}

static bool set_transport(Settings *settings, Load *load, Params params) {
    if (!params_bind_all(&params, transport_params, "the integrator", load->arena, load->diag)) {
        return false;
    }
    settings->transport = params;
    settings->max_depth = params_given(&params, "maxdepth") ? params_int(&params, "maxdepth") : UNLIMITED_DEPTH;
    settings->light_samples = params_int(&params, "lightsamples");
    settings->photon_count = params_int(&params, "photons");
    settings->photon_radius = params_float(&params, "radius");
    settings->guides_photons = params_bool(&params, "aim");
    settings->filter = (FilterScope)params_choice(&params, photon_params, "share");
    return true;
}

Settings settings_default(Load *load) {
    Settings settings = {.view = view_default(load), .samples = 16, .photons = true, .finds_media = true};
    bool bound = set_transport(&settings, load, (Params){0});
    assert(bound);
    (void)bound;
    return settings;
}

// Also sets how it is simplified.
static const IntegratorType *bind_type(Settings *settings, Load *load, const char *type, Params *params) {
    const IntegratorType *found = registry_bind(&integrator_registry, type, params, load->arena, load->diag);
    if (!found) {
        return NULL;
    }
    Simplified *simplified = &settings->simplified;
    *simplified = found->simplified;
    if (found->info.params == simple_params) {
        simplified->no_shadow_rays = !params_bool(params, "samplelights");
        simplified->is_uniform = !params_bool(params, "samplebsdf");
    } else if (found->info.params == occlusion_params) {
        simplified->is_uniform = !params_bool(params, "cossample");
        simplified->occlusion.rays = params_int(params, "nsamples");
        simplified->occlusion.reach =
            params_given(params, "maxdistance") ? params_float(params, "maxdistance") : INFINITY;
        simplified->occlusion.scale = params_float(params, "scale");
    }
    return found;
}

bool settings_set_integrator(Settings *settings, Load *load, const char *type, Params *params) {
    const IntegratorType *found = bind_type(settings, load, type, params);
    if (!found) {
        return false;
    }
    Params transport = {0};
    if (found == &photon) {
        take_given(&transport, params, photon_params, load->arena);
    } else {
        params_set_int(&transport, load->arena, "maxdepth", TYPE_INTEGER, PBRT_DEPTH);
    }
    take_given(&transport, params, shared_params, load->arena);
    settings->photons = found->photons;
    settings->finds_media = found == &photon;
    const Param *bounds = params_find(params, "pixelbounds");
    if (bounds && bounds->count >= 4) {
        const int32_t *at = bounds->integers;
        settings->sampled = (PixelRect){MIN(at[0], at[1]), MIN(at[2], at[3]), abs(at[1] - at[0]), abs(at[3] - at[2])};
    }
    return set_transport(settings, load, transport);
}

bool settings_override(Settings *settings, Load *load, const char *type, const Params *overrides) {
    const IntegratorType *found = type ? bind_type(settings, load, type, &(Params){0}) : NULL;
    if (type && !found) {
        return false;
    }
    Params transport = {0};
    take_given(&transport, &settings->transport, shared_params, load->arena);
    if (!found || found->photons == settings->photons) {
        take_given(&transport, &settings->transport, photon_params, load->arena);
    }
    take_given(&transport, overrides, shared_params, load->arena);
    take_given(&transport, overrides, photon_params, load->arena);
    settings->photons = found ? found->photons : settings->photons;
    const Simplified *simplified = &settings->simplified;
    if (found &&
        (simplified->no_shadow_rays || simplified->no_mis || simplified->is_direct || simplified->occlusion.rays)) {
        settings->simplified_by = found->info.name;
    }
    return set_transport(settings, load, transport);
}

const char *settings_describe(const Settings *settings, Arena *arena) {
    Text text = text_start(arena);
    text_format(&text, "--integrator=%s\n",
                settings->simplified_by ? settings->simplified_by
                : settings->photons     ? "photon"
                                        : "path");
    for (const ParamSpec *const *table = transport_params; *table; table++) {
        for (const ParamSpec *row = *table; row->name; row++) {
            const Param *param = params_find(&settings->transport, row->name);
            if (row->flag && param && row->kind != PARAM_STRING) {
                text_format(&text, "%s=%.9g\n", row->flag, params_float(&settings->transport, row->name));
            } else if (row->flag) {
                text_format(&text, "%s=%s\n", row->flag, param ? param->strings[0] : "unset");
            }
        }
    }
    return text.chars;
}
