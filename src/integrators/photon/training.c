// Rounds of trial photons meet the survey's paths. Each merge shows how much variance comes from the place where its
// photon began. That falls as 1 over the photons' density there, so the product of a pass's variance and its cost is
// least if the density goes as the root of (density times variance). One rule thus gives both the guide and the count
// (after Grittmann et al. 2022). The first rounds' kernels are very wide, so that a near miss shows the way.
#include "integrators/photon/training.h"

#include "integrators/photon/seeds.h"
#include "scene/media.h"

#include <stdlib.h>

enum { TRIAL_PHOTONS = 1 << 15, FEWEST_PHOTONS = PHOTON_CHUNK, MOST_PHOTONS = 1 << 20 };
enum { FINE_ROUNDS = 3, FIRST_VERDICT = 2 };
static const uint32_t TRIAL_SEED = 0x74726961U;
static const float WIDEST_BLUR = 0.25f;
// In distances from the camera to what it sees. From beyond the second, floats would blur the photons.
static const float NEAR = 16, REACH = 1024;
static const float LONGEST_ODDS = 1e4f; // about those against hitting the sun
static const float SPACINGS = 3;        // a trial photon speaks for the places up to half so many neighbours away
static const float NARROWEST_FRACTION = 0.03f, MOST_CUT_SHORT = 0.05f;

// In rays of a camera path, with their shading.
static const float PHOTON_RAY_COST = 0.7f, STORED_COST = 0.6f, BEAM_STEP_COST = 0.1f;
static const float MERGING_COST = 1.25f; // multiplies a camera path's

// On photons, over that on camera paths. More could gain a quarter at most, and fewer passes leave wider kernels.
static const float MOST_EFFORT = 3;

typedef struct Training {
    Photons photons;
    Survey *survey;
    Tracer tracer;
    GuideMarks seeds, learned;
    float pixels;
    float plain_cost;            // of a camera path, where there are no photons
    float on_surfaces, in_media; // photons stored by one path
    Arena *arena;
} Training;

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

// Of one number of the first non-delta vertices, which lies `offset` bytes into each. 0 if there are none.
static float quantile(const Survey *survey, size_t offset, float fraction) {
    float values[SURVEY_BATCHES * BATCH_PATHS / 8];
    size_t count = 0;
    for (int step = 8; step > 0 && count < COUNT_OF(values) / 16; step /= 8) {
        for (const TrainingLog *log = survey->logs; log < survey->logs + SURVEY_BATCHES; log++) {
            for (int i = 0; i < log->vertex_count && count < COUNT_OF(values); i += step) {
                memcpy(&values[count], (const char *)&log->vertices[i] + offset, sizeof *values);
                count += log->vertices[i].is_non_delta && log->vertices[i].non_delta_count == 0;
            }
        }
    }
    qsort(values, count, sizeof *values, compare_floats);
    return count > 0 ? values[(size_t)(fraction * (float)count)] : 0;
}

// Twice as wide as all that the survey met.
static Bounds region_about(const Survey *survey, Vec3 focus, float distance) {
    Bounds bounds = {focus - NEAR * distance, focus + NEAR * distance};
    for (const TrainingLog *log = survey->logs; log < survey->logs + SURVEY_BATCHES; log++) {
        for (int i = 0; i < log->vertex_count; i++) {
            bounds = bounds_with(bounds, 2 * log->vertices[i].position - focus);
        }
    }
    return (Bounds){vec3_max(bounds.low, focus - REACH * distance), vec3_min(bounds.high, focus + REACH * distance)};
}

static Bounds reach_about(const Scene *scene, Bounds region, Vec3 focus, float distance) {
    Bounds most = {focus - REACH * distance, focus + REACH * distance};
    if (scene->aggregate.field_geometry) {
        return most;
    }
    Bounds bounds = scene->has_media ? bounds_union(scene->aggregate.bounds, region) : scene->aggregate.bounds;
    float margin = 0.01f * bounds_radius(bounds) + 0.1f * distance;
    return (Bounds){vec3_max(bounds.low - margin, most.low), vec3_min(bounds.high + margin, most.high)};
}

