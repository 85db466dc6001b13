// Samples the sunlight under an ocean: at points, and as shafts along rays.
#include "lights/light_set.h"
#include "math/warp.h"

enum { SHAFT_POINTS = 24 };
static const float BLURRED_TILES = 0.1f; // a blur this wide starts to hide the pattern, and one twice as wide has

SampleContext lights_context(const LightSet *lights, const Geometry *on, Float3 position, Float3 normal, Float time) {
    const SeaLight *sea = lights->sea;
    if (!sea || on == sea->geometry) {
        return (SampleContext){position, normal, time};
    }
    Mask is_under = aggregate_is_under_field(&sea->aggregate, position);
    return (SampleContext){position, normal, time, .gets_refracted = is_under & mask_if(sea->sun_count > 0),
                           .is_sheltered = is_under & mask_if(!sea->has_holes)};
}

// `u` is uniform.
static void pass_patches(const SeaLight *sea, Float3 position, Float time, Float u, Mask active,
                         RefractedSample *sample) {
    if (sea->is_patchy) {
        Float3 entry = madd3(sample->direction, sample->distance, position);
        sample->irradiance = mul3(sample->irradiance, sea_clear_fraction(sea, entry, time, u, active));
    }
}

RefractedSample lights_sample_refracted(const LightSet *lights, int sun, const SampleContext *context,
                                        const Float *footprint, Float blur, Float spectral_shift, Float4 u,
                                        Mask active) {
    const SeaLight *sea = lights->sea;
    Float3 position = context->position;
    Float contrast = vsaturate(2 - blur / (BLURRED_TILES * sea->unit * sea->geometry->field->tile));
    RefractedSample sample = footprint
                                 ? sea_sample(sea, sun, position, *footprint, contrast, spectral_shift, xyz(u), active)
                                 : sea_sample_flat(sea, sun, position);
    if (!footprint && vany(active & (contrast > 0))) {
        Float pattern;
        sea_pattern(sea, sun, &(Ray){.origin = position}, (Float[]){splat(0)}, 1, xyz(u), &pattern);
        sample.irradiance = mul3(sample.irradiance, vlerp(1, pattern, contrast));
    }
    pass_patches(sea, position, context->time, vw(u), active, &sample);
    return sample;
}

// A low guess at the medium's extinction along the ray. It only steers the choice of points.
static Float typical_extinction(const Medium *medium, const Ray *ray, Mask active) {
    Vec3 sigma_t = medium->sigma_a + medium->sigma_s;
    float nominal = maxf(vec3_smallest(sigma_t), 0.1f * vec3_largest(sigma_t));
    MediumPoint point = medium_at(medium, ray_at(ray, 0.4f * vmin(ray->length, 1 / nominal)), ray->time, active);
    return vmax(smallest3(add3(point.sigma_a, point.sigma_s)), 0.25f * nominal);
}

// Looks up the caustic pattern at many points, and chooses one by its likely light (resampled importance sampling).
RefractedSample lights_sample_shaft(const LightSet *lights, int sun, const Ray *ray, const Medium *medium, Float2 u,
                                    Float4 jitter, Mask active, Float *distance) {
    const SeaLight *sea = lights->sea;
    Float extinction = typical_extinction(medium, ray, active);
    DistanceWarp warp = distance_warp(1 / extinction, ray->length);
    RefractedSample at_start = sea_sample_flat(sea, sun, ray->origin);
    Float climb = dot3(ray->direction, sea->up) / dot3(at_start.direction, sea->up); // shortens the sun's way

    Float distances[SHAFT_POINTS], fades[SHAFT_POINTS], cdf[SHAFT_POINTS];
    for (int i = 0; i < SHAFT_POINTS; i++) {
        Float along = distances[i] = warp_distance(warp, ((float)i + u.y) * (1.0f / SHAFT_POINTS));
        Float way = along + vmax(at_start.distance - climb * along, 0);
        fades[i] = vexp(-extinction * (way - at_start.distance)) * vsquare(1 + along * extinction) + 1e-4f;
    }
    sea_pattern(sea, sun, ray, distances, SHAFT_POINTS, xyz(jitter), cdf);
    Float total = splat(0);
    for (int i = 0; i < SHAFT_POINTS; i++) {
        cdf[i] = total += fades[i] * cdf[i];
    }
    Float fade = fades[0];
    *distance = distances[0];
    for (int i = 1; i < SHAFT_POINTS; i++) {
        Mask is_reached = cdf[i - 1] <= u.x * total;
        fade = vselect(is_reached, fades[i], fade);
        *distance = vselect(is_reached, distances[i], *distance);
    }

    Float3 position = ray_at(ray, *distance);
    RefractedSample sample = sea_sample_flat(sea, sun, position);
    sample.irradiance =
        mul3(sample.irradiance, warp_distance_inverse_pdf(warp, *distance) * total / ((float)SHAFT_POINTS * fade));
    pass_patches(sea, position, ray->time, vw(jitter), active, &sample);
    return sample;
}
