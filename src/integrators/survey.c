#include "integrators/survey.h"

#include "integrators/path/wave.h"
#include "math/widths.h"

#include <omp.h>

// A batch has every `STEP`th cell, so that even in a small picture its pixels differ.
enum { BATCH_SIDE = 16, STEP = SURVEY_SIDE / BATCH_SIDE, CELLS = SURVEY_SIDE * SURVEY_SIDE };
enum { SURVEY_DEPTH = 64 }; // they are too many to follow through a medium that loses nothing
static const uint32_t SURVEY_SEED = 0x70696c6fU;
static const float DARKEST = 0.1f; // over the picture's mean

Survey *survey_create(const Scene *scene, const Film *film, Wave *const *waves, Arena *arena) {
    Survey *survey = ARENA_NEW(arena, Survey);
    survey->film = film;
    survey->waves = waves;
    sample_plan_init(&survey->plan, scene->settings.seed ^ SURVEY_SEED);
    return survey;
}

// Batches come in pairs that have the same cells.
static int cell_of(int batch, int sample) {
    return (sample / BATCH_SIDE * STEP + batch / 2 / STEP) * SURVEY_SIDE + sample % BATCH_SIDE * STEP +
           batch / 2 % STEP;
}

float survey_brightness(const Survey *survey, int batch, int sample) {
    return survey->brightness[cell_of(batch, sample)];
}

static void trace_batch(Survey *survey, Tracer *tracer, uint32_t round, int batch) {
    const Film *film = survey->film;
    Pixel pixels[BATCH_PATHS];
    for (int i = 0; i < BATCH_PATHS; i++) {
        int cell = cell_of(batch, i), row = cell / SURVEY_SIDE;
        Rng rng = rng_seeded(survey->plan.seed + round, (uint32_t)cell);
        Vec4 u = (rng_vec4(&rng) + vec3((float)(cell % SURVEY_SIDE), (float)row, 0)) / (float)SURVEY_SIDE;
        pixels[i] = (Pixel){film->x0 + MIN((int)(u[0] * (float)film->width), film->width - 1),
                            film->y0 + MIN((int)(u[1] * (float)film->height), film->height - 1)};
    }
    // The two of a pair must be independent, which successive passes are not.
    SamplePlan plan = survey->plan;
    sample_plan_set_pass(&plan, hash_pair(round, (uint32_t)batch) >> 16);
    TrainingLog *log = &survey->logs[batch];
    log->vertex_count = log->merge_count = 0;
    tracer->plan = &plan;
    tracer->wave = survey->waves[omp_get_thread_num()];
    tracer->training = log;
    geometry_prepare_thread();
    AT_CHOSEN_WIDTH(path_trace)(tracer, pixels, BATCH_PATHS);
    for (int i = 0; i < BATCH_PATHS; i++) {
        FilmSample sample = tracer_sample(tracer, i);
        survey->light[batch][i] =
            vec3_mean(vec3_abs(sample.light[0] + sample.light[1] + sample.light[2] + sample.light[3]));
    }
    tracer->plan = NULL;
}

static void measure_brightness(Survey *survey) {
    enum { REACH = 2 };
    float means[CELLS] = {0};
    double whole = 0;
    for (int i = 0; i < SURVEY_PATHS; i++) {
        float light = survey->light[i / BATCH_PATHS][i % BATCH_PATHS];
        means[cell_of(i / BATCH_PATHS, i % BATCH_PATHS)] += light / 2;
        whole += light / (double)SURVEY_PATHS;
    }
    for (int cell = 0; cell < CELLS; cell++) {
        float sum = 0;
        for (int y = cell / SURVEY_SIDE - REACH; y <= cell / SURVEY_SIDE + REACH; y++) {
            for (int x = cell % SURVEY_SIDE - REACH; x <= cell % SURVEY_SIDE + REACH; x++) {
                sum += means[clampi(y, 0, SURVEY_SIDE - 1) * SURVEY_SIDE + clampi(x, 0, SURVEY_SIDE - 1)];
            }
        }
        survey->brightness[cell] = maxf(sum / square(2 * REACH + 1) + DARKEST * (float)whole, 1e-30f);
    }
}

void survey_run(Survey *survey, Tracer tracer, uint32_t round) {
    tracer.max_depth = MIN(tracer.scene->settings.max_depth, SURVEY_DEPTH);
    uint64_t rays = 0, beam_steps = 0, cut_short = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : rays, beam_steps, cut_short)
    for (int batch = 0; batch < SURVEY_BATCHES; batch++) {
        Tracer own = tracer;
        trace_batch(survey, &own, round, batch);
        rays += own.rays;
        beam_steps += own.beam_steps;
        cut_short += own.cut_short;
    }
    survey->totals.rays = (float)rays / SURVEY_PATHS;
    survey->totals.cut_short = (float)cut_short / SURVEY_PATHS;
    survey->totals.beam_steps = (float)beam_steps / SURVEY_PATHS;
    if (tracer.branches > 0) {
        measure_brightness(survey);
    }
    for (int batch = 0; batch < SURVEY_BATCHES; batch++) {
        const TrainingLog *log = &survey->logs[batch];
        for (const LoggedMerge *merge = log->merges; merge < log->merges + log->merge_count; merge++) {
            survey->light[batch][merge->sample] -= merge->is_first ? merge->light : 0;
        }
    }
    double squares = 0;
    for (int batch = 0; batch < SURVEY_BATCHES; batch += 2) {
        for (int i = 0; i < BATCH_PATHS; i++) {
            squares +=
                square((survey->light[batch][i] - survey->light[batch + 1][i]) / survey_brightness(survey, batch, i));
        }
    }
    survey->totals.variance = (float)(squares / SURVEY_PATHS);
}

// With n branches, the variance is v + w / n and the cost c + d n.
int survey_best_branches(Survey *survey, Tracer tracer, SurveyTotals with_one) {
    const float stratified = 0.5f; // over the passes, what is left of the variance up to the first vertex
    const float first_work = 2;    // in rays: the camera, the film and the first vertex's finer textures
    const float least_gain = 1.1f;
    tracer.branches = 0;
    survey_run(survey, tracer, 0);
    float v = stratified * survey->totals.variance, w = maxf(with_one.variance - survey->totals.variance, 0);
    float c = survey->totals.rays + first_work, d = with_one.rays - survey->totals.rays;
    int best = 1;
    float least = (v + w) * (c + d) / least_gain;
    for (int n = 2; n <= MOST_BRANCHES; n++) {
        float product = (v + w / (float)n) * (c + d * (float)n);
        best = product < least ? n : best;
        least = minf(product, least);
    }
    return best;
}
