#include "scene/settings.h"

#include "base/limits.h"
#include "base/text.h"

enum { PBRT_DEPTH = 5 };

typedef struct IntegratorType {
    TypeInfo info;
    bool photons;
    bool is_stand_in; // pbrt gives another picture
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
    {.name = "pixelbounds", .kind = PARAM_INTS},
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
    {.name = "samplelights", .kind = PARAM_BOOL},
    {.name = "samplebsdf", .kind = PARAM_BOOL},
    {.name = "strategy", .kind = PARAM_STRING},
    {.name = "maxdistance", .kind = PARAM_FLOAT},
    {.name = "cossample", .kind = PARAM_BOOL},
    {.name = "nsamples", .kind = PARAM_INT},
    {0},
};

static const IntegratorType photon = {
    {"photon", "Path tracing, with caustics from photons. The default.", photon_params}, true};
static const IntegratorType path = {{"path", "Path tracing alone, through any media.", no_params}, false};
static const IntegratorType like_photon[] = {
    {{"sppm", "Rendered as `photon`.", pbrt_params}, true},
    {{"bdpt", "Rendered as `photon`.", pbrt_params}, true},
    {{"mlt", "Rendered as `photon`.", pbrt_params}, true},
    {{"lightpath", "Rendered as `photon`.", pbrt_params}, true},
};
static const IntegratorType like_path[] = {
    {{"volpath", "Rendered as `path`.", pbrt_params}, false},
    {{"simplepath", "Rendered as `path`.", pbrt_params}, false},
    {{"simplevolpath", "Rendered as `path`.", pbrt_params}, false},
    {{"randomwalk", "Rendered as `path`.", pbrt_params}, false},
    {{"directlighting", "Rendered as `path`, with a warning.", pbrt_params}, false, true},
    {{"whitted", "Rendered as `path`, with a warning.", pbrt_params}, false, true},
    {{"ambientocclusion", "Rendered as `path`, with a warning.", pbrt_params}, false, true},
};

const Registry integrator_registry = {
    .what = "integrator",
    .types = (const TypeInfo *const[]){&photon.info, &path.info, &like_photon[0].info, &like_photon[1].info,
                                       &like_photon[2].info, &like_photon[3].info, &like_path[0].info,
                                       &like_path[1].info, &like_path[2].info, &like_path[3].info, &like_path[4].info,
                                       &like_path[5].info, &like_path[6].info, NULL},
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

static const IntegratorType *bind_type(Load *load, const char *type, Params *params) {
    const IntegratorType *found = registry_bind(&integrator_registry, type, params, load->arena, load->diag);
    if (found && found->is_stand_in) {
        diag_warning(load->diag, params->place, "integrator '%s' is rendered as 'path', with all indirect light", type);
    }
    return found;
}

bool settings_set_integrator(Settings *settings, Load *load, const char *type, Params *params) {
    const IntegratorType *found = bind_type(load, type, params);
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
    return set_transport(settings, load, transport);
}

bool settings_override(Settings *settings, Load *load, const char *type, const Params *overrides) {
    const IntegratorType *found = type ? bind_type(load, type, &(Params){0}) : NULL;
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
    return set_transport(settings, load, transport);
}

const char *settings_describe(const Settings *settings, Arena *arena) {
    Text text = text_start(arena);
    text_format(&text, "--integrator=%s\n", settings->photons ? "photon" : "path");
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
