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
    Float3 base, gloss; // the base is already dimmed by the gloss
    Microfacet facets;
} Substrate;

static Float fifth_power(Float x) {
    return vsquare(vsquare(x)) * x;
}

static Float3 fresnel_schlick(Float3 head_on, Float cosine) {
    return lerp3(head_on, 1.0f, fifth_power(1 - vmin(cosine, 1)));
}

static Float base_fade(Float cosine) {
    return 1 - fifth_power(1 - 0.5f * cosine);
}

static Float gloss_probability(const Substrate *surface, Float cosine) {
    Float gloss = sum3(fresnel_schlick(surface->gloss, cosine)) + 0.01f;
    return gloss / (gloss + sum3(surface->base) * base_fade(cosine));
}

static BsdfValue eval(const Bsdf *bsdf, Float3 direction) {
    const Substrate *surface = bsdf->data;
    Float3 view = bsdf->view_above;

    Float fade = (28.0f / 23) * base_fade(vz(view)) * base_fade(vz(direction));
    BsdfValue base = lambert_eval(mul3(surface->base, fade), vz(direction));

    Float3 half = normalize3(add3(view, direction));
    Float cosine = dot3(view, half);
    Float density = microfacet_density(&surface->facets, half);
    Float gloss = density * vz(direction) / (4 * cosine * vmax(vz(view), vz(direction)));
    Float gloss_pdf = 0.5f * density / (microfacet_reach(&surface->facets, view) + vz(view));
    BsdfValue both = {madd3(fresnel_schlick(surface->gloss, cosine), gloss, base.value),
                      vlerp(base.pdf, gloss_pdf, gloss_probability(surface, vz(view)))};
    return value_where(vz(direction) > 0, both);
}

static BsdfSample sample(const Bsdf *bsdf, Float3 u) {
    const Substrate *surface = bsdf->data;
    Float3 direction = select3(vz(u) < gloss_probability(surface, vz(bsdf->view_above)),
                               microfacet_sample_reflection(&surface->facets, bsdf->view_above, vx(u), vy(u)),
                               warp_cosine(vx(u), vy(u)));
    return take_non_delta(direction, eval(bsdf, direction));
}

static Float3 albedo(const Bsdf *bsdf) {
    const Substrate *surface = bsdf->data;
    return add3(surface->base, surface->gloss);
}

static Float3 diffuse(const Bsdf *bsdf, Float3 direction) {
    Float fade = (28.0f / 23) * base_fade(vz(bsdf->view_above)) * base_fade(vz(direction));
    return mul3(((const Substrate *)bsdf->data)->base, fade * vz(direction) * INV_PI);
}

static const BsdfModel model = {.eval = eval, .sample = sample, .albedo = albedo, .diffuse = diffuse};

static bool setup(MaterialSetup *material) {
    setup_roughness(material, ROUGHNESS, ROUGHNESS_PBRT_V3);
    return true;
}

static Scattering prepare(const Float3 *inputs, const void *tables, void *storage) {
    (void)tables;
    Float3 gloss = reflectance_of(inputs[KS]);
    Microfacet facets = microfacet_rough(vx(inputs[ALPHA_X]), vx(inputs[ALPHA_Y]));
    *(Substrate *)storage = (Substrate){mul3(reflectance_of(inputs[KD]), sub3(1.0f, gloss)), gloss, facets};
    return (Scattering){&model, lobes_if_lit(add3(reflectance_of(inputs[KD]), gloss), LOBE_NON_DELTA)};
}

const MaterialType material_substrate = {
    .info = {"substrate", "From pbrt-v3: a glossy coat that fades a matte base toward the horizon.", params},
    .setup = setup,
    .prepare = prepare,
    .may_gain_energy = true,
};
