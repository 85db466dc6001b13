#include "camera/filter.h"

typedef struct FilterType {
    TypeInfo info;
    float (*profile)(const Params *params, float distance, float radius); // for a distance within the radius
} FilterType;

static float box(const Params *params, float distance, float radius) {
    (void)params, (void)distance, (void)radius;
    return 1;
}

static float triangle(const Params *params, float distance, float radius) {
    (void)params;
    return 1 - distance / radius;
}

static float gaussian(const Params *params, float distance, float radius) {
    double falloff =
        params_given(params, "alpha") ? params_float(params, "alpha") : 0.5f / square(params_float(params, "sigma"));
    return (float)(exp(-falloff * distance * distance) - exp(-falloff * radius * radius));
}

// Mitchell and Netravali 1988.
static float mitchell(const Params *params, float distance, float radius) {
    float b = params_float(params, "B");
    float c = params_float(params, "C");
    float x = 2 * distance / radius;
    if (x < 1) {
        return (6 - 2 * b) + x * x * ((-18 + 12 * b + 6 * c) + x * (12 - 9 * b - 6 * c));
    }
    return (8 * b + 24 * c) + x * ((-12 * b - 48 * c) + x * ((6 * b + 30 * c) - x * (b + 6 * c)));
}

static float sinc(float x) {
    return x == 0 ? 1 : sinf(PI * x) / (PI * x);
}

static float lanczos(const Params *params, float distance, float radius) {
    (void)radius;
    return sinc(distance) * sinc(distance / params_float(params, "tau"));
}

#define SIZE_RANGE .min = 1e-3f, .max = 64
#define RADII(fallback)                                                                                                \
    {"xradius", PARAM_FLOAT, fallback, "Half its width, in pixels.", SIZE_RANGE}, {                                    \
        "yradius", PARAM_FLOAT, fallback, "Half its height, in pixels.", SIZE_RANGE                                    \
    }

static const ParamSpec box_params[] = {RADII("0.5"), {0}};
static const ParamSpec triangle_params[] = {RADII("2"), {0}};
static const ParamSpec gaussian_params[] = {
    RADII("1.5"),
    {"splat", PARAM_BOOL, "false",
     "Count each sample for all nine pixels that it reaches, which nearly halves the noise. For radii up to 1.5. "
     "`--denoise` and `--noise` need independent pixels, and turn it off."},
    {"sigma", PARAM_FLOAT, "0.5", "The standard deviation, in pixels.", SIZE_RANGE},
    {"alpha", PARAM_FLOAT, NULL, "pbrt-v3's way to give it: 1 / (2 sigma²).", .min = 1e-4f, .max = 1e5f},
    {0},
};
static const ParamSpec mitchell_params[] = {
    RADII("2"),
    {"B", PARAM_FLOAT, "0.333333", "More blurs more.", .min = -1, .max = 2},
    {"C", PARAM_FLOAT, "0.333333", "More rings more.", .min = -1, .max = 2},
    {0},
};
static const ParamSpec sinc_params[] = {
    RADII("4"),
    {"tau", PARAM_FLOAT, "3", "The number of lobes under the window.", SIZE_RANGE},
    {0},
};
static const ParamSpec shared_params[] = {
    {"xwidth", PARAM_FLOAT, NULL, "pbrt-v3's name for `xradius`.", SIZE_RANGE},
    {"ywidth", PARAM_FLOAT, NULL, "pbrt-v3's name for `yradius`.", SIZE_RANGE},
    {0},
};

static const FilterType filter_box = {{"box", "Weighs a square evenly.", box_params}, box};
static const FilterType filter_triangle = {{"triangle", "Falls off in a straight line.", triangle_params}, triangle};
static const FilterType filter_gaussian = {
    {"gaussian", "A bell, lowered to reach zero at its radius. The default.", gaussian_params}, gaussian};
static const FilterType filter_mitchell = {
    {"mitchell", "A cubic that sharpens edges, at the price of some noise.", mitchell_params}, mitchell};
static const FilterType filter_sinc = {{"sinc", "Lanczos' filter: the sharpest, and it rings.", sinc_params}, lanczos};

const Registry filter_registry = {"pixel filter",
                                  (const TypeInfo *const[]){&filter_box.info, &filter_triangle.info,
                                                            &filter_gaussian.info, &filter_mitchell.info,
                                                            &filter_sinc.info, NULL},
                                  shared_params};

