#include "materials/lobes/coat.h"

Parting part_at_facet(const Microfacet *facets, Vec3 view, Vec2 u, float eta) {
    Vec3 half = microfacet_sample_normal(facets, view, u.x, u.y);
    float fresnel = fresnel_dielectric(maxf(vec3_dot(view, half), 0), eta);
    Parting parting = {.reflection = vec3_reflect(view, half), .is_total = fresnel == 1};
    if (parting.reflection[2] > 0) {
        parting.reflected = microfacet_unmasked(facets, view, parting.reflection) * fresnel;
    }
    if (refract(view, half, eta, &parting.refraction) && parting.refraction[2] < 0) {
        parting.refracted = microfacet_unmasked(facets, view, parting.refraction) * (1 - fresnel);
    }
    return parting;
}

float coat_transmittance(const CoatTables *tables, Vec3 direction) {
    return vec3_exp(vec3_splat(-tables->thickness / maxf(fabsf(direction[2]), 1e-6f)))[0];
}

static Vec4 measure_coat(const void *data, const Microfacet *facets, Vec3 view, FacetDraw draw) {
    const CoatTables *tables = data;
    Vec2 u = facet_numbers(draw, 0);
    Parting entering = part_at_facet(facets, view, u, tables->eta);

    // Only the mean of what is returned matters. Spreading each view over its step resolves the critical angle's edge.
    float cosine = clampf(view[2] + (facet_numbers(draw, 1).x - 0.5f) / ALBEDO_STEPS, 1e-3f, 1);
    Vec3 below = warp_direction(cosine, 0);
    Parting rising = part_at_facet(facets, below, u, 1 / tables->eta);

    Vec4 fractions = {0};
    fractions[COAT_REFLECTED] = entering.reflected;
    fractions[COAT_CROSSING] = entering.refracted * coat_transmittance(tables, entering.refraction);
    fractions[COAT_RETURNED] =
        coat_transmittance(tables, below) * rising.reflected * coat_transmittance(tables, rising.reflection);
    return fractions;
}

AlbedoTable coat_table(Arena *arena, const CoatTables *tables, float width) {
    const int smooth_samples = 29;
    const int rough_samples = 144;
    bool is_smooth = width != ALL_WIDTHS && width < SMOOTH_ALPHA;
    return albedo_table_create(arena, width, is_smooth ? smooth_samples : rough_samples, measure_coat, tables);
}

// Kubelka and Munk (1931), with the path lengths of light that has been refracted into the layer.
Vec3 haze_over(Haze haze, Vec3 base) {
    if (haze.thickness <= 0) {
        return base;
    }
    Vec3 absorption = (1.4f + 0.5f * haze.albedo) * haze.thickness * (1 - haze.albedo);
    Vec3 scattering = 0.53f * haze.thickness * haze.albedo * (1 - haze.g);
    Vec3 decay = vec3_max(vec3_sqrt(absorption * (absorption + 2 * scattering)), vec3_splat(1e-3f));
    Vec3 round_trip = vec3_exp(-2 * decay);
    Vec3 depth = (1 - round_trip) / ((1 + round_trip) * decay);
    Vec3 extinction = absorption + scattering;
    return reflectance_of((base + depth * (scattering - base * extinction)) /
                          (1 + depth * (extinction - base * scattering)));
}

Vec3 geometric_series(Vec3 ratio, int terms) {
    // By doubling, which stays exact where the closed form would divide zero by zero.
    Vec3 sum = vec3_splat(0);
    Vec3 block = vec3_splat(1); // the sum of as many terms as the current bit of `terms` stands for
    for (; terms > 0; terms /= 2) {
        if (terms % 2) {
            sum = block + ratio * sum;
        }
        block += block * ratio;
        ratio *= ratio;
    }
    return sum;
}
