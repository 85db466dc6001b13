#include "media/grid.h"

extern const MediumType medium_homogeneous, medium_water, medium_uniformgrid, medium_rgbgrid, medium_cloud,
    medium_nanovdb;

const Registry medium_registry = {
    .what = "medium",
    .types = (const TypeInfo *const[]){&medium_homogeneous.info, &medium_water.info, &medium_uniformgrid.info,
                                       &medium_rgbgrid.info, &medium_cloud.info, &medium_nanovdb.info, NULL},
    .shared =
        (const ParamSpec[]){
            {.name = "phase", .kind = PARAM_STRING, .fallback = "hg", .doc = "The phase function."},
            {.name = "g",
             .kind = PARAM_FLOAT,
             .min = -0.999f,
             .max = 0.999f,
             .doc = "Mean cosine of scattering, for `hg`. By default 0, or 0.924 for `water`."},
            {.name = "skip",
             .kind = PARAM_FLOAT,
             .fallback = "0",
             .max = 0.99f,
             .doc = "The fraction of camera rays that leave its scattered light to the others, which saves time in a "
                    "faint haze."},
            {.name = "additive",
             .kind = PARAM_BOOL,
             .fallback = "false",
             .doc = "Inside its shapes, it adds to the medium that is there already, and may overlap others."},
            {0},
        },
};

static const PhaseType *find_phase(const Params *params, Load *load) {
    Params none = {.place = params_place(params, "phase")};
    return registry_bind(&phase_registry, params_string(params, "phase"), &none, load->arena, load->diag);
}

// Keeps sigma_s (1 - g), which is all that light which has scattered a few times can tell (Wyman, Patterson and Wilson
// 1989).
// In Jerlov 3C water the first step changes no ninth of the picture by more than 1%; after 3 scatters it is 1.6%.
static void add_similar(Medium *medium, Load *load) {
    static const struct {
        int scatters;
        float g;
    } steps[] = {{5, 0.6f}, {20, 0}};
    for (size_t i = 0; i < COUNT_OF(steps) && !(medium->grid && medium->grid->has_colors); i++) {
        if (medium->phase.g >= steps[i].g + 0.1f) {
            Medium *similar = arena_copy(load->arena, medium, sizeof *medium);
            similar->id = ++load->medium_count;
            similar->sigma_s *= (1 - medium->phase.g) / (1 - steps[i].g);
            similar->phase = (Phase){PHASE_HG, steps[i].g};
            medium->similar = similar;
            medium->true_scatters = steps[i].scatters;
            medium = similar;
        }
    }
}

Medium *medium_create_clear(Load *load) {
    Medium *medium = ARENA_NEW(load->arena, Medium);
    medium->id = ++load->medium_count;
    return medium;
}

const Medium *medium_create(Load *load, const char *type, Params *params, const Transform *to_world) {
    const MediumType *found = registry_bind(&medium_registry, type, params, load->arena, load->diag);
    const PhaseType *phase = found ? find_phase(params, load) : NULL;
    if (!phase) {
        return NULL;
    }
    Medium *medium = medium_create_clear(load);
    medium->skipped = params_float(params, "skip");
    medium->is_additive = params_bool(params, "additive");
    medium->phase = phase_create(phase, params_given(params, "g") ? params_float(params, "g") : 0, load->arena);
    if (!found->prepare(medium, load, params, to_world)) {
        return NULL;
    }
    add_similar(medium, load);
    return medium;
}
