#include "integrators/photon/training.h"

#include "integrators/path/wave.h"
#include "math/widths.h"

#include <omp.h>
#include <stdlib.h>

enum { BATCHES = 64, BATCH_PATHS = 256, POINTS_PER_PATH = 3, TRAINING_DEPTH = 64 };
static const uint32_t TRAINING_SEED = 0x70696c6fU;
static const float LATER_VERTEX_WEIGHT = 0.5f; // they gather from wide cells, and so need fewer photons
static const float NARROWEST_FRACTION = 0.03f;
// Where so few shadow rays get through, so many are tried.
static const float HOPELESS_SHADOWS = 0.002f, HOPELESS_PROBABILITY = 0.125f;

// What one batch of the training pass's paths has found.
typedef struct TrainingBatch {
    CausticEstimator estimator;
    PhotonBin *surfaces, *media, *casters;

} TrainingBatch;

// Points are kept at random, so that each one kept counts the same. The first number of `power` holds the cone's width.
static void note(PhotonBin *bin, Rng *rng, Vec3 position, float width, float weight) {
    if (rng_float(rng) < weight && bin->count < bin->capacity) {
        Photon point = {.power = {width}};
        vec3_store(point.position, position + (rng_vec4(rng) - 0.5f) * width); // a gather reaches round its point
        photon_bin_add(bin, point, rng);
    }
}

static float mean_throughput(const CausticQuery *query) {
    return vec3_mean(vec3_abs(query->throughput));
}

static NearPhotons note_vertex(CausticEstimator *self, CausticQuery *query) {
    TrainingBatch *batch = (TrainingBatch *)self;
    float weight = query->is_first ? sqrtf(mean_throughput(query)) : LATER_VERTEX_WEIGHT * mean_throughput(query);
    note(query->medium ? batch->media : batch->surfaces, &query->rng, query->ray.origin, query->width, weight);
    return (NearPhotons){0};
}

static Vec3 note_ray(CausticEstimator *self, CausticQuery *query, float u) {
    Flight flight = {query->throughput, u, rng_bits(&query->rng), .must_scatter = true};
    DistanceSample drawn = medium_sample_distance(query->medium, &query->ray, &flight, true);
    if (drawn.scattered) {
        float weight = sqrtf(mean_throughput(query) * vec3_mean(vec3_abs(drawn.weight)));
        note(((TrainingBatch *)self)->media, &query->rng, ray_at(&query->ray, drawn.distance),
             query->width + query->spread * drawn.distance, weight);
    }
    return vec3_splat(0);
}

static void note_caster(CausticEstimator *self, CausticQuery *query) {
    note(((TrainingBatch *)self)->casters, &query->rng, query->ray.origin, query->width,
         mean_throughput(query) * query->roulette_scale);
}

// The pixels spread evenly over the film. Each batch is a pass of its own, so that small pictures repeat no path.
// They are too many to follow through a medium that loses nothing, and so are cut short.
static void trace_batch(const Scene *scene, CausticEstimator *estimator, const Film *film, const SamplePlan *first_pass,
                        Wave *const *waves, uint32_t batch, FilmSample *samples) {
    SamplePlan plan = *first_pass;
    sample_plan_set_pass(&plan, batch);
    Pixel pixels[BATCH_PATHS];
    for (uint32_t i = 0; i < BATCH_PATHS; i++) {
        Vec4 u = unit_from_bits4(sobol_point(batch * BATCH_PATHS + i, plan.seed));
        pixels[i] = (Pixel){film->x0 + (int)(u[0] * (float)film->width), film->y0 + (int)(u[1] * (float)film->height)};
    }
    geometry_prepare_thread();
    Tracer tracer = {.scene = scene,
                     .plan = &plan,
                     .wave = waves[omp_get_thread_num()],

                     .caustics = estimator,
                     .hints = NO_HINTS,
                     .max_depth = MIN(scene->settings.max_depth, TRAINING_DEPTH)};
    AT_CHOSEN_WIDTH(path_trace)(&tracer, pixels, BATCH_PATHS);
    for (int i = 0; i < BATCH_PATHS; i++) {
        samples[i] = tracer_sample(&tracer, i);
    }
}

