#include "integrators/integrator.h"

#include "camera/pass_buffer.h"
#include "integrators/filter/path_filter.h"
#include "integrators/photon/caustics.h"
#include "math/widths.h"

#include <omp.h>

struct Integrator {
    SamplePlan plan;
    TilePlan tile_plan;
    const Scene *scene;
    Caustics *caustics; // NULL if no photons are needed
    Hints hints;
    PassBuffer buffer;
    float spread; // of the rays in the middle of the picture
    bool filters;
    Pixel unit; // the size of what one thread traces at once: whole tiles, the same on any number of threads
    Wave *const *waves;
    __typeof__(path_trace) *trace;
};

Integrator *integrator_create(const Scene *scene, const Film *film, Arena *arena) {
    const Settings *settings = &scene->settings;
    Integrator *integrator = ARENA_NEW(arena, Integrator);
    integrator->scene = scene;
    integrator->hints = NO_HINTS;
    integrator->buffer = pass_buffer_create(scene->camera, film, arena);
    sample_plan_init(&integrator->plan, settings->seed);
    tile_plan_init(&integrator->tile_plan);
    Vec2 middle = {0.5f * (float)film->full_width, 0.5f * (float)film->full_height};
    integrator->spread = camera_ray(scene->camera, middle, (Vec2){0}, 0).spread;
    integrator->filters = settings->filter == FILTER_ALL || (settings->filter == FILTER_MEDIA && scene->has_media);
    integrator->unit = integrator->filters ? (Pixel){TILE, TILE} : (Pixel){2 * TILE, 2 * TILE};
    integrator->waves = waves_create(scene, arena);
    integrator->trace = AT_CHOSEN_WIDTH(path_trace);
    if (settings->photons) {
        integrator->caustics = caustics_create(scene, film, arena, &integrator->hints);
    }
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

    int count = 0;
    for (int y = corner.y; y < corner.y + integrator->unit.y; y += TILE) {
        for (int x = corner.x; x < corner.x + integrator->unit.x; x += TILE) {
            for (int i = 0; i < TILE * TILE; i++) {
                Pixel offset = integrator->tile_plan.offsets[i];
                pixels[count] = (Pixel){x + offset.x, y + offset.y};
                count += is_wanted(integrator->buffer.area, film->active, pixels[count]);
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
    TraceCounts shot = {0};
    const PhotonMaps *photons = integrator->caustics ? caustics_shoot(integrator->caustics, pass, halt, &shot) : NULL;
    bool is_whole = photons || !integrator->caustics;
    if (!is_whole) {
        return false;
    }
    PixelRect units = units_over(integrator);
    uint64_t samples = 0;
    uint64_t rays = 0;
    uint64_t dropped = 0;
    const Settings *settings = &integrator->scene->settings;
#pragma omp parallel reduction(+ : samples, rays, dropped) reduction(&& : is_whole)
    {
        geometry_prepare_thread();
        ScatterLog log;
        log.count = 0;
        log.wants_dry_surfaces = settings->filter == FILTER_ALL;
        PhotonGather gather = photon_gather_create(photons);
        Tracer tracer = {.scene = integrator->scene,
                         .plan = &integrator->plan,
                         .wave = integrator->waves[omp_get_thread_num()],
                         .caustics = photons ? &gather.estimator : NULL,
                         .log = integrator->filters ? &log : NULL,
                         .max_depth = settings->max_depth,
                         .hints = integrator->hints,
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
        counts->rays += rays + shot.rays;
        counts->photons += shot.photons;
        counts->dropped += dropped;
    }
    return is_whole;
}
