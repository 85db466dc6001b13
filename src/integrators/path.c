// The volumetric path tracer: follows a camera ray from vertex to vertex.
#include "integrators/photon_gather.h"
#include "integrators/tracer.h"
#include "lights/sea.h"
#include "math/warp.h"

static const float ROUGH_SPREAD = 0.007f;  // a rough bounce widens the ray's cone by this, over the root of its density
static const float ROUGH_TEXTURE_BLUR = 6; // textures seen after a rough bounce are filtered this much wider
static const float SUNWARD_SHARE = 0.35f;
static const float FAINT_BRANCH = 0.05f;
enum { MOST_BOUNDARIES = 1024 };

static void follow(Tracer *tracer, Path *path);

static void advance(Path *path, float distance) {
    path->width += path->spread * distance;
    path->travelled += distance;
}

static Receiver receiver_at(const Scene *scene, Vec3 position, Vec3 normal, float time) {
    return (Receiver){position, normal, time, .sheltered = scene->sea && sea_covers(scene->sea, position)};
}

// Counts a rough vertex and adds the light that reaches it. Caustics are left out where the ray's own estimators have
// them.
static void light_vertex(Tracer *tracer, Path *path, const Vertex *vertex, bool with_caustics) {
    path->rough_count++;
    Vec4 u = path_numbers(tracer, path);
    int count = path->rough_count == 1 ? tracer->scene->settings.light_samples : 1;
    Vec3 direct = count > 1 ? direct_light_split(tracer, vertex, u, count) : direct_light(tracer, vertex, u);
    tracer_add(tracer, path, LAYER_DIRECT, direct);
    if (!with_caustics || path->depth >= tracer->scene->settings.max_depth) {
        return;
    }
    if (vertex->receiver.sheltered) {
        tracer_add(tracer, path, LAYER_CAUSTIC, sea_light_at_vertex(tracer, vertex, u));
    }
    if (tracer->photons || tracer->pilot) {
        tracer_add(tracer, path, LAYER_CAUSTIC, photon_gather_at_vertex(tracer, path, vertex));
    }
}

static void note_rough_bounce(Path *path, const Receiver *from, float pdf) {
    path->from = *from;
    path->scatter_pdf = pdf;
    path->specular_count = 0;
    path->left_sea = false;
    path->spread = maxf(ROUGH_SPREAD / sqrtf(maxf(pdf, 0.1f)), path->spread);
}

// Russian roulette. The first bounce is always followed.
static bool survives(Path *path, float u) {
    float chance = vec3_largest(vec3_abs(path->throughput)) * path->roulette_scale;
    if (chance >= 1 || path->depth <= 1) {
        return chance > 0;
    }
    path->throughput *= 1 / chance;
    return u < chance;
}

// Under the sea, a direction near the sun's finds far more light at the next vertex than any other, so some are drawn
// about it (Buras and Mayer 2011).
static bool scatter_in_medium(Tracer *tracer, Path *path, float distance, bool with_caustics) {
    const Scene *scene = tracer->scene;
    if (path->depth++ >= scene->settings.max_depth) {
        return false;
    }
    advance(path, distance);
    path->layer = path->rough_count == 0 ? LAYER_INSCATTER : path->layer;
    Vertex vertex = {
        .receiver = receiver_at(scene, ray_at(&path->ray, distance), vec3_splat(0), path->ray.time),
        .medium = path->medium,
        .arrival = path->ray.direction,
    };
    if (vertex.receiver.sheltered && path->medium->phase.g > 0.5f) {
        vertex.sun_share = SUNWARD_SHARE;
        vertex.sunward = scene->sea->brightest;
    }
    light_vertex(tracer, path, &vertex, with_caustics);

    Vec4 u = path_numbers(tracer, path);
    Vec3 direction =
        phase_sample(&path->medium->phase, u[2] < vertex.sun_share ? vertex.sunward : vertex.arrival, u[0], u[1]);
    BsdfValue scatter = vertex_eval(&vertex, direction);
    float weight = scatter.value[0] / scatter.pdf;
    path->throughput *= weight;
    path->roulette_scale /= maxf(weight, 0.05f); // a sunward path is faint, but will find much light
    path->ray = (Ray){vertex.receiver.position, direction, INFINITY, path->ray.time};
    note_rough_bounce(path, &vertex.receiver, scatter.pdf);
    return survives(path, u[3]);
}

