#include "integrators/pilot.h"

#include <stdlib.h>

enum { PILOT_BINS = 64, PILOT_PATHS = PILOT_BINS * PHOTON_CHUNK, POINTS_PER_PATH = 3, PILOT_DEPTH = 64 };
static const uint32_t PILOT_SEED = 0x70696c6fU;
static const float LATER_VERTEX_WEIGHT = 0.3f; // they gather from wide cells, and so need fewer photons
static const float NARROWEST_SHARE = 0.03f;

// Points are kept by chance, so that each one kept counts the same. The first number of `power` holds the cone's width.
static void note(Tracer *tracer, PhotonBin *bin, Vec3 position, float width, float weight) {
    Rng *rng = &tracer->sampler.rng;
    if (rng_float(rng) < weight && bin->count < bin->capacity) {
        // A gather reaches a little way round its point.
        Photon point = {.power = {width}};
        vec3_store(point.position, position + (rng_vec4(rng) - 0.5f) * width);
        photon_bin_add(bin, point, rng);
    }
}

static float path_strength(const Path *path) {
    return sqrtf(vec3_mean(vec3_abs(path->throughput)));
}

void pilot_note_vertex(Tracer *tracer, const Path *path, const Vertex *vertex) {
    float weight = path->rough_count <= 1 ? path_strength(path) : LATER_VERTEX_WEIGHT * square(path_strength(path));
    note(tracer, vertex->surface ? tracer->pilot->surfaces : tracer->pilot->media, vertex->receiver.position,
         path->width, weight);
}

void pilot_note_ray(Tracer *tracer, const Path *path) {
    Rng *rng = &tracer->sampler.rng;
    Flight flight = medium_fly_to_scatter(path->medium, &path->ray, path->throughput, rng_float(rng), rng);
    if (flight.scattered) {
        float weight = path_strength(path) * sqrtf(vec3_mean(vec3_abs(flight.weight)));
        note(tracer, tracer->pilot->media, ray_at(&path->ray, flight.distance),
             path->width + path->spread * flight.distance, weight);
    }
}

// The pilot's paths only steer the photons, and are too many to follow through a medium that loses nothing.
static Scene shallow_copy(const Scene *scene) {
    Scene copy = *scene;
    copy.settings.max_depth = MIN(scene->settings.max_depth, PILOT_DEPTH);
    return copy;
}

// Traces the pilot's path `index`, through a pixel that spreads the paths evenly over the film.
static void trace_pilot_path(Tracer *tracer, const Film *film, SamplePlan *plan, uint32_t index) {
    Vec4 u = unit_from_bits4(sobol_point(index, plan->seed));
    tracer->gathered = vec3_splat(0);
    path_trace_pixel(tracer, plan, film->x0 + (int)(u[0] * (float)film->width),
                     film->y0 + (int)(u[1] * (float)film->height));
}

// Each bin has a pass of its own, so that small pictures do not repeat their paths.
static SamplePlan *make_plans(const Scene *scene, Arena *arena) {
    SamplePlan *plans = ARENA_ARRAY(arena, SamplePlan, PILOT_BINS);
    sample_plan_init(&plans[0], scene->settings.seed ^ PILOT_SEED);
    for (uint32_t i = 1; i < PILOT_BINS; i++) {
        plans[i] = plans[0];
        sample_plan_set_pass(&plans[i], i);
    }
    return plans;
}

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static float narrowest_cone(const Importance *importance, Arena *arena) {
    ARRAY(float) widths = {0};
    for (uint32_t i = 0; i < 2 * PILOT_BINS; i++) {
        const PhotonBin *bin = i < PILOT_BINS ? &importance->surfaces.bins[i] : &importance->media.bins[i - PILOT_BINS];
        for (uint32_t j = 0; j < bin->count; j++) {
            ARRAY_PUSH(arena, &widths, bin->photons[j].power[0]);
        }
    }
    if (widths.count == 0) {
        return 0;
    }
    qsort(widths.items, widths.count, sizeof(float), compare_floats);
    return widths.items[(size_t)(NARROWEST_SHARE * (float)widths.count)];
}

void pilot_find_importance(const Scene *scene, const Film *film, Arena *arena, Importance *importance) {
    photon_map_init(&importance->surfaces, PILOT_BINS, POINTS_PER_PATH * PHOTON_CHUNK, arena);
    photon_map_init(&importance->media, PILOT_BINS, POINTS_PER_PATH * PHOTON_CHUNK, arena);
    SamplePlan *plans = make_plans(scene, arena);
#pragma omp parallel for schedule(dynamic)
    for (uint32_t bin = 0; bin < PILOT_BINS; bin++) {
        geometry_prepare_thread();
        Pilot pilot = {&importance->surfaces.bins[bin], &importance->media.bins[bin]};
        const Scene shallow = shallow_copy(scene);
        Tracer tracer = {.scene = &shallow, .pilot = &pilot};
        for (uint32_t i = 0; i < PHOTON_CHUNK; i++) {
            trace_pilot_path(&tracer, film, &plans[bin], bin * PHOTON_CHUNK + i);
        }
    }
    importance->narrowest = narrowest_cone(importance, arena);
    Rng rng = rng_seeded(scene->settings.seed, PILOT_SEED);
    Vec4 placement[2] = {rng_vec4(&rng), rng_vec4(&rng)};
    photon_map_build(&importance->surfaces, importance->narrowest, placement);
    photon_map_build(&importance->media, importance->narrowest, placement);
}

float pilot_photon_share(const Scene *scene, const Film *film, const PhotonMaps *photons, Arena *arena) {
    SamplePlan *plans = make_plans(scene, arena);
    Vec2 *light = ARENA_ARRAY(arena, Vec2, PILOT_PATHS); // from photons, and in all
#pragma omp parallel for schedule(dynamic)
    for (uint32_t bin = 0; bin < PILOT_BINS; bin++) {
        geometry_prepare_thread();
        const Scene shallow = shallow_copy(scene);
        Tracer tracer = {.scene = &shallow, .photons = photons};
        for (uint32_t i = bin * PHOTON_CHUNK; i < (bin + 1) * PHOTON_CHUNK; i++) {
            trace_pilot_path(&tracer, film, &plans[bin], i);
            const Vec3 *layers = tracer.sample.light;
            light[i] = (Vec2){vec3_mean(tracer.gathered), vec3_mean(layers[0] + layers[1] + layers[2] + layers[3])};
        }
    }
    float share = 0;
    for (uint32_t i = 0; i < PILOT_PATHS; i++) {
        share += saturate(light[i].x / light[i].y) / PILOT_PATHS;
    }
    return share;
}
