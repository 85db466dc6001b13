#include "integrators/pilot.h"

#include <stdlib.h>

enum { BATCHES = 64, BATCH_PATHS = 256, POINTS_PER_PATH = 3, PILOT_DEPTH = 64 };
static const uint32_t PILOT_SEED = 0x70696c6fU;
static const float LATER_VERTEX_WEIGHT = 0.5f; // they gather from wide cells, and so need fewer photons
static const float NARROWEST_SHARE = 0.03f;
static const float HOPELESS_SHADOWS = 0.002f, HOPELESS_CHANCE = 0.125f; // where so few get through, so many are tried

// Points are kept by chance, so that each one kept counts the same. The first number of `power` holds the cone's width.
static void note(PhotonBin *bin, Rng *rng, Vec3 position, float width, float weight) {
    if (rng_float(rng) < weight && bin->count < bin->capacity) {
        Photon point = {.power = {width}};
        vec3_store(point.position, position + (rng_vec4(rng) - 0.5f) * width); // a gather reaches round its point
        photon_bin_add(bin, point, rng);
    }
}

static float path_strength(const Path *path) {
    return vec3_mean(vec3_abs(path->throughput));
}

void pilot_note_vertex(Pilot *pilot, const Vertex *vertex) {
    Path *path = vertex->path;
    float weight = path->rough_count == 0 ? sqrtf(path_strength(path)) : LATER_VERTEX_WEIGHT * path_strength(path);
    note(vertex->on_surface ? pilot->surfaces : pilot->media, &path->sampler.rng, vertex->receiver.position,
         path->width, weight);
}

void pilot_note_ray(Pilot *pilot, Path *path) {
    Rng *rng = &path->sampler.rng;
    Flight flight = medium_fly_to_scatter(path->medium, &path->ray, path->throughput, rng_float(rng), rng);
    if (flight.scattered) {
        float weight = sqrtf(path_strength(path) * vec3_mean(vec3_abs(flight.weight)));
        note(pilot->media, rng, ray_at(&path->ray, flight.distance), path->width + path->spread * flight.distance,
             weight);
    }
}

void pilot_note_caster(Pilot *pilot, Path *path, Vec3 position) {
    note(pilot->casters, &path->sampler.rng, position, path->width, path_strength(path) * path->roulette_scale);
}

// The pixels spread evenly over the film. Each batch is a pass of its own, so that small pictures repeat no path.
// They are too many to follow through a medium that loses nothing, and so are cut short.
static void trace_batch(Tracer *tracer, const Film *film, const SamplePlan *first_pass, uint32_t batch,
                        FilmSample *samples) {
    SamplePlan plan = *first_pass;
    sample_plan_set_pass(&plan, batch);
    Pixel pixels[BATCH_PATHS];
    for (uint32_t i = 0; i < BATCH_PATHS; i++) {
        Vec4 u = unit_from_bits4(sobol_point(batch * BATCH_PATHS + i, plan.seed));
        pixels[i] = (Pixel){film->x0 + (int)(u[0] * (float)film->width), film->y0 + (int)(u[1] * (float)film->height)};
    }
    geometry_prepare_thread();
    Scene shallow = *tracer->scene;
    shallow.settings.max_depth = MIN(shallow.settings.max_depth, PILOT_DEPTH);
    tracer->scene = &shallow;
    path_trace(tracer, &plan, pixels, BATCH_PATHS, samples);
    tracer->scene = NULL;
}

static const SamplePlan *make_plan(const Scene *scene, Arena *arena) {
    SamplePlan *plan = ARENA_NEW(arena, SamplePlan);
    sample_plan_init(plan, scene->settings.seed ^ PILOT_SEED);
    return plan;
}

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static float quantile(float *values, size_t count, float share) {
    if (count == 0) {
        return 0;
    }
    qsort(values, count, sizeof *values, compare_floats);
    return values[(size_t)(share * (float)count)];
}

static void measure_cones(Importance *importance, Arena *arena) {
    ARRAY(float) widths = {0};
    for (uint32_t i = 0; i < 2 * BATCHES; i++) {
        const PhotonBin *bin = i < BATCHES ? &importance->surfaces.bins[i] : &importance->media.bins[i - BATCHES];
        for (uint32_t j = 0; j < bin->count; j++) {
            ARRAY_PUSH(arena, &widths, bin->photons[j].power[0]);
        }
    }
    importance->narrowest = quantile(widths.items, widths.count, NARROWEST_SHARE);
    importance->typical_width = quantile(widths.items, widths.count, 0.5f);
}