static float radius_along(const Params *params, int axis) {
    const char *old_name = axis == 0 ? "xwidth" : "ywidth";
    const char *name = axis == 0 ? "xradius" : "yradius";
    return params_float(params, params_given(params, old_name) ? old_name : name);
}

bool view_splats(const View *view) {
    return view->filter_type == &filter_gaussian.info && params_bool(&view->filter_params, "splat");
}

bool view_set_filter(View *view, Load *load, const char *type, Params *params) {
    const TypeInfo *found = registry_bind(&filter_registry, type, params, load->arena, load->diag);
    if (found) {
        view->filter_type = found;
        view->filter_params = *params;
    }
    if (found && view_splats(view) && maxf(radius_along(params, 0), radius_along(params, 1)) > 1.5f) {
        return diag_error(load->diag, params_place(params, "splat"), "\"splat\" needs radii of at most 1.5 pixels");
    }
    return found != NULL;
}

enum { HALF_CELLS = FILTER_CELLS / 2, PROFILE_STEPS = 4096 };

// Cuts the area under the profile's magnitude into equal cells, outward from the centre, and mirrors them.
static void place_edges(const View *view, float radius, FilterAxis *axis) {
    const FilterType *type = (const FilterType *)view->filter_type;
    const float step = radius / PROFILE_STEPS;
    double area[PROFILE_STEPS + 1] = {0};
    for (int i = 0; i < PROFILE_STEPS; i++) {
        // The tiny addend keeps a profile that is zero everywhere from dividing by it.
        area[i + 1] = area[i] + fabsf(type->profile(&view->filter_params, ((float)i + 0.5f) * step, radius)) + 1e-30;
    }
    int below = 0;
    for (int cell = 0; cell <= HALF_CELLS; cell++) {
        double wanted = area[PROFILE_STEPS] * cell / HALF_CELLS;
        while (below < PROFILE_STEPS - 1 && area[below + 1] < wanted) {
            below++;
        }
        float edge = step * (float)(below + (wanted - area[below]) / (area[below + 1] - area[below]));
        axis->edges[HALF_CELLS - cell] = -edge;
        axis->edges[HALF_CELLS + cell] = edge;
    }
}

// Sampling by magnitude leaves only the sign as a weight (Ernst, Stamminger and Greiner 2006).
static void weigh_cells(const View *view, float radius, FilterAxis *axis) {
    const FilterType *type = (const FilterType *)view->filter_type;
    float sum = 0;
    for (int cell = 0; cell < FILTER_CELLS; cell++) {
        float middle = 0.5f * fabsf(axis->edges[cell] + axis->edges[cell + 1]);
        axis->weights[cell] = type->profile(&view->filter_params, middle, radius) < 0 ? -1 : 1;
        sum += axis->weights[cell];
    }
    for (int cell = 0; cell < FILTER_CELLS; cell++) {
        axis->weights[cell] *= FILTER_CELLS / maxf(sum, 1);
    }
}

static void weigh_splats(const View *view, float radius, FilterAxis *axis) {
    const FilterType *type = (const FilterType *)view->filter_type;
    float sum = 0;
    for (int cell = 0; cell < SPLAT_CELLS; cell++) {
        for (int pixel = 0; pixel < 3; pixel++) {
            float distance = fabsf(((float)cell + 0.5f) / SPLAT_CELLS + 0.5f - (float)pixel);
            axis->splats[cell][pixel] = distance < radius ? type->profile(&view->filter_params, distance, radius) : 0;
            sum += axis->splats[cell][pixel];
        }
    }
    for (int cell = 0; cell < SPLAT_CELLS; cell++) {
        axis->splats[cell] *= SPLAT_CELLS / maxf(sum, 1e-20f);
    }
}

static void tabulate_axis(const View *view, int index, FilterAxis *axis) {
    float radius = radius_along(&view->filter_params, index);
    weigh_splats(view, radius, axis);
    place_edges(view, radius, axis);
    weigh_cells(view, radius, axis);
}

void filter_tabulate(const View *view, Filter *filter) {
    tabulate_axis(view, 0, &filter->x);
    tabulate_axis(view, 1, &filter->y);
}
