#include "materials/lobes/coat.h"

static Vec4 measure_coat(const void *data, const Microfacet *facets, Vec3 view, Vec2 u) {
    const CoatTables *tables = data;
    Vec3 half = microfacet_sample_normal(facets, view, u.x, u.y);
    float cosine = maxf(vec3_dot(view, half), 0);
    float fresnel = fresnel_dielectric(cosine, tables->eta);
    Vec4 shares = {0};
    Vec4 path_lengths = {0}; // through a layer of unit thickness

    Vec3 reflected = vec3_reflect(view, half);
    if (reflected[2] > 0) {
        float unmasked = microfacet_unmasked(facets, view, reflected);
        shares[COAT_REFLECTED] = unmasked * fresnel;
        shares[COAT_RETURNED] = unmasked * fresnel_dielectric(cosine, 1 / tables->eta);
        path_lengths[COAT_RETURNED] = 1 / view[2] + 1 / reflected[2];
    }
    Vec3 refracted;
    if (refract(view, half, tables->eta, &refracted) && refracted[2] < 0) {
        shares[COAT_CROSSING] = microfacet_unmasked(facets, view, refracted) * (1 - fresnel);
        path_lengths[COAT_CROSSING] = -1 / refracted[2];
    }
    return shares * vec3_exp(-tables->thickness * path_lengths);
}

AlbedoTable coat_table(Arena *arena, const CoatTables *tables, float width) {
    return albedo_table_create(arena, width, measure_coat, tables);
}

// Kubelka and Munk (1931), with the path lengths of light that has been refracted into the layer.
Vec3 haze_over(Haze haze, Vec3 base) {
    if (haze.thickness <= 0) {
        return base;
    }
    Vec3 absorption = 1.4f * haze.thickness * (1 - haze.albedo);
    Vec3 scattering = 0.65f * haze.thickness * haze.albedo * (1 - haze.g);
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
