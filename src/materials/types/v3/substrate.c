// Ashikhmin and Shirley's (2000) model, with GGX facets.
#include "materials/lobes/lambert.h"
#include "materials/lobes/microfacet.h"
#include "materials/type.h"

enum { KD, KS, ROUGHNESS, ALPHA_X, ALPHA_Y };

static const ParamSpec params[] = {
    [KD] = {"Kd", PARAM_COLOR_TEXTURE, "0.5", "Share of light scattered evenly."},
    [KS] = {"Ks", PARAM_COLOR_TEXTURE, "0.5", "Reflectance of the coat, head-on."},
    ROUGHNESS_ROWS(ROUGHNESS, "", "0.1"),
    REMAP_ROW,
    {0},
};

typedef struct Substrate {
    Vec3 base, gloss; // the base is already dimmed by the gloss
    Microfacet facets;
} Substrate;

static float fifth_power(float x) {
    return square(square(x)) * x;
}

static Vec3 fresnel_schlick(Vec3 head_on, float cosine) {
    return head_on + (1 - head_on) * fifth_power(1 - minf(cosine, 1));
}

static float base_fade(float cosine) {
    return 1 - fifth_power(1 - 0.5f * cosine);
}

static float gloss_probability(const Substrate *surface, float cosine) {
    float gloss = vec3_sum(fresnel_schlick(surface->gloss, cosine)) + 0.01f;
    return gloss / (gloss + vec3_sum(surface->base) * base_fade(cosine));
}

static BsdfValue eval(const Bsdf *bsdf, Vec3 direction) {
    const Substrate *surface = bsdf->data;
    Vec3 view = bsdf->view_above;
    if (direction[2] <= 0) {
        return (BsdfValue){0};
    }
    float fade = (28.0f / 23) * base_fade(view[2]) * base_fade(direction[2]);
    BsdfValue base = lambert_eval(surface->base * fade, direction[2]);

    Vec3 half = vec3_normalize(view + direction);
    float cosine = vec3_dot(view, half);
    float density = microfacet_density(&surface->facets, half);
    float gloss = density * direction[2] / (4 * cosine * maxf(view[2], direction[2]));
    float gloss_pdf = 0.5f * density / (microfacet_reach(&surface->facets, view) + view[2]);
    return (BsdfValue){base.value + fresnel_schlick(surface->gloss, cosine) * gloss,
                       lerp(base.pdf, gloss_pdf, gloss_probability(surface, view[2]))};
}

static bool sample(const Bsdf *bsdf, Vec3 u, BsdfSample *result) {
    const Substrate *surface = bsdf->data;
    Vec3 direction = u[2] < gloss_probability(surface, bsdf->view_above[2])
                         ? microfacet_sample_reflection(&surface->facets, bsdf->view_above, u[0], u[1])
                         : warp_cosine(u[0], u[1]);
    return take_rough(direction, eval(bsdf, direction), 1, result);
}

static Vec3 albedo(const Bsdf *bsdf) {
    const Substrate *surface = bsdf->data;
    return surface->base + surface->gloss;
}

static const BsdfModel model = {.eval = eval, .sample = sample, .albedo = albedo};

static bool setup(MaterialSetup *material) {
    setup_roughness(material, ROUGHNESS, ROUGHNESS_PBRT_V3);
    return true;
}

static Scattering prepare(const Vec3 *inputs, const void *tables, void *storage) {
    (void)tables;
    Vec3 gloss = reflectance_of(inputs[KS]);
    Microfacet facets = microfacet(maxf(inputs[ALPHA_X][0], SMOOTH_ALPHA), maxf(inputs[ALPHA_Y][0], SMOOTH_ALPHA));
    *(Substrate *)storage = (Substrate){reflectance_of(inputs[KD]) * (1 - gloss), gloss, facets};
    return (Scattering){&model, lobes_if_lit(reflectance_of(inputs[KD]) + gloss, LOBE_NON_DELTA)};
}

const MaterialType material_substrate = {
    .info = {"substrate", "From pbrt-v3: a glossy coat that fades a matte base toward the horizon.", params},
    .setup = setup,
    .prepare = prepare,
    .may_gain_energy = true,
};
