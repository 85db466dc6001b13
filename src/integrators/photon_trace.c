// Photons are stored wherever they arrive after one or more specular events, and end at the first rough one.
// In a medium a photon is not scattered but dimmed, and leaves a row of stored photons along its beam.
#include "integrators/photon_trace.h"

#include "integrators/tracer.h"
#include "lights/sea.h"

static const float MOST_NORMAL_CORRECTION = 4;
static const float FAINT = 0.25f;           // below this share of its first power, a photon is ended by chance
static const float TRAPPED_SURVIVAL = 0.9f; // past TRAPPED_DEPTH, or mirrors that lose nothing would hold it for ever
enum { TRAPPED_DEPTH = 64 };

typedef struct Flux {
    Vec3 power;
    Vec3 share; // of the power that it had on leaving the first surface
    Ray ray;
    const Medium *medium;
    int depth;
    uint8_t sharpness;
    bool from_sun;
} Flux;

static void store(PhotonTracer *tracer, PhotonBin *bin, const Flux *flux, Vec3 position, Vec3 normal, Vec3 factor) {
    Photon photon = {.depth = (uint8_t)MIN(flux->depth, UINT8_MAX), .sharpness = flux->sharpness};
    vec3_store(photon.position, position);
    vec3_store(photon.power, flux->power * flux->share * factor);
    photon_pack_direction(photon.arrival, -flux->ray.direction);
    photon_pack_direction(photon.normal, normal);
    photon_bin_add(bin, photon, &tracer->rng);
}

// The points are stratified, and thin out as the beam dims.
static void store_beam(PhotonTracer *tracer, const Flux *flux) {
    const Medium *medium = flux->medium;
    Vec3 sigma_t = medium->sigma_a + medium->sigma_s;
    float scale = 2 / maxf(vec3_smallest(sigma_t), 0.1f * vec3_largest(sigma_t));
    float reach = 1 / (1 + scale / flux->ray.length);
    float jitter = rng_float(&tracer->rng);
    for (int i = 0; i < PHOTONS_PER_BEAM; i++) {
        float share = minf(((float)i + jitter) * reach / PHOTONS_PER_BEAM, 0.9999f);
        Ray to_point = flux->ray;
        to_point.length = scale * share / (1 - share);
        Vec3 transmittance = medium_transmittance(medium, &to_point, &tracer->rng);
        if (vec3_largest(vec3_abs(transmittance)) > 1e-6f) {
            float length = reach * scale / (square(1 - share) * PHOTONS_PER_BEAM);
            store(tracer, tracer->media, flux, ray_at(&to_point, to_point.length), vec3_splat(0),
                  transmittance * length);
        }
    }
}

// Shading normals make scattering lopsided; this factor gives photons the same paths as camera rays (Veach 1997).
static float normal_correction(const Surface *surface, Vec3 normal, Vec3 leaving) {
    float ratio = vec3_dot(surface->view, normal) * vec3_dot(leaving, surface->geom_normal) /
                  (vec3_dot(surface->view, surface->geom_normal) * vec3_dot(leaving, normal));
    return minf(fabsf(ratio), MOST_NORMAL_CORRECTION);
}

// Chooses a specular lobe by its share of the light.
static bool scatter(PhotonTracer *tracer, Flux *flux, const Surface *surface) {
    Bsdf bsdf;
    material_bsdf(surface->part->material, surface, rng_float(&tracer->rng), &bsdf);
    BsdfSample lobes[2];
    int count = bsdf_specular(&bsdf, lobes);
    // The sea's own light has the sun's refraction.
    bool sun_on_sea =
        flux->from_sun && flux->depth == 0 && tracer->scene->sea && surface->part == tracer->scene->sea->part;
    float sizes[2] = {0, 0};
    for (int i = 0; i < count; i++) {
        sizes[i] = sun_on_sea && (lobes[i].lobes & LOBE_TRANSMIT) ? 0 : vec3_mean(lobes[i].weight);
    }
    float total = sizes[0] + sizes[1];
    if (!(total > 0)) {
        return false;
    }
    int pick = rng_float(&tracer->rng) * total >= sizes[0] && sizes[1] > 0;
    Vec3 direction = lobes[pick].direction;
    if (surface_is_crossed(surface, direction) != ((lobes[pick].lobes & LOBE_TRANSMIT) != 0)) {
        return false;
    }
    Vec3 weight = lobes[pick].weight * (total / sizes[pick] * normal_correction(surface, bsdf.frame.z, direction));
    flux->share *= weight;
    flux->medium = scene_medium_beyond(surface, direction, flux->medium);
    flux->ray = surface_ray(surface, direction);
    return ++flux->depth < tracer->scene->settings.max_depth;
}

static bool survives(PhotonTracer *tracer, Flux *flux) {
    float chance = vec3_largest(vec3_abs(flux->share)) / FAINT;
    chance = flux->depth > TRAPPED_DEPTH ? minf(chance, TRAPPED_SURVIVAL) : chance;
    flux->share /= minf(chance, 1);
    return chance >= 1 || rng_float(&tracer->rng) < chance;
}