static float typical_density(const PhotonMap *map, int dimensions, Arena *arena) {
    enum { STRIDE = 16 };
    ARRAY(float) densities = {0};
    for (uint32_t i = 0; i < BATCHES; i++) {
        for (uint32_t j = 0; j < map->bins[i].count; j += STRIDE) {
            ARRAY_PUSH(arena, &densities,
                       photon_map_density(map, vec3_load(map->bins[i].photons[j].position), dimensions));
        }
    }
    return quantile(densities.items, densities.count, 0.5f);
}

static float direct_chance(const Pilot *pilots, int in_medium) {
    uint32_t tried = 0;
    uint32_t clear = 0;
    for (int i = 0; i < BATCHES; i++) {
        tried += pilots[i].shadows_tried[in_medium];
        clear += pilots[i].shadows_clear[in_medium];
    }
    return (float)clear + 1 < HOPELESS_SHADOWS * (float)tried ? HOPELESS_CHANCE : 1;
}

void pilot_find_importance(const Scene *scene, const Film *film, Arena *arena, Importance *importance, Hints *hints) {
    PhotonMap *maps[] = {&importance->surfaces, &importance->media, &importance->casters};
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        photon_map_init(maps[i], BATCHES, POINTS_PER_PATH * BATCH_PATHS, arena);
    }
    const SamplePlan *plan = make_plan(scene, arena);
    Pilot pilots[BATCHES];
#pragma omp parallel for schedule(dynamic)
    for (uint32_t batch = 0; batch < BATCHES; batch++) {
        pilots[batch] = (Pilot){&maps[0]->bins[batch], &maps[1]->bins[batch], &maps[2]->bins[batch]};
        FilmSample samples[BATCH_PATHS];
        trace_batch(&(Tracer){.scene = scene, .pilot = &pilots[batch], .hints = NO_HINTS}, film, plan, batch, samples);
    }
    hints->direct_chance[0] = direct_chance(pilots, 0);
    hints->direct_chance[1] = direct_chance(pilots, 1);
    measure_cones(importance, arena);
    Rng rng = rng_seeded(scene->settings.seed, PILOT_SEED);
    Vec4 placement[2] = {rng_vec4(&rng), rng_vec4(&rng)};
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        photon_map_build(maps[i], importance->narrowest, placement);
    }
    importance->typical_density[0] = typical_density(&importance->surfaces, 2, arena);
    importance->typical_density[1] = typical_density(&importance->media, 3, arena);
}

static float total_light(const FilmSample *sample) {
    return vec3_mean(sample->light[0] + sample->light[1] + sample->light[2] + sample->light[3]);
}

// The same pixels are traced with the photons and with empty maps. Gathers draw random numbers, so the two differ by
// noise as well, but that averages out.
PhotonShare pilot_photon_share(const Scene *scene, const Film *film, const PhotonMaps *photons, Arena *arena) {
    const SamplePlan *plan = make_plan(scene, arena);
    PhotonShare shares[BATCHES] = {0};
#pragma omp parallel for schedule(dynamic)
    for (uint32_t batch = 0; batch < BATCHES; batch++) {
        FilmSample with[BATCH_PATHS];
        FilmSample without[BATCH_PATHS];
        Tracer tracer = {.scene = scene, .photons = photons, .hints = NO_HINTS};
        trace_batch(&tracer, film, plan, batch, with);
        shares[batch].steps_per_beam = (float)tracer.beam_steps / maxf((float)tracer.beams, 1);
        trace_batch(&(Tracer){.scene = scene, .photons = &(PhotonMaps){0}, .hints = NO_HINTS}, film, plan, batch,
                    without);
        for (int i = 0; i < BATCH_PATHS; i++) {
            float larger = maxf(maxf(total_light(&with[i]), total_light(&without[i])), 1e-30f);
            shares[batch].first += vec3_mean(with[i].light[LAYER_CAUSTIC] - without[i].light[LAYER_CAUSTIC]) / larger;
            shares[batch].all += (total_light(&with[i]) - total_light(&without[i])) / larger;
        }
    }
    PhotonShare mean = {0};
    for (int i = 0; i < BATCHES; i++) {
        mean.first += shares[i].first / (BATCHES * BATCH_PATHS);
        mean.steps_per_beam += shares[i].steps_per_beam / BATCHES;
        mean.all += shares[i].all / (BATCHES * BATCH_PATHS);
    }
    return mean;
}
