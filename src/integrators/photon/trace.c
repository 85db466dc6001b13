// Photons are stored wherever they arrive after one or more specular events, and end at the first non-delta one.
// In a medium a photon is not scattered but dimmed, and leaves a row of stored photons along its beam.
#include "integrators/photon/trace.h"

#include "integrators/path/tracer.h"
#include "math/warp.h"

static const float MOST_NORMAL_CORRECTION = 4;
static const float FAINT = 0.25f;           // below this fraction of its first power, a photon is ended at random
static const float TRAPPED_SURVIVAL = 0.9f; // past TRAPPED_DEPTH, or mirrors that lose nothing would hold it for ever
enum { TRAPPED_DEPTH = 64 };

typedef struct Flux {
    Vec3 power;
    Vec3 throughput; // since leaving the first surface
    Ray ray;
    const Medium *medium;
    int depth, inner_reflections;
    uint8_t sharpness;
    bool from_sun;
} Flux;

static void store(PhotonTracer *tracer, PhotonBin *bin, const Flux *flux, Vec3 position, Vec3 normal, Vec3 factor) {
    Photon photon = {.depth = (uint8_t)MIN(flux->depth, UINT8_MAX), .sharpness = flux->sharpness};
    vec3_store(photon.position, position);
    vec3_store(photon.power, flux->power * flux->throughput * factor);
    photon_pack_direction(photon.arrival, -flux->ray.direction);
    photon_pack_direction(photon.normal, normal);
    photon_bin_add(bin, photon, &tracer->rng);
}