static void follow(PhotonTracer *tracer, Flux *flux) {
    const Geometry *geometry = &tracer->scene->geometry;
    for (int boundaries = 0; boundaries < MOST_BOUNDARIES;) {
        Hit hit;
        tracer->rays++;
        bool found = geometry_intersect(geometry, &flux->ray, &hit);
        flux->ray.length = found ? hit.distance : INFINITY;
        if (flux->medium && !vec3_is_zero(flux->medium->sigma_s)) {
            store_beam(tracer, flux);
        }
        if (!found) {
            return;
        }
        flux->share *= flux->medium ? medium_transmittance(flux->medium, &flux->ray, &tracer->rng) : vec3_splat(1);
        Surface surface;
        geometry_surface(geometry, &hit, flux->ray.direction, flux->ray.time, &surface);
        const Material *material = surface.part->material;
        if (material->lobes & (LOBE_ROUGH | LOBE_SUBSURFACE)) {
            store(tracer, tracer->surfaces, flux, surface.position, vec3_facing(surface.geom_normal, surface.view),
                  vec3_splat(1));
        }
        if (material->is_interface) {
            flux->medium = scene_medium_beyond(&surface, flux->ray.direction, flux->medium);
            flux->ray = surface_ray(&surface, flux->ray.direction);
            boundaries++;
        } else if (!(material->lobes & LOBE_SPECULAR) || !scatter(tracer, flux, &surface) || !survives(tracer, flux)) {
            return;
        }
    }
}

// The medium on the side of a surface that faces a light. Only a surface that bounds media says; for any other,
// the boundaries on the way from the light are followed.
static const Medium *medium_toward_light(const Scene *scene, const Surface *surface, Ray to_light,
                                         const Medium *at_light) {
    if (surface->part->inside != surface->part->outside || !scene->has_interfaces) {
        return scene_medium_beyond(surface, to_light.direction, at_light);
    }
    for (int i = 0; i < MOST_BOUNDARIES; i++) {
        Hit hit;
        Surface boundary;
        if (!geometry_intersect_solids(&scene->geometry, &to_light, &hit)) {
            break;
        }
        geometry_surface(&scene->geometry, &hit, to_light.direction, to_light.time, &boundary);
        if (boundary.part->inside != boundary.part->outside) {
            return scene_medium_beyond(&boundary, boundary.view, NULL);
        }
        float remaining = to_light.length - hit.distance;
        to_light = surface_ray(&boundary, to_light.direction);
        to_light.length = remaining;
    }
    return at_light;
}

// These two set the surface's view, and the flux's power to the radiance that arrives over its density.

static void light_from_source(PhotonTracer *tracer, Surface *surface, Flux *flux) {
    const Scene *scene = tracer->scene;
    bool on_sea = scene->sea && surface->part == scene->sea->part;
    Receiver receiver = {surface->position, .time = surface->time,
                         .sheltered = scene->sea && !on_sea && sea_covers(scene->sea, surface->position)};
    LightSample light;
    if (!lights_sample(scene->lights, &receiver, rng_vec4(&tracer->rng), &light)) {
        return;
    }
    flux->sharpness = light.is_delta ? UINT8_MAX : photon_sharpness(light.pdf);
    if (photon_share(flux->sharpness, 0) > 0) {
        Ray ray = surface_ray_to(surface, light.direction, light.distance);
        flux->medium = medium_toward_light(scene, surface, ray, light.medium);
        flux->power =
            light.radiance / light.pdf * shadow_visibility(scene, ray, flux->medium, true, &tracer->rng, &tracer->rays);
        flux->from_sun = light.is_sun;
        surface->view = light.direction;
    }
}

static void light_from_sea(PhotonTracer *tracer, Surface *surface, Flux *flux) {
    const Scene *scene = tracer->scene;
    const Part *ocean = scene->sea->part;
    Vec4 u = rng_vec4(&tracer->rng);
    SeaSample sample =
        sea_sample(scene->sea, (int)(u[2] * (float)scene->sea->sun_count), surface->position, u[0], u[1]);
    Ray ray = surface_ray(surface, sample.direction);
    ray.length = sample.distance;
    flux->medium = medium_toward_light(scene, surface, ray, ocean->flipped ? ocean->outside : ocean->inside);
    flux->power = sample.irradiance * (float)scene->sea->sun_count *
                  shadow_visibility(scene, ray, flux->medium, false, &tracer->rng, &tracer->rays);
    flux->power *= sea_visibility_in_air(scene, ray.origin, ray.time, &sample, &tracer->rng, &tracer->rays);
    flux->sharpness = UINT8_MAX;
    flux->depth = 1;
    surface->view = sample.direction;
}

// The chance that a photon on this surface is lit by the sea's sunlight and not by another light.
static float sea_chance(const Scene *scene, const Surface *surface) {
    const SeaLight *sea = scene->sea;
    if (!sea || sea->sun_count == 0 || surface->part == sea->part || !sea_covers(sea, surface->position)) {
        return 0;
    }
    return scene->has_lamps ? 0.5f : 1;
}

void photon_trace(PhotonTracer *tracer, double place, double width) {
    const Geometry *geometry = &tracer->scene->geometry;
    Vec4 u = rng_vec4(&tracer->rng);
    Surface surface;
    float area = (float)width * casters_point(tracer->casters, place,
                                              lerp(geometry->shutter_open, geometry->shutter_close, u[0]), &surface);
    if (surface.part->has_cutouts && !geometry->is_solid(&surface, u[1])) {
        return;
    }
    Flux flux = {.share = vec3_splat(1)};
    float chance = sea_chance(tracer->scene, &surface);
    (u[2] < chance ? light_from_sea : light_from_source)(tracer, &surface, &flux);
    flux.power *= area * fabsf(vec3_dot(surface.view, surface.geom_normal)) / (u[2] < chance ? chance : 1 - chance);
    if (!vec3_is_zero(flux.power) && scatter(tracer, &flux, &surface)) {
        flux.power *= flux.share;
        flux.share = vec3_splat(1);
        follow(tracer, &flux);
    }
}