// The camera sees this ray directly, so choosing between the medium and what lies behind it would show as noise.
// Both are followed: the medium by a branch, and the rest by the path itself.
static void split_in_medium(Tracer *tracer, Path *path) {
    const Scene *scene = tracer->scene;
    const Medium *medium = path->medium;
    Rng *rng = &tracer->sampler.rng;
    Vec4 u = path_numbers(tracer, path);
    Vec3 *inscatter = &tracer->sample.light[LAYER_INSCATTER];
    if (path->depth + 1 < scene->settings.max_depth && !vec3_is_zero(medium->sigma_s)) {
        if (scene->sea && sea_covers(scene->sea, ray_at(&path->ray, minf(0.5f * path->ray.length, 1)))) {
            *inscatter += path->throughput * sea_light_along_ray(tracer, &path->ray, medium, u[1], u[2]);
        }
        if (tracer->photons || tracer->pilot) {
            *inscatter += path->throughput * photon_gather_along_ray(tracer, path);
        }
    }
    Flight flight = medium_fly_to_scatter(medium, &path->ray, path->throughput, u[0], rng);
    *inscatter += path->throughput * flight.emitted;
    Vec3 throughput = path->throughput * flight.weight;
    float strength = vec3_largest(vec3_abs(throughput)) * path->roulette_scale;
    if (flight.scattered && u[3] * FAINT_BRANCH < strength) {
        Path branch = *path;
        branch.throughput = throughput * maxf(FAINT_BRANCH / strength, 1);
        branch.roulette_scale /= clampf(strength, FAINT_BRANCH, 1);
        if (scatter_in_medium(tracer, &branch, flight.distance, false)) {
            follow(tracer, &branch);
        }
    }
    path->throughput *= medium_transmittance(medium, &path->ray, rng);
}

static void note_features(Tracer *tracer, const Path *path, const Surface *surface, const Bsdf *bsdf) {
    tracer->sample.albedo = bsdf_albedo(bsdf);
    tracer->sample.normal = vec3_facing(bsdf->frame.z, surface->view);
    tracer->sample.depth = path->travelled;
}

static void note_specular_bounce(const Scene *scene, Path *path, const Surface *surface, const BsdfSample *sample) {
    const SeaLight *sea = scene->sea;
    bool on_sea = sea && surface->part == sea->part;
    path->from =
        (Receiver){path->ray.origin, .time = surface->time, .sheltered = sea && sea_covers(sea, path->ray.origin)};
    path->left_sea = on_sea && (sample->lobes & LOBE_TRANSMIT) && !path->from.sheltered;
    path->specular_count++;
}

// Lights the surface and chooses the way on. False if there is none.
static ALWAYS_INLINE bool bounce(Tracer *tracer, Path *path, const Surface *surface, const Bsdf *bsdf,
                                 BsdfSample *sample, float *u_roulette) {
    Vertex vertex = {.surface = surface, .bsdf = bsdf, .medium = path->medium, .arrival = -surface->view};
    if (bsdf->lobes & LOBE_ROUGH) {
        Vec3 lit_side = bsdf->lobes & LOBE_TRANSMIT ? vec3_splat(0) : vec3_facing(bsdf->frame.z, surface->view);
        vertex.receiver = receiver_at(tracer->scene, surface->position, lit_side, surface->time);
        light_vertex(tracer, path, &vertex, true);
        path->rough_count--; // it counts only if the path goes on by a rough lobe
    }
    Vec4 u = path_numbers(tracer, path);
    *u_roulette = u[3];
    if (!bsdf_sample(bsdf, u, TRANSPORT_CAMERA, sample)) {
        return false;
    }
    bool crosses =
        vec3_dot(sample->direction, surface->geom_normal) * vec3_dot(surface->view, surface->geom_normal) < 0;
    if (crosses != ((sample->lobes & LOBE_TRANSMIT) != 0)) {
        return false;
    }
    path->throughput *= sample->weight;
    path->ray = surface_ray(surface, sample->direction);
    if (sample->lobes & LOBE_SUBSURFACE) {
        return true;
    }
    path->roulette_scale *= square(sample->eta);
    path->medium = scene_medium_beyond(surface, sample->direction, path->medium);
    if (sample->lobes & LOBE_SPECULAR) {
        note_specular_bounce(tracer->scene, path, surface, sample);
    } else {
        path->rough_count++;
        note_rough_bounce(path, &vertex.receiver, sample->pdf);
    }
    return true;
}

// Light comes out again as from a white diffuse surface.
static bool bounce_beneath(Tracer *tracer, Path *path, Surface *surface, const Interior *interior, Vec3 inward,
                           float *u_roulette) {
    if (!subsurface_walk(tracer, interior, inward, surface, &path->throughput)) {
        return false;
    }
    surface->view = vec3_facing(surface->normal, vec3_facing(surface->geom_normal, -surface->view));
    Bsdf exit;
    BsdfSample sample;
    bsdf_lambertian(surface->view, vec3_splat(1), &exit);
    return bounce(tracer, path, surface, &exit, &sample, u_roulette);
}

