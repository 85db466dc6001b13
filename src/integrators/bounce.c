// Chooses a path's way on from a vertex.
#include "integrators/pilot.h"
#include "integrators/tracer.h"
#include "lights/sea.h"

static const float ROUGH_SPREAD = 0.007f; // a rough bounce widens the ray's cone by this, over the root of its density

static ALWAYS_INLINE void note_rough_bounce(Path *path, const Receiver *from, float pdf) {
    path->rough_count++;
    path->from = *from;
    path->scatter_pdf = pdf;
    path->specular_count = 0;
    path->left_sea = false;
    path->blur_spread = maxf(1 / sqrtf(maxf(pdf, 0.1f)), path->blur_spread);
    path->spread = maxf(ROUGH_SPREAD * path->blur_spread, path->spread);
}

static void note_specular_bounce(Tracer *tracer, Path *path, const Surface *surface, const BsdfSample *sample) {
    if (tracer->pilot && path->rough_count > 0) {
        pilot_note_caster(tracer->pilot, path, surface->position);
    }
    const SeaLight *sea = tracer->scene->sea;
    bool on_sea = sea && surface->part == sea->part;
    path->from =
        (Receiver){path->ray.origin, .time = surface->time, .sheltered = sea && sea_covers(sea, path->ray.origin)};
    path->left_sea = on_sea && (sample->lobes & LOBE_TRANSMIT) && !path->from.sheltered;
    path->specular_count++;
}

// Russian roulette. The first bounce is always followed. Outside media a step is cheap, and sparing paths until they
// are half as strong gives about a quarter less noise in the same time.
static ALWAYS_INLINE bool survives(Path *path, float u) {
    float strength = vec3_largest(vec3_abs(path->throughput)) * path->roulette_scale * (path->medium ? 1.0f : 2.0f);
    float chance = path->depth > 1 ? minf(strength, 1) : 1;
    path->throughput *= 1 / chance;
    return u < chance;
}

static bool bounce_in_medium(const Vertex *vertex, Vec4 u) {
    Path *path = vertex->path;
    Vec3 direction =
        phase_sample(&path->medium->phase, u[2] < vertex->sun_share ? vertex->sunward : vertex->arrival, u[0], u[1]);
    BsdfValue scatter = vertex_eval(vertex, direction);
    float weight = scatter.value[0] / scatter.pdf;
    path->throughput *= weight;
    path->roulette_scale /= maxf(weight, 0.05f); // a sunward path is faint, but will find much light
    path->ray = (Ray){vertex->receiver.position, direction, INFINITY, path->ray.time};
    note_rough_bounce(path, &vertex->receiver, scatter.pdf);
    return survives(path, u[3]);
}

bool vertex_bounce(Tracer *tracer, Vertex *vertex) {
    Path *path = vertex->path;
    const Surface *surface = &vertex->surface;
    const Duty *duty = &vertex->duty;
    if (!vertex->on_surface) {
        path->light = duty->light ? duty->light : path->light;
        return !duty->borrows && bounce_in_medium(vertex, duty->light ? duty->numbers : path_numbers(path));
    }
    for (;;) { // twice if the path goes beneath the surface
        Vec4 u = duty->light ? duty->numbers : path_numbers(path);
        BsdfSample sample;
        if (!bsdf_sample(&vertex->bsdf, u, TRANSPORT_CAMERA, &sample) ||
            surface_is_crossed(surface, sample.direction) != ((sample.lobes & LOBE_TRANSMIT) != 0)) {
            return false;
        }
        path->throughput *= sample.weight;
        path->ray = surface_ray(surface, sample.direction);
        if (sample.lobes & LOBE_SUBSURFACE) {
            if (!subsurface_walk(tracer, path, vertex->bsdf.interior, &vertex->surface)) {
                return false;
            }
            vertex_set_exit(tracer->scene, vertex);
            vertices_light(tracer, &vertex, 1);
            continue;
        }
        path->roulette_scale *= square(sample.eta);
        path->medium = scene_medium_beyond(surface, sample.direction, path->medium);
        if (sample.lobes & LOBE_SPECULAR) {
            note_specular_bounce(tracer, path, surface, &sample);
        } else {
            note_rough_bounce(path, &vertex->receiver, sample.pdf);
            if ((duty->borrows || duty->light) && vertex_is_broad(vertex, sample.pdf)) {
                path->light = duty->light;
                return !duty->borrows && survives(path, u[3]);
            }
        }
        return survives(path, u[3]);
    }
}

bool vertex_forks(const Vertex *vertex) {
    const Part *part = vertex->surface.part;
    return vertex->on_surface && vertex->bsdf.lobes == (LOBE_SPECULAR | LOBE_TRANSMIT) &&
           (part->inside != part->outside || part->kind == PART_HEIGHT_FIELD);
}

static bool follow_lobe(Tracer *tracer, Path *path, const Surface *surface, const BsdfSample *lobe) {
    path->throughput *= lobe->weight / square(lobe->eta);
    path->ray = surface_ray(surface, lobe->direction);
    path->roulette_scale *= square(lobe->eta);
    path->medium = scene_medium_beyond(surface, lobe->direction, path->medium);
    note_specular_bounce(tracer, path, surface, lobe);
    return surface_is_crossed(surface, lobe->direction) == ((lobe->lobes & LOBE_TRANSMIT) != 0);
}

bool vertex_fork(Tracer *tracer, const Vertex *vertex, Path *branch, bool *branch_goes_on) {
    Path *path = vertex->path;
    BsdfSample lobes[2];
    int count = bsdf_specular(&vertex->bsdf, lobes);
    *branch = *path;
    branch->sampler.rng = rng_seeded(rng_bits(&path->sampler.rng), 3);
    branch->notes_features = false;
    *branch_goes_on = count == 2 && follow_lobe(tracer, branch, &vertex->surface, &lobes[0]);
    return count > 0 && follow_lobe(tracer, path, &vertex->surface, &lobes[count - 1]);
}
