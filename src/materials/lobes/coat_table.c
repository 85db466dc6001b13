// Measures what a coat does to light, while the scene loads.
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
    COAT_REFLECTED(fractions) = entering.reflected;
    COAT_CROSSING(fractions) = entering.refracted * coat_transmittance(tables, entering.refraction);
    COAT_RETURNED(fractions) =
        coat_transmittance(tables, below) * rising.reflected * coat_transmittance(tables, rising.reflection);
    return fractions;
}

AlbedoTable coat_table(Arena *arena, const CoatTables *tables, float width) {
    const int smooth_samples = 29;
    const int rough_samples = 144;
    bool is_smooth = width != ALL_WIDTHS && width < SMOOTH_ALPHA;
    return albedo_table_create(arena, width, is_smooth ? smooth_samples : rough_samples, measure_coat, tables);
}