static const SamplePlan *make_plan(const Scene *scene, Arena *arena) {
    SamplePlan *plan = ARENA_NEW(arena, SamplePlan);
    sample_plan_init(plan, scene->settings.seed ^ TRAINING_SEED);
    return plan;
}

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static float quantile(float *values, size_t count, float fraction) {
    if (count == 0) {
        return 0;
    }
    qsort(values, count, sizeof *values, compare_floats);
    return values[(size_t)(fraction * (float)count)];
}

static void measure_cones(Importance *importance, Arena *arena) {
    ARRAY(float) widths = {0};
    for (uint32_t i = 0; i < 2 * BATCHES; i++) {
        const PhotonBin *bin = i < BATCHES ? &importance->surfaces.bins[i] : &importance->media.bins[i - BATCHES];
        for (uint32_t j = 0; j < bin->count; j++) {
            ARRAY_PUSH(arena, &widths, bin->photons[j].power[0]);
        }
    }
    importance->narrowest = quantile(widths.items, widths.count, NARROWEST_FRACTION);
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

static float direct_probability(const TrainingBatch *batches, int in_medium) {
    uint32_t tried = 0;
    uint32_t clear = 0;
    for (int i = 0; i < BATCHES; i++) {
        tried += batches[i].estimator.shadows_tried[in_medium];
        clear += batches[i].estimator.shadows_clear[in_medium];
    }
    return (float)clear + 1 < HOPELESS_SHADOWS * (float)tried ? HOPELESS_PROBABILITY : 1;
}

void training_find_importance(const Scene *scene, const Film *film, Arena *arena, Importance *importance,
                              Hints *hints) {
    PhotonMap *maps[] = {&importance->surfaces, &importance->media, &importance->casters};
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        photon_map_init(maps[i], BATCHES, POINTS_PER_PATH * BATCH_PATHS, arena);
    }
    const SamplePlan *plan = make_plan(scene, arena);
    Wave *const *waves = waves_create(scene, arena);
    TrainingBatch batches[BATCHES];
#pragma omp parallel for schedule(dynamic)
    for (uint32_t batch = 0; batch < BATCHES; batch++) {
        batches[batch] = (TrainingBatch){
            {note_vertex, note_ray, note_caster}, &maps[0]->bins[batch], &maps[1]->bins[batch], &maps[2]->bins[batch]};
        FilmSample samples[BATCH_PATHS];
        trace_batch(scene, &batches[batch].estimator, film, plan, waves, batch, samples);
    }
    hints->direct_probability[0] = direct_probability(batches, 0);
    hints->direct_probability[1] = direct_probability(batches, 1);
    measure_cones(importance, arena);
    Rng rng = rng_seeded(scene->settings.seed, TRAINING_SEED);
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
PhotonContribution training_photon_contribution(const Scene *scene, const Film *film, const PhotonMaps *photons,
                                                Arena *arena) {
    const SamplePlan *plan = make_plan(scene, arena);
    Wave *const *waves = waves_create(scene, arena);
    PhotonContribution found[BATCHES] = {0};
#pragma omp parallel for schedule(dynamic)
    for (uint32_t batch = 0; batch < BATCHES; batch++) {
        FilmSample with[BATCH_PATHS];
        FilmSample without[BATCH_PATHS];
        PhotonGather gather = photon_gather_create(photons);
        trace_batch(scene, &gather.estimator, film, plan, waves, batch, with);
        found[batch].steps_per_beam = (float)gather.beam_steps / maxf((float)gather.beams, 1);
        const PhotonMaps empty = {0};
        gather = photon_gather_create(&empty);
        trace_batch(scene, &gather.estimator, film, plan, waves, batch, without);
        for (int i = 0; i < BATCH_PATHS; i++) {
            float larger = maxf(maxf(total_light(&with[i]), total_light(&without[i])), 1e-30f);
            found[batch].first += vec3_mean(with[i].light[LAYER_CAUSTIC] - without[i].light[LAYER_CAUSTIC]) / larger;
            found[batch].all += (total_light(&with[i]) - total_light(&without[i])) / larger;
        }
    }
    PhotonContribution mean = {0};
    for (int i = 0; i < BATCHES; i++) {
        mean.first += found[i].first / (BATCHES * BATCH_PATHS);
        mean.steps_per_beam += found[i].steps_per_beam / BATCHES;
        mean.all += found[i].all / (BATCHES * BATCH_PATHS);
    }
    return mean;
}
