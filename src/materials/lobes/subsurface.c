#include "materials/lobes/subsurface.h"

typedef struct Subsurface {
    Interior interior; // first, for `bsdf_interior`
    Glass boundary;
    Float3 color;
} Subsurface;

// A deep medium returns (1 - s) / (1 + 2 mu s) of a beam that enters at the cosine mu, where s is the root of its
// reduced absorption (Hapke 1981). Refraction keeps mu near 0.85. The function is its own inverse.
static Float deep_albedo(Float s) {
    return (1 - s) / (1 + 1.7f * s);
}

// The fraction of diffuse light that the boundary turns back inside (Egan and Hilgeman 1979).
static Float inner_reflectance(Float eta) {
    return vselect(eta > 1, vclamp(-1.44f / (eta * eta) + 0.71f / eta + 0.668f + 0.0636f * eta, 0, 0.99f), 0);
}

static Interior interior_of(Float3 s, Float3 mean_free_path, Float g) {
    Float3 albedo = div3(sub3(1.0f, mul3(s, s)), sub3(1.0f, mul3(mul3(s, s), g)));
    Float3 extinction = div3(1.0f, max3(mean_free_path, 1e-8f));
    return (Interior){mul3(sub3(1.0f, albedo), extinction), mul3(albedo, extinction), g};
}

Interior interior_from_reflectance(Float3 reflectance, Float3 mean_free_path, Float g, Float eta) {
    Float inner = inner_reflectance(eta);
    reflectance = reflectance_of(reflectance);
    Float3 beneath = div3(reflectance, madd3(reflectance, inner, 1 - inner));
    return interior_of(MAP3(deep_albedo, beneath), mean_free_path, g);
}

// Solves van de Hulst's albedo = (1 - s) (1 - 0.139 s) / (1 + 1.17 s).
Interior interior_from_albedo(Float3 albedo, Float3 mean_free_path, Float g) {
    Float3 linear = madd3(albedo, 1.17f, 1.139f), constant = sub3(1.0f, albedo);
    Float3 root = sqrt3(madd3(constant, -4 * 0.139f, mul3(linear, linear)));
    return interior_of(reflectance_of(div3(mul3(constant, 2.0f), add3(linear, root))), mean_free_path, g);
}

static BsdfValue eval(const Bsdf *bsdf, Float3 direction) {
    const Glass *boundary = &((const Subsurface *)bsdf->data)->boundary;
    return value_where(vz(direction) > 0, glass_eval_rough(boundary, boundary->eta, bsdf->view_above, direction));
}

static SpecularLobes specular(const Bsdf *bsdf) {
    const Glass *boundary = &((const Subsurface *)bsdf->data)->boundary;
    Float fresnel = fresnel_dielectric(vz(bsdf->view_above), boundary->eta);
    return (SpecularLobes){mirror_lobe(bsdf->view_above, mul3(boundary->reflect, fresnel))};
}

static BsdfSample sample(const Bsdf *bsdf, Float3 u) {
    const Glass *boundary = &((const Subsurface *)bsdf->data)->boundary;
    BsdfSample result = glass_sample(boundary, boundary->eta, bsdf->view_above, u);
    result.weight = mul3(result.weight, vsquare(result.eta));
    result.eta = splat(1);
    result.lobes = iselect(has_flag(result.lobes, LOBE_TRANSMIT), LOBE_SUBSURFACE | LOBE_TRANSMIT, result.lobes);
    return result;
}

static Float3 albedo(const Bsdf *bsdf) {
    return ((const Subsurface *)bsdf->data)->color;
}

static const BsdfModel model = {eval, sample, specular, albedo};

Scattering subsurface_prepare(Interior interior, Glass boundary, void *storage) {
    interior.sigma_a = clamp3(interior.sigma_a, 0.0f, 1e12f);
    interior.sigma_s = clamp3(interior.sigma_s, 0.0f, 1e12f);
    Float3 reduced = max3(madd3(interior.sigma_s, 1 - interior.g, interior.sigma_a), 1e-20f);
    Float3 s = sqrt3(div3(interior.sigma_a, reduced));
    Float3 free_albedo = MAP3(deep_albedo, s);

    // The walk leaves the first time that it reaches the boundary. What would have been turned back and then absorbed
    // is taken off on the way in.
    Float inner = inner_reflectance(boundary.eta);
    Float3 kept = div3(1 - inner, madd3(free_albedo, -inner, 1.0f));
    boundary.transmit = mul3(boundary.transmit, kept);
    *(Subsurface *)storage = (Subsurface){interior, boundary, mul3(free_albedo, kept)};
    Int highlight = lobes_if_lit(boundary.reflect, iselect(glass_is_smooth(&boundary), LOBE_SPECULAR, LOBE_NON_DELTA));
    return (Scattering){&model, highlight | LOBE_SUBSURFACE | LOBE_TRANSMIT};
}
