#include "materials/lobes/glass.h"
#include "materials/type.h"

enum { ETA };

static const ParamSpec params[] = {
    [ETA] = {"eta", PARAM_COLOR_TEXTURE, "1.5", "Index of refraction of the pane."},
    {0},
};

static SpecularLobes specular(const Bsdf *bsdf) {
    // The sum of the light that bounces any number of times between the two faces.
    Float one_face = fresnel_dielectric(vz(bsdf->view_above), *(const Float *)bsdf->data);
    Float reflected = 2 * one_face / (1 + one_face);
    return (SpecularLobes){mirror_lobe(bsdf->view_above, splat3(reflected)),
                           window_lobe(bsdf->view_above, splat(1), splat3(1 - reflected))};
}

static BsdfSample sample(const Bsdf *bsdf, Float3 u) {
    return choose_specular(specular(bsdf), vz(u), splat(1));
}

static Float3 albedo(const Bsdf *bsdf) {
    (void)bsdf;
    return splat3(1.0f);
}

static const BsdfModel model = {.sample = sample, .specular = specular, .albedo = albedo};

static bool setup(MaterialSetup *material) {
    setup_index(material, ETA);
    material->material->eta = 1; // light leaves in the direction that it came
    return true;
}

static Scattering prepare(const Float3 *inputs, const void *tables, void *storage) {
    (void)tables;
    *(Float *)storage = index_of(inputs[ETA]);
    return (Scattering){&model, isplat(LOBE_SPECULAR | LOBE_TRANSMIT)};
}

const MaterialType material_thindielectric = {
    .info = {"thindielectric", "A pane of glass modelled as one surface, which does not bend light.", params},
    .setup = setup,
    .prepare = prepare,
};