static bool scatter_at_surface(Tracer *tracer, Path *path, Surface *surface) {
    Bsdf bsdf;
    material_bsdf(surface->part->material, surface, rng_float(&tracer->sampler.rng), &bsdf);
    if (tracer->wants_features && path->rough_count == 0 && tracer->sample.depth == 0 &&
        (bsdf.lobes & ~LOBE_TRANSMIT) != LOBE_SPECULAR) {
        note_features(tracer, path, surface, &bsdf);
    }
    BsdfSample sample;
    float u_roulette;
    if (path->depth++ >= tracer->scene->settings.max_depth || !bsdf.lobes ||
        !bounce(tracer, path, surface, &bsdf, &sample, &u_roulette)) {
        return false;
    }
    if ((sample.lobes & LOBE_SUBSURFACE) &&
        !bounce_beneath(tracer, path, surface, bsdf.interior, sample.direction, &u_roulette)) {
        return false;
    }
    return survives(path, u_roulette);
}

typedef enum Crossing { CROSSING_ENDED, CROSSING_SCATTERED, CROSSING_ARRIVED } Crossing;

static Crossing cross_medium(Tracer *tracer, Path *path) {
    if (path->rough_count == 0) {
        split_in_medium(tracer, path);
    } else {
        Flight flight =
            medium_fly(path->medium, &path->ray, path->throughput, path_numbers(tracer, path)[0], &tracer->sampler.rng);
        tracer_add(tracer, path, LAYER_DIRECT, flight.emitted);
        path->throughput *= flight.weight;
        if (flight.scattered) {
            return scatter_in_medium(tracer, path, flight.distance, true) ? CROSSING_SCATTERED : CROSSING_ENDED;
        }
    }
    return vec3_is_zero(path->throughput) ? CROSSING_ENDED : CROSSING_ARRIVED;
}

// Recurses once at most: only a path with no rough vertex branches, and a branch begins with one.
static void follow(Tracer *tracer, Path *path) {
    const Geometry *geometry = &tracer->scene->geometry;
    for (int boundaries = 0; boundaries < MOST_BOUNDARIES;) {
        Hit hit;
        tracer->rays++;
        bool found = geometry_intersect(geometry, &path->ray, &hit);
        path->ray.length = found ? hit.distance : INFINITY;
        Crossing crossing = path->medium ? cross_medium(tracer, path) : CROSSING_ARRIVED;
        if (crossing == CROSSING_SCATTERED) {
            continue;
        }
        if (crossing == CROSSING_ENDED) {
            return;
        }
        if (!found) {
            emission_at_infinity(tracer, path);
            return;
        }
        advance(path, hit.distance);
        Surface surface;
        geometry_surface(geometry, &hit, path->ray.direction, path->ray.time, &surface);
        surface.footprint = path->width * (path->rough_count > 0 ? ROUGH_TEXTURE_BLUR : 0.5f);
        if (surface.part->emitter) {
            emission_at_surface(tracer, path, &surface);
        }
        if (surface.part->material->is_interface) {
            path->medium = scene_medium_beyond(&surface, path->ray.direction, path->medium);
            path->ray = surface_ray(&surface, path->ray.direction);
            boundaries++;
        } else if (!scatter_at_surface(tracer, path, &surface)) {
            return;
        }
    }
}

void path_trace_pixel(Tracer *tracer, const SamplePlan *plan, int x, int y) {
    const Scene *scene = tracer->scene;
    tracer->sampler = sampler_start(plan, x, y);
    Vec4 u = sampler_set(&tracer->sampler, 0);
    FilterSample filter = camera_sample_filter(scene->camera, u[0], u[1]);
    Vec2 raster = {(float)x + 0.5f + filter.offset.x, (float)y + 0.5f + filter.offset.y};
    CameraRay start = camera_ray(scene->camera, raster, warp_disk(u[2], u[3]), rng_float(&tracer->sampler.rng));
    start.ray.time = minf(start.ray.time, scene->geometry.shutter_close);
    Path path = {
        .ray = start.ray,
        .throughput = vec3_splat(1),
        .medium = scene->settings.view.medium,
        .width = start.width,
        .spread = start.spread,
        .roulette_scale = 1,
        .layer = LAYER_INDIRECT,
        .next_set = 1,
    };
    FilmSample *sample = &tracer->sample;
    *sample = (FilmSample){.weight = filter.weight};
    follow(tracer, &path);
    // One sample that overflowed would spoil its pixel for good.
    if (!vec3_is_finite(sample->light[0] + sample->light[1] + sample->light[2] + sample->light[3])) {
        memset(sample->light, 0, sizeof sample->light);
    }
}
