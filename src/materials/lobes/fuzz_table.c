// Walks light through a layer of fuzz, while the scene loads.
#include "materials/lobes/fuzz.h"
#include "math/random.h"

enum { WALKS = 610 };

// The flakes have the normals of an ellipsoid, which is a stretched sphere. `back` leads to where the light came from.
static Vec3 scatter(float roughness, Vec3 back, Vec2 u) {
    Vec3 stretch = vec3(1, 1, roughness);
    Vec3 normal = (vec3_normalize(back * stretch) + warp_sphere(u.x, u.y)) * stretch;
    return vec3_reflect(back, vec3_normalize_or(normal, back));
}

static float depth_across(float roughness, Vec3 direction) {
    return fuzz_area(roughness, direction) / maxf(fabsf(direction[2]), 1e-6f);
}

static Vec4 measure(const void *data, const Microfacet *round, Vec3 view, FacetDraw draw) {
    (void)data;
    float roughness = maxf(sqrtf(round->alpha.x), FUZZ_LEAST_ROUGHNESS);
    Rng rng = rng_seeded((uint32_t)draw.index, 0);
    Vec4 returned = {0};
    Vec3 direction = -view;
    float height = 1, weight = 1;
    for (int scatters = 0; weight > 0.003f; scatters++) {
        Vec4 u = rng_vec4(&rng);
        float depth = depth_across(roughness, direction);
        float stopped = -expm1f(-depth * (direction[2] > 0 ? 1 - height : height));
        FUZZ_MORE(returned) += scatters > 1 && direction[2] > 0 ? weight * (1 - stopped) : 0;
        weight *= stopped;
        height = saturate(height + copysignf(log1pf(-u[2] * stopped) / depth, direction[2]));
        direction = scatter(roughness, -direction, scatters == 0 ? facet_numbers(draw, 0) : (Vec2){u[0], u[1]});
        if (scatters == 0 && direction[2] > 0) { // over all heights at once
            float both = depth + depth_across(roughness, direction);
            FUZZ_ONCE(returned) = -expm1f(-both) * depth / both;
        }
    }
    return returned;
}

const AlbedoTable *fuzz_table(Load *load, float width) {
    const char *name = arena_format(load->arena, "fuzz %a", width);
    if (!map_get(&load->tables, name)) {
        AlbedoTable table = albedo_table_create(load->arena, width, WALKS, measure, NULL);
        map_put(&load->tables, load->arena, name, arena_copy(load->arena, &table, sizeof table));
    }
    return map_get(&load->tables, name);
}