// The points are stratified, and thin out as the beam dims.
static void store_beam(PhotonTracer *tracer, const Flux *flux) {
    const Medium *medium = flux->medium;
    Vec3 sigma_t = medium->sigma_a + medium->sigma_s;
    float scale = 2 / maxf(vec3_smallest(sigma_t), 0.1f * vec3_largest(sigma_t));
    DistanceWarp warp = distance_warp(scale, flux->ray.length);
    float jitter = rng_float(&tracer->rng);
    for (int i = 0; i < PHOTONS_PER_BEAM; i++) {

        Ray to_point = flux->ray;
        to_point.length = warp_distance(warp, ((float)i + jitter) / PHOTONS_PER_BEAM);
        Vec3 transmittance = medium_transmittance(medium, &to_point, rng_bits(&tracer->rng), true);
        if (vec3_largest(vec3_abs(transmittance)) > 1e-6f) {
            float length = warp_distance_inverse_pdf(warp, to_point.length) / PHOTONS_PER_BEAM;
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

// Chooses a specular lobe by its fraction of the light.
static bool scatter(PhotonTracer *tracer, Flux *flux, Surface *surface) {
    face_true_surface(surface, flux->inner_reflections);
    Bsdf bsdf;
    material_bsdf(appearance_of(surface->geometry)->material, surface, rng_float(&tracer->rng), &bsdf);
    SpecularLobes both = bsdf_specular(&bsdf);
    const BsdfSample lobes[2] = {both.reflected, both.transmitted};
    // The lights' refracted samples answer for the sun's way into the sea.
    bool sun_on_sea = flux->from_sun && flux->depth == 0 && lights_refract_at(tracer->scene->lights, surface->geometry);
    float sizes[2] = {0, 0};
    for (int i = 0; i < 2; i++) {
        sizes[i] = sun_on_sea && (lobes[i].lobes & LOBE_TRANSMIT) ? 0 : vec3_mean(lobes[i].weight);
    }
    float total = sizes[0] + sizes[1];
    if (!(total > 0)) {
        return false;
    }
    int pick = rng_float(&tracer->rng) * total >= sizes[0] && sizes[1] > 0;
    Vec3 direction = lobes[pick].direction;
    Vec3 side = surface_side(surface, lobes[pick].lobes & LOBE_TRANSMIT);
    Vec3 weight = lobes[pick].weight * (total / sizes[pick] * normal_correction(surface, bsdf.frame.z, direction));
    flux->throughput *= weight;
    flux->inner_reflections = is_inner_reflection(&bsdf, &lobes[pick]) ? flux->inner_reflections + 1 : 0;
    flux->medium = scene_medium_beyond(tracer->scene, surface, side, flux->medium);
    flux->ray = surface_ray_from(surface, side, direction);
    return ++flux->depth < tracer->scene->settings.max_depth;
}

static bool survives(PhotonTracer *tracer, Flux *flux) {
    float probability = vec3_largest(vec3_abs(flux->throughput)) / FAINT;
    probability = flux->depth > TRAPPED_DEPTH ? minf(probability, TRAPPED_SURVIVAL) : probability;
    flux->throughput /= minf(probability, 1);
    return probability >= 1 || rng_float(&tracer->rng) < probability;
}

static void follow(PhotonTracer *tracer, Flux *flux) {
    const Aggregate *aggregate = &tracer->scene->aggregate;
    for (int boundaries = 0; boundaries < MOST_BOUNDARIES;) {
        Hit hit;
        tracer->rays++;
        bool found = aggregate_intersect(aggregate, &flux->ray, &hit);
        flux->ray.length = found ? hit.distance : INFINITY;
        if (flux->medium && !vec3_is_zero(flux->medium->sigma_s)) {
            store_beam(tracer, flux);
        }
        if (!found) {
            return;
        }
        flux->throughput *=
            flux->medium ? medium_transmittance(flux->medium, &flux->ray, rng_bits(&tracer->rng), true) : vec3_splat(1);
        Surface surface;
        aggregate_surface_on_ray(aggregate, &hit, &flux->ray, &surface);
        const Material *material = appearance_of(surface.geometry)->material;
        bool is_interface = surface_is_interface(&surface, rng_float(&tracer->rng));
        if (!is_interface && (material->lobes & (LOBE_NON_DELTA | LOBE_SUBSURFACE))) {
            store(tracer, tracer->surfaces, flux, surface.position, vec3_facing(surface.geom_normal, surface.view),
                  vec3_splat(1));
        }
        if (is_interface) {
            flux->medium = scene_medium_beyond(tracer->scene, &surface, flux->ray.direction, flux->medium);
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
    if (appearance_is_boundary(appearance_of(surface->geometry)) || !scene->has_interfaces) {
        return scene_medium_beyond(scene, surface, to_light.direction, at_light);
    }
    for (int i = 0; i < MOST_BOUNDARIES; i++) {
        Hit hit;
        Surface boundary;
        if (!aggregate_intersect_solids(&scene->aggregate, &to_light, &hit)) {
            break;
        }
        aggregate_surface(&scene->aggregate, &hit, to_light.direction, to_light.time, &boundary);
        if (appearance_is_boundary(appearance_of(boundary.geometry))) {
            return scene_medium_beyond(scene, &boundary, boundary.view, NULL);
        }
        float remaining = to_light.length - hit.distance;
        to_light = surface_ray(&boundary, to_light.direction);
        to_light.length = remaining;
    }
    return at_light;
}

// These two set the surface's view, and the flux's power to the radiance that arrives over its density.

static void light_from_source(PhotonTracer *tracer, const SampleContext *context, Surface *surface, Flux *flux) {
    const Scene *scene = tracer->scene;
    LightSample light;
    if (!lights_sample(scene->lights, context, rng_vec4(&tracer->rng), true, &light)) {
        return;
    }
    flux->sharpness = light.is_delta ? UINT8_MAX : photon_sharpness(light.pdf);
    if (photon_weight(flux->sharpness, 0) > 0) {
        Ray ray = surface_ray_to(surface, light.direction, light.distance);
        flux->medium = medium_toward_light(scene, surface, ray, lights_medium(scene->lights, light.source));
        Shadow shadow = {ray, medium_id(flux->medium), .sees_ocean = true};
        flux->power = light.radiance / light.pdf *
                      shadow_visibility(scene, &shadow, &(Stream){rng_bits(&tracer->rng)}, true, &tracer->rays);
        flux->from_sun = light.is_sun;
        surface->view = light.direction;
    }
}

static void light_by_refraction(PhotonTracer *tracer, const SampleContext *context, Surface *surface, Flux *flux) {
    const Scene *scene = tracer->scene;
    Vec4 u = rng_vec4(&tracer->rng);
    float suns = (float)lights_refracted_count(scene->lights);
    RefractedSample sample =
        lights_sample_refracted(scene->lights, (int)(u[2] * suns), context, &tracer->footprint, u, true);
    Ray ray = surface_ray(surface, sample.direction);
    ray.length = sample.distance;
    flux->medium = medium_toward_light(scene, surface, ray, sample.water);
    flux->power = sample.irradiance * suns *
                  shadow_visibility_refracted(scene, (Shadow){ray, medium_id(flux->medium)}, &sample,
                                              &(Stream){rng_bits(&tracer->rng)}, true, &tracer->rays);
    flux->sharpness = UINT8_MAX;
    flux->depth = 1;
    surface->view = sample.direction;
}

// Of lighting a photon by a refracted sample, and not by a straight one.
static float refracted_probability(const LightSet *lights, const SampleContext *context) {
    if (!context->gets_refracted) {
        return 0;
    }
    return lights_may_reach(lights, context) ? 0.5f : 1;
}

void photon_trace(PhotonTracer *tracer, double place, double width) {
    const Aggregate *aggregate = &tracer->scene->aggregate;
    Vec4 u = rng_vec4(&tracer->rng);
    Surface surface;
    float area = (float)width * casters_point(tracer->casters, place,
                                              lerp(aggregate->shutter_open, aggregate->shutter_close, u[0]), &surface);
    if (surface.geometry->has_cutouts && !aggregate->is_solid(&surface, u[1])) {
        return;
    }
    Flux flux = {.throughput = vec3_splat(1)};
    const LightSet *lights = tracer->scene->lights;
    SampleContext context = lights_context(lights, surface.geometry, surface.position, vec3_splat(0), surface.time);
    float probability = refracted_probability(lights, &context);
    (u[2] < probability ? light_by_refraction : light_from_source)(tracer, &context, &surface, &flux);
    flux.power *= area * fabsf(vec3_dot(surface.view, surface.geom_normal)) /
                  (u[2] < probability ? probability : 1 - probability);
    if (!vec3_is_zero(flux.power) && scatter(tracer, &flux, &surface)) {
        flux.power *= flux.throughput;
        flux.throughput = vec3_splat(1);
        follow(tracer, &flux);
    }
}
