#include "integrators/integrator.h"

#include "camera/pass_buffer.h"
#include "integrators/filter/path_filter.h"
#include "integrators/photon/training.h"
#include "integrators/visibility.h"
#include "math/widths.h"

#include <omp.h>

static const uint32_t PHOTON_SEED = 0x70686f74U;

struct Integrator {
    SamplePlan plan;
    TilePlan tile_plan;
    const Scene *scene;
    Photons *photons; // NULL if none are needed
    int branches;
    PassBuffer buffer;
    float spread; // of the rays in the middle of the picture
    bool filters;
    Pixel unit; // the size of what one thread traces at once: whole tiles, the same on any number of threads
    Wave *const *waves;
    __typeof__(path_trace) *trace;
};

// What is learned here is then frozen, so passes stay independent.
static void train(Integrator *integrator, const Film *film, Halt halt, Arena *arena) {
    const Scene *scene = integrator->scene;
    bool tries_photons = scene->settings.photons && scene->settings.max_depth >= 2;
    if ((!tries_photons && !scene->has_media && !lights_are_several(scene->lights)) || halt_is_due(halt)) {
        return;
    }
    Arena *scratch = arena_create(arena);
    Survey *survey = survey_create(scene, film, integrator->waves, scratch);
    survey->halt = halt;
    Tracer tracer = {scene, .branches = 1};
    survey_run(survey, tracer, 0);
    if (lights_are_several(scene->lights) && !halt_is_due(halt)) {
        Scene *trained = arena_copy(arena, scene, sizeof *scene);
        trained->lights = visibility_train(survey, tracer, arena);
        integrator->scene = tracer.scene = trained;
    }
    SurveyTotals plain = survey->totals;
    if (tries_photons && !halt_is_due(halt)) {
        integrator->photons = photons_train(survey, tracer, arena);
    }
    // Photons that pay take the noisiest light from the later vertices.
    integrator->branches =
        integrator->photons || !scene->has_media || halt_is_due(halt) ? 1 : survey_best_branches(survey, tracer, plain);
    arena_destroy(scratch);
}

Integrator *integrator_create(const Scene *scene, const Film *film, Halt halt, Arena *arena) {
    const Settings *settings = &scene->settings;
    Integrator *integrator = ARENA_NEW(arena, Integrator);
    integrator->scene = scene;
    integrator->branches = 1;
    integrator->buffer = pass_buffer_create(scene->camera, film, arena);
    sample_plan_init(&integrator->plan, settings->seed);
    integrator->plan.first_set = settings->is_unstratified ? SAMPLER_SETS : 0;
    tile_plan_init(&integrator->tile_plan);
    Vec2 middle = {0.5f * (float)film->full_width, 0.5f * (float)film->full_height};
    integrator->spread = camera_ray(scene->camera, middle, (Vec2){0}, 0).spread;
    integrator->filters = settings->filter == FILTER_ALL || (settings->filter == FILTER_MEDIA && scene->has_media);
    integrator->unit = integrator->filters ? (Pixel){TILE, TILE} : (Pixel){2 * TILE, 2 * TILE};
    integrator->waves = waves_create(scene, arena);
    for (int i = 0; i < omp_get_max_threads(); i++) {
        integrator->waves[i]->aovs = ARENA_ARRAY(arena, Vec4, (size_t)MOST_PIXELS * aovs_count(&film->aovs));
    }
    integrator->trace = AT_CHOSEN_WIDTH(path_trace);
    train(integrator, film, halt, arena);
    return integrator;
}

static bool is_wanted(PixelRect area, const uint8_t *active, Pixel pixel) {
    int x = pixel.x - area.x0;
    int y = pixel.y - area.y0;
    return x >= 0 && y >= 0 && x < area.width && y < area.height && (!active || active[(size_t)y * area.width + x]);
}

