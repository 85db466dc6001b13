// Samples the sunlight under an ocean: at a point, and as shafts along a ray.
#include "lights/sea.h"
#include "math/warp.h"

enum { SHAFT_POINTS = 24 };

SampleContext lights_context(const LightSet *lights, const Geometry *on, Vec3 position, Vec3 normal, float time) {
    const SeaLight *sea = lights_sea(lights);
    bool is_under = sea && on != sea->geometry && aggregate_is_under_field(&sea->aggregate, position);
    return (SampleContext){position, normal, time, .gets_refracted = is_under && sea->sun_count > 0,
                           .is_sheltered = is_under && !sea->geometry->has_cutouts};
}

int lights_refracted_count(const LightSet *lights) {
    const SeaLight *sea = lights_sea(lights);
    return sea ? sea->sun_count : 0;
}

bool lights_refract_at(const LightSet *lights, const Geometry *geometry) {
    const SeaLight *sea = lights_sea(lights);
    return sea && sea->geometry == geometry;
}

Vec3 lights_refracted_direction(const LightSet *lights) {
    return lights_sea(lights)->brightest;
}

RefractedSample lights_sample_refracted(const LightSet *lights, int sun, const SampleContext *context, bool on_surface,
                                        Vec4 u) {
    const SeaLight *sea = lights_sea(lights);
    Vec3 position = context->position;
    RefractedSample sample =
        on_surface ? sea_sample(sea, sun, position, u[0], u[1]) : sea_sample_flat(sea, sun, position);
    if (!on_surface) {
        float pattern;
        sea_pattern(sea, sun, &(Ray){.origin = position}, (float[]){0}, 1, u, &pattern);
        sample.irradiance *= pattern;
    }
    sample.irradiance *= sea_patch_fraction(sea, position + sample.direction * sample.distance, context->time, u[3]);
    return sample;
}

// A low guess at the medium's extinction along the ray. It only steers the choice of points.
static float typical_extinction(const Medium *medium, const Ray *ray) {
    Vec3 sigma_t = medium->sigma_a + medium->sigma_s;
    float nominal = maxf(vec3_smallest(sigma_t), 0.1f * vec3_largest(sigma_t));
    MediumPoint point = medium_at(medium, ray_at(ray, 0.4f * minf(ray->length, 1 / nominal)), ray->time);
    return maxf(vec3_smallest(point.sigma_a + point.sigma_s), 0.25f * nominal);
}

// Looks up the caustic pattern at many points, and chooses one by its likely light (resampled importance sampling).
RefractedSample lights_sample_shaft(const LightSet *lights, int sun, const Ray *ray, const Medium *medium, Vec2 u,
                                    Rng *rng, float *distance) {
    const SeaLight *sea = lights_sea(lights);
    float extinction = typical_extinction(medium, ray);
    DistanceWarp warp = distance_warp(1 / extinction, ray->length);
    RefractedSample at_start = sea_sample_flat(sea, sun, ray->origin);
    float climb = vec3_dot(ray->direction, sea->up) / vec3_dot(at_start.direction, sea->up); // shortens the sun's way

    float distances[SHAFT_POINTS];
    float fades[SHAFT_POINTS];
    for (int i = 0; i < SHAFT_POINTS; i += 4) {
        Vec4 along = warp_distances(warp, ((Vec4){0, 1, 2, 3} + ((float)i + u.y)) * (1.0f / SHAFT_POINTS));
        Vec4 way = along + vec3_max(at_start.distance - climb * along, vec3_splat(0));
        Vec4 spacing = 1 + along * extinction;
        Vec4 fade = vec3_exp(-extinction * (way - at_start.distance)) * spacing * spacing + 1e-4f;
        memcpy(distances + i, &along, sizeof along);
        memcpy(fades + i, &fade, sizeof fade);
    }
    float pattern[SHAFT_POINTS];
    Vec4 jitter = rng_vec4(rng);
    sea_pattern(sea, sun, ray, distances, SHAFT_POINTS, jitter, pattern);
    float cdf[SHAFT_POINTS];
    float total = 0;
    for (int i = 0; i < SHAFT_POINTS; i++) {
        total += fades[i] * pattern[i];
        cdf[i] = total;
    }
    int pick = 0;
    for (int i = 0; i < SHAFT_POINTS - 1; i++) {
        pick += cdf[i] <= u.x * total;
    }
    *distance = distances[pick];
    Vec3 position = ray_at(ray, *distance);
    RefractedSample sample = sea_sample_flat(sea, sun, position);
    sample.irradiance *= sea_patch_fraction(sea, position + sample.direction * sample.distance, ray->time, jitter[3]) *
                         (warp_distance_inverse_pdf(warp, *distance) * total / (SHAFT_POINTS * fades[pick]));
    return sample;
}
