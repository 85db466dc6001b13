#include "integrators/integrator.h"

#include "integrators/caustics.h"
#include "integrators/tracer.h"

enum { TILE_WIDTH = 16, TILE_HEIGHT = 8 };

struct Integrator {
    SamplePlan plan;
    const Scene *scene;
    Caustics *caustics; // NULL if no photons are needed
};

Integrator *integrator_create(const Scene *scene, const Film *film, Arena *arena) {
    Integrator *integrator = ARENA_NEW(arena, Integrator);
    integrator->scene = scene;
    sample_plan_init(&integrator->plan, scene->settings.seed);
    integrator->caustics = scene->settings.photons ? caustics_create(scene, film, arena) : NULL;
    return integrator;
}

static uint64_t trace_tile(Tracer *tracer, const SamplePlan *plan, Film *film, int left, int top) {
    uint64_t samples = 0;
    for (int y = top; y < MIN(top + TILE_HEIGHT, film->height); y++) {
        for (int x = left; x < MIN(left + TILE_WIDTH, film->width); x++) {
            if (!film->active || film->active[(size_t)y * film->width + x]) {
                path_trace_pixel(tracer, plan, film->x0 + x, film->y0 + y);
                film_add(film, x, y, &tracer->sample);
                samples++;
            }
        }
    }
    return samples;
}

void integrator_pass(Integrator *integrator, uint32_t pass, Film *film, TraceCounts *counts) {
    sample_plan_set_pass(&integrator->plan, pass);
    const PhotonMaps *photons = integrator->caustics ? caustics_shoot(integrator->caustics, pass, counts) : NULL;
    int columns = (film->width + TILE_WIDTH - 1) / TILE_WIDTH;
    int tiles = columns * ((film->height + TILE_HEIGHT - 1) / TILE_HEIGHT);
    uint64_t samples = 0;
    uint64_t rays = 0;
#pragma omp parallel reduction(+ : samples, rays)
    {
        geometry_prepare_thread();
        Tracer tracer = {.scene = integrator->scene, .photons = photons, .wants_features = film->wants_features};
#pragma omp for schedule(dynamic) nowait
        for (int tile = 0; tile < tiles; tile++) {
            samples +=
                trace_tile(&tracer, &integrator->plan, film, tile % columns * TILE_WIDTH, tile / columns * TILE_HEIGHT);
        }
        rays += tracer.rays;
    }
    counts->samples += samples;
    counts->rays += rays;
}
