#include "materials/lobes/glass.h"
#include "materials/type.h"

enum { ETA };

static const ParamSpec params[] = {
    [ETA] = {"eta", PARAM_COLOR_TEXTURE, "1.5", "Index of refraction of the pane."},
    {0},
};

static int specular(const Bsdf *bsdf, BsdfSample lobes[2]) {
    // The sum of the light that bounces any number of times between the two faces.
    float one_face = fresnel_dielectric(bsdf->view_above[2], *(const float *)bsdf->data);
    float reflected = 2 * one_face / (1 + one_face);
    lobes[0] = mirror_lobe(bsdf->view_above, vec3_splat(reflected));
    lobes[1] = window_lobe(bsdf->view_above, 1, vec3_splat(1 - reflected));
    return 2;
}

static Vec3 albedo(const Bsdf *bsdf) {
    (void)bsdf;
    return vec3_splat(1);
}

static const BsdfModel model = {.sample = sample_specular_lobes, .specular = specular, .albedo = albedo};

static bool setup(MaterialSetup *material) {
    setup_index(material, ETA);
    material->material->eta = 1; // light leaves in the direction that it came
    return true;
}

static Scattering prepare(const Vec3 *inputs, const void *tables, void *storage) {
    (void)tables;
    *(float *)storage = index_of(inputs[ETA]);
    return (Scattering){&model, LOBE_SPECULAR | LOBE_TRANSMIT};
}

const MaterialType material_thindielectric = {
    .info = {"thindielectric", "A pane of glass modelled as one surface, which does not bend light.", params},
    .setup = setup,
    .prepare = prepare,
};
