// Follows one camera ray through mirrors and windows. The branch is never chosen at random, so neighbouring probes
// differ only where the picture has an edge.
#include "gbuffer/probe.h"

#include "materials/material.h"
#include "math/color.h"
#include "scene/media.h"

enum { MOST_INTERFACES = 64 };

// A surface that is partly rough is looked through if it passes on this much when seen head-on.
static const float MIRROR_FRACTION = 0.5f;

// In pixels. In a symmetric view, probes would run exactly along a mesh's edge, and some would slip through it.
static const Vec2 NUDGE = {0.0031f, 0.0013f};

// A surface of one opacity is a window, unless it is nearly opaque. One whose opacity varies is cut out, without the
// soft edge that would give it two outlines.
static const float OPAQUE = 0.9f, CUT = 0.6f, FAINT = 0.02f;

static float opacity_at(const Surface *surface) {
    return vec3_mean(shader_eval(appearance_of(surface->geometry)->alpha, surface));
}

static bool is_steadily_solid(const Surface *surface, float u) {
    (void)u;
    return opacity_at(surface) > (appearance_of(surface->geometry)->has_even_alpha ? FAINT : CUT);
}

const Aggregate *probe_steady_aggregate(const Scene *scene, Arena *arena) {
    Aggregate *steady = arena_copy(arena, &scene->aggregate, sizeof *steady);
    steady->is_solid = is_steadily_solid;
    return steady;
}

// The transmission if there is one, else the reflection.
static bool clear_lobe(const Material *material, const Surface *surface, BsdfSample *lobe, bool *is_also_non_delta) {
    Bsdf bsdf;
    material_bsdf(material, surface, 0.5f, &bsdf);
    *is_also_non_delta = bsdf.lobes & (LOBE_NON_DELTA | LOBE_SUBSURFACE);
    SpecularLobes lobes = bsdf_specular(&bsdf);
    *lobe = lobes.transmitted.lobes ? lobes.transmitted : lobes.reflected;
    return lobe->lobes != 0;
}

static bool find_way_on(const Surface *surface, BsdfSample *lobe) {
    const Material *material = appearance_of(surface->geometry)->material;
    bool is_also_non_delta = false;
    if (appearance_of(surface->geometry)->has_even_alpha && opacity_at(surface) < OPAQUE) {
        *lobe = (BsdfSample){
            .direction = -surface->view, .weight = vec3_splat(1 - opacity_at(surface)), .lobes = LOBE_TRANSMIT};
        return true;
    }
    if (!(material->lobes & LOBE_SPECULAR) || !clear_lobe(material, surface, lobe, &is_also_non_delta)) {
        return false;
    }
    if (!is_also_non_delta) {
        return true;
    }
    if (vec3_largest(lobe->weight) < MIRROR_FRACTION) {
        return false;
    }
    // Any varnish is a mirror at a grazing angle, and following it there would draw a line inside each outline.
    Surface head_on = *surface;
    head_on.view = vec3_facing(surface->normal, surface->view);
    BsdfSample straight;
    return clear_lobe(material, &head_on, &straight, &is_also_non_delta) &&
           vec3_largest(straight.weight) >= MIRROR_FRACTION;
}

typedef struct Walk {
    const Scene *scene;
    const Aggregate *aggregate;
    CameraRay camera;
    Ray ray;
    int32_t region;
    Vec3 throughput;
    float depth;
    bool with_haze, has_turned;
    Rng rng;
} Walk;

// Goes to the next surface that can be seen. False if there is none.
static bool walk_on(Walk *walk, Hit *hit, Surface *surface) {
    const Aggregate *aggregate = walk->aggregate;
    for (int i = 0; i < MOST_INTERFACES && aggregate_intersect(aggregate, &walk->ray, hit); i++) {
        aggregate_surface_on_ray(aggregate, hit, &walk->ray, surface);
        walk->depth += hit->distance;
        surface->footprint = walk->camera.width + walk->camera.spread * walk->depth;
        if (walk->region > 0 && walk->with_haze) {
            walk->ray.length = hit->distance;
            walk->throughput *=
                medium_transmittance(walk->scene->media[walk->region], &walk->ray, rng_bits(&walk->rng), true);
        }
        const Material *material = appearance_of(surface->geometry)->material;
        if (!surface_is_passed(walk->scene, surface, walk->region, CUT, true) &&
            !(walk->has_turned ? appearance_of(surface->geometry)->hidden & HIDDEN_FROM_REFLECTIONS
                               : surface_is_unseen(surface))) {
            return !material_is_backdrop(material) && (walk->has_turned || material->stands_for != STANDS_FOR_GROUND);
        }
        walk->region = scene_region_beyond(walk->scene, surface, walk->ray.direction, walk->region, true);
        walk->ray = surface_ray(surface, walk->ray.direction);
    }
    return false;
}

void probe_trace(const GuideTracer *tracer, Vec2 raster, bool with_haze, Probe *probe) {
    const Scene *scene = tracer->scene;
    Vec2 in_picture = {raster.x + tracer->window.x0 + NUDGE.x, raster.y + tracer->window.y0 + NUDGE.y};
    Walk walk = {
        .scene = scene,
        .aggregate = tracer->steady,
        .camera = camera_ray(scene->camera, in_picture, (Vec2){0, 0}, 0.5f),
        .throughput = vec3_splat(1),
        .with_haze = with_haze,
        .rng = rng_seeded(hash_vec3(vec3(in_picture.x, in_picture.y, 0)), 0),
    };
    walk.ray = walk.camera.ray;
    walk.region = scene_camera_region(scene, &walk.ray);
    probe->raster = raster;
    probe->count = 0;
    while (true) {
        Stop *stop = &probe->stops[probe->count++];
        *stop = (Stop){.origin = walk.ray.origin, .direction = walk.ray.direction, .depth = INFINITY};
        Surface surface;
        if (!walk_on(&walk, &stop->hit, &surface)) {
            stop->footprint = walk.camera.spread;
            break;
        }
        stop->geometry = surface.geometry;
        stop->position = surface.position;
        stop->geom_normal = vec3_facing(surface.geom_normal, -stop->direction);
        stop->normal = vec3_facing(surface.normal, stop->geom_normal);
        stop->depth = walk.depth;
        stop->footprint = surface.footprint;
        stop->offset = surface.offset;
        stop->weight = color_luminance(walk.throughput);
        BsdfSample lobe;
        if (probe->count == PROBE_STOPS || !find_way_on(&surface, &lobe)) {
            break;
        }
        stop->transmitted = lobe.lobes & LOBE_TRANSMIT;
        walk.throughput *= lobe.weight;
        walk.has_turned = true;
        if (stop->transmitted) {
            walk.region = scene_region_beyond(scene, &surface, lobe.direction, walk.region, true);
        }
        walk.ray = surface_ray(&surface, lobe.direction);
    }
    probe->throughput = walk.throughput;
}