// Sets what follows from the camera's paths alone. False if they never merge.
static bool look_about(Training *training, Arena *arena) {
    const Survey *survey = training->survey;
    Photons *photons = &training->photons;
    const Scene *scene = photons->scene;
    float distance = quantile(survey, offsetof(LoggedVertex, travelled), 0.5f);
    if (!(distance > 0)) {
        return false;
    }
    Vec3 focus;
    for (int axis = 0; axis < 3; axis++) {
        focus[axis] = quantile(survey, offsetof(LoggedVertex, position) + axis * sizeof(float), 0.5f);
    }
    focus[3] = 0;
    photons->typical_distance = distance;
    photons->narrowest = quantile(survey, offsetof(LoggedVertex, width), NARROWEST_FRACTION);
    photons->typical_width = quantile(survey, offsetof(LoggedVertex, width), 0.5f);
    photons->region = region_about(survey, focus, distance);
    photons->charts = charts_create(scene->lights, focus, reach_about(scene, photons->region, focus, distance), arena);
    photons->region_beyond = scene_camera_ambient(scene);
    for (int i = 0; i < SURVEY_BATCHES; i++) {
        photons->region_beyond = survey->logs[i].leaves_in_vacuum ? 0 : photons->region_beyond;
    }
    // The survey's kernels then cover the picture.
    photons->blur = photons->typical_width / distance * sqrtf(maxf(training->pixels / SURVEY_PATHS, 1)) * 2;
    training->seeds =
        seeds_find(scene, photons->charts, focus, scene->settings.guides_photons ? survey : NULL, training->arena);
    return charts_count(photons->charts) > 0;
}

// Of one pixel in one pass, relative to its brightness.
typedef struct Findings {
    float path_variance, photon_variance;
    float saved; // the variance that camera paths would have in the photons' place
    float photon_cost, path_cost;
} Findings;

// A merge's `light` is a sample of what such photons bring, and `alone` is the size of the steps in which they bring
// it.
static Findings learn_from_merges(Training *training) {
    const Photons *photons = &training->photons;
    float *by_photon = ARENA_ARRAY(training->arena, float, photons->shot);
    double variance = 0, saved = 0;
    for (int batch = 0; batch < SURVEY_BATCHES; batch++) {
        const TrainingLog *log = &training->survey->logs[batch];
        for (const LoggedMerge *merge = log->merges; merge < log->merges + log->merge_count; merge++) {
            float brightness = survey_brightness(training->survey, batch, merge->sample);
            float light = merge->light / brightness / SURVEY_PATHS;
            float own = light * (merge->alone / brightness) * (float)photons->shot / photons->count;
            if (own > 0 && own < INFINITY) {
                by_photon[merge->photon] += own;
                variance += own;
                saved += own * sqrtf(minf(merge->odds, square(LONGEST_ODDS)));
            }
        }
    }
    for (int i = 0; i < photons->shot; i++) {
        if (by_photon[i] > 0) {
            GuideMark mark = photons->starts[i];
            mark.side = SPACINGS / sqrtf(mark.weight * (float)photons->shot);
            mark.weight *= photons->count * by_photon[i];
            ARRAY_PUSH(training->arena, &training->learned, mark);
        }
    }
    return (Findings){training->survey->totals.variance, (float)variance, (float)saved};
}

static Findings run_round(Training *training, uint32_t round) {
    Photons *photons = &training->photons;
    Survey *survey = training->survey;
    uint64_t rays = 0;
    bool is_whole = photons_shoot(photons, photons->scene->settings.seed ^ TRIAL_SEED ^ hash_u32(round), 0,
                                  survey->waves, (Halt){0}, &rays);
    assert(is_whole);
    (void)is_whole;
    survey_run(survey, training->tracer, round + 1);
    Findings findings = learn_from_merges(training);
    training->on_surfaces = (float)photons->surfaces.count / (float)photons->shot;
    training->in_media = (float)photons->media.count / (float)photons->shot;
    findings.photon_cost = PHOTON_RAY_COST * (1 + (float)rays / (float)photons->shot) +
                           STORED_COST * (training->on_surfaces + training->in_media);
    findings.path_cost = MERGING_COST * training->plain_cost + BEAM_STEP_COST * survey->totals.beam_steps;
    return findings;
}

// With n photons, a pass has the variance v + s / n and the cost t + c n, and their product is least at
// n = root(s t / (v c)).
static float best_count(const Training *training, const Findings *findings, float root_of_s) {
    float variance = findings->path_variance + 1e-4f;
    float count = root_of_s * sqrtf(training->pixels * findings->path_cost / (variance * findings->photon_cost));
    count = minf(count, MOST_EFFORT * training->pixels * findings->path_cost / findings->photon_cost);
    return clampf(count, FEWEST_PHOTONS, MOST_PHOTONS);
}