// `corner` is in the whole picture, and may lie outside it.
static int trace_unit(const Integrator *integrator, Tracer *tracer, const Film *film, Pixel corner) {
    Pixel pixels[MOST_PIXELS];
    PixelRect sampled = integrator->scene->settings.sampled;

    int count = 0;
    for (int y = corner.y; y < corner.y + integrator->unit.y; y += TILE) {
        for (int x = corner.x; x < corner.x + integrator->unit.x; x += TILE) {
            for (int i = 0; i < TILE * TILE; i++) {
                Pixel offset = integrator->tile_plan.offsets[i];
                pixels[count] = (Pixel){x + offset.x, y + offset.y};
                count += is_wanted(integrator->buffer.area, film->active, pixels[count]) &&
                         (sampled.width == 0 || is_wanted(sampled, NULL, pixels[count]));
            }
        }
    }
    integrator->trace(tracer, pixels, count);
    if (tracer->log) {
        tracer->dropped += path_filter_apply(&integrator->tile_plan, tracer->log);
        tracer->log->count = 0;
    }
    for (int i = 0; i < count; i++) {
        FilmSample sample = tracer_sample(tracer, i);
        pass_buffer_put(&integrator->buffer, pixels[i].x, pixels[i].y, &sample);
    }
    return count;
}

// The first corner, and the numbers of columns and rows, of the units that reach into the area.
static PixelRect units_over(const Integrator *integrator) {
    PixelRect area = integrator->buffer.area;
    Pixel shift = integrator->tile_plan.shift;
    int margin = integrator->filters ? RAGGED : 0;
    int left = area.x0 - margin - (area.x0 - margin + shift.x + TILE) % TILE;
    int top = area.y0 - margin - (area.y0 - margin + shift.y + TILE) % TILE;
    Pixel unit = integrator->unit;
    return (PixelRect){left, top, (area.x0 + area.width + margin - left + unit.x - 1) / unit.x,
                       (area.y0 + area.height + margin - top + unit.y - 1) / unit.y};
}

bool integrator_pass(Integrator *integrator, uint32_t pass, Halt halt, Film *film, TraceCounts *counts) {
    sample_plan_set_pass(&integrator->plan, pass);
    if (integrator->filters) {
        tile_plan_set_pass(&integrator->tile_plan, integrator->plan.seed, pass, integrator->spread);
    }
    const Settings *settings = &integrator->scene->settings;
    Photons *photons = integrator->photons;
    uint64_t rays = 0;
    if (photons && !photons_shoot(photons, settings->seed ^ PHOTON_SEED, pass, integrator->waves, halt, &rays)) {
        return false;
    }
    PixelRect units = units_over(integrator);
    uint64_t samples = 0;
    uint64_t dropped = 0;
    bool is_whole = true;
#pragma omp parallel reduction(+ : samples, rays, dropped) reduction(&& : is_whole)
    {
        geometry_prepare_thread();
        ScatterLog log;
        log.count = 0;
        log.wants_dry_surfaces = settings->filter == FILTER_ALL;
        Tracer tracer = {.scene = integrator->scene,
                         .plan = &integrator->plan,
                         .wave = integrator->waves[omp_get_thread_num()],
                         .photons = integrator->photons,
                         .log = integrator->filters ? &log : NULL,
                         .max_depth = settings->max_depth,
                         .branches = integrator->branches,
                         .aovs = aovs_count(&film->aovs) > 0 ? &film->aovs : NULL,
                         .wants_features = film->wants_features,
                         .splats = film->splats};
#pragma omp for schedule(dynamic)
        for (int i = 0; i < units.width * units.height; i++) {
            is_whole = is_whole && !halt_is_due(halt);
            Pixel corner = {units.x0 + i % units.width * integrator->unit.x,
                            units.y0 + i / units.width * integrator->unit.y};
            samples += is_whole ? trace_unit(integrator, &tracer, film, corner) : 0;
        }
        rays += tracer.rays;
        dropped += tracer.dropped;
    }
    if (is_whole) {
        pass_buffer_add(&integrator->buffer, film);
        counts->samples += samples;
        counts->rays += rays;
        counts->photons += photons ? (uint64_t)photons->shot : 0;
        counts->dropped += dropped;
    }
    return is_whole;
}
