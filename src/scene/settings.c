#include "scene/settings.h"

#include "base/limits.h"

typedef struct IntegratorType {
    TypeInfo info;
    bool photons;
    bool is_stand_in; // pbrt gives another picture
} IntegratorType;

static const ParamSpec shared_params[] = {
    {.name = "maxdepth",
     .kind = PARAM_INT,
     .fallback = "5",
     .max = LIMIT_PATH_DEPTH,
     .doc = "Most scattering events along a whole path, a photon's part of it included."},
    {.name = "lightsamples",
     .kind = PARAM_INT,
     .fallback = "1",
     .min = 1,
     .max = 256,
     .doc = "Shadow rays from the first rough surface of each path. More pay off among many lights."},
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
     .doc = "Send photons where the picture needs them. If false, they cover all mirrors and glass."},
    {.name = "share",
     .kind = PARAM_STRING,
     .fallback = "media",
     .choices = "none media all",
     .doc = "Where like pixels share their indirect light, over blocks that shrink from pass to pass: nowhere, in "
            "water and fog, or on every matte surface too."},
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

Settings settings_default(Load *load) {
    return (Settings){.view = view_default(load),
                      .samples = 16,
                      .max_depth = 5,
                      .light_samples = 1,
                      .photons = true,
                      .photon_aim = true,
                      .share = SHARE_MEDIA};
}

bool settings_set_integrator(Settings *settings, Load *load, const char *type, Params *params) {
    Params none = {0};
    const IntegratorType *found =
        registry_bind(&integrator_registry, type, params ? params : &none, load->arena, load->diag);
    if (!found) {
        return false;
    }
    if (found->is_stand_in) {
        diag_warning(load->diag, params ? params->place : NO_PLACE,
                     "integrator '%s' is rendered as 'path', with all indirect light", type);
    }
    if (settings->photons != found->photons) {
        settings->share = found->photons ? SHARE_MEDIA : SHARE_NONE;
    }
    settings->photons = found->photons;
    if (params) {
        settings->max_depth = params_int(params, "maxdepth");
        settings->light_samples = params_int(params, "lightsamples");
    }
    if (params && found == &photon) {
        settings->photon_count = params_int(params, "photons");
        settings->photon_radius = params_float(params, "radius");
        settings->photon_aim = params_bool(params, "aim");
        settings->share = (ShareScope)params_choice(params, photon_params, "share");
    }
    return true;
}