static bool photons_pay(const Training *training, const Findings *findings, float count) {
    float variance = findings->path_variance + findings->photon_variance;
    float cost = findings->path_cost + findings->photon_cost * count / training->pixels;
    return (variance + findings->saved) * training->plain_cost > variance * cost;
}

static void fade(GuideMarks marks, float factor) {
    for (size_t i = 0; i < marks.count; i++) {
        marks.items[i].weight *= factor;
    }
}

// False if photons do not pay.
static bool train(Training *training, bool are_needed) {
    Photons *photons = &training->photons;
    const Settings *settings = &photons->scene->settings;
    float finest = photons->blur;
    int coarse_rounds = MAX((int)ceilf(0.5f * log2f(WIDEST_BLUR / finest)), 1);
    for (int round = 0; round < coarse_rounds + FINE_ROUNDS; round++) {
        photons->blur = finest * powf(WIDEST_BLUR / finest, maxf(1 - (float)round / (float)coarse_rounds, 0));
        photons->blur = maxf(photons->blur, finest);
        int fine_before = MAX(round - coarse_rounds, 0);
        fade(training->learned, fine_before > 0 ? 1 : 0.05f); // what wider kernels found counts for less and less
        if (halt_is_due(training->survey->halt)) {
            return false;
        }
        Findings findings = run_round(training, (uint32_t)round);
        float root_of_s = sqrtf(findings.photon_variance * photons->count);
        if (settings->guides_photons) {
            photons->guide =
                guide_create(charts_count(photons->charts), training->learned, training->seeds, training->arena);
            root_of_s = photons->guide.integral / sqrtf((float)fine_before + 1);
        }
        bool pays = photons_pay(training, &findings, round < coarse_rounds + FINE_ROUNDS - 1 ? 0 : photons->count);
        if (!are_needed && !pays && round + 1 >= FIRST_VERDICT) {
            return false;
        }
        photons->count = settings->photon_count > 0 ? photons->count : best_count(training, &findings, root_of_s);
    }
    return true;
}

static Guide guide_copy(Guide guide, Arena *arena) {
    size_t node_count = (size_t)guide.node_count, leaf_count = (size_t)guide.leaf_count + 1;
    guide.nodes = arena_copy(arena, guide.nodes, node_count * sizeof *guide.nodes);
    guide.leaves = arena_copy(arena, guide.leaves, leaf_count * sizeof *guide.leaves);
    return guide;
}

Photons *photons_train(Survey *survey, Tracer tracer, Arena *arena) {
    const Scene *scene = tracer.scene;
    const Settings *settings = &scene->settings;
    float pixels = (float)survey->film->width * (float)survey->film->height;
    Training training = {
        {scene, .count = settings->photon_count > 0 ? (float)settings->photon_count : maxf(pixels, FEWEST_PHOTONS)},
        survey,
        tracer,
        .pixels = pixels,
        .plain_cost = survey->totals.rays + 1,
        .arena = arena_create(arena)};
    training.tracer.photons = &training.photons;
    Photons *photons = NULL;
    if (look_about(&training, arena)) {
        Photons *trial = &training.photons;
        trial->guide = guide_create(charts_count(trial->charts), training.learned, training.seeds, training.arena);
        photons_make_room(trial, TRIAL_PHOTONS, 2, 2, training.arena);
        trial->starts = ARENA_ARRAY(training.arena, GuideMark, trial->shot);
        // No trial may happen on the one mirror that lights a corner, and nothing else can find that light.
        bool are_needed =
            settings->photon_count > 0 || (charts_have_unhittable(trial->charts) && seeds_have_specular(scene, survey));
        // In a cloud the trials see too little of each path, and photons would cost it the similar medium.
        bool is_cloud = settings->max_depth == UNLIMITED_DEPTH && survey->totals.cut_short > MOST_CUT_SHORT;
        photons =
            (are_needed || !is_cloud) && train(&training, are_needed) ? arena_copy(arena, trial, sizeof *trial) : NULL;
    }
    if (photons) {
        photons->guide = guide_copy(photons->guide, arena);
        photons->blur = 0;
        photons->starts = NULL;
        photons_make_room(photons, (int)photons->count, training.on_surfaces, training.in_media, arena);
        photons->count = (float)photons->shot;
    }
    arena_destroy(training.arena);
    return photons;
}
