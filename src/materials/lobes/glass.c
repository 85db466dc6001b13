#include "materials/lobes/glass.h"

static ALWAYS_INLINE Float reflection_probability(const Glass *glass, Float fresnel) {
    Float reflected = fresnel * sum3(glass->reflect);
    return reflected / vmax(reflected + (1 - fresnel) * sum3(glass->transmit), 1e-30f);
}

BsdfValue glass_eval_rough(const Glass *glass, Float eta, Float3 view, Float3 direction) {
    Mask reflects = vz(direction) > 0;
    FacetValue above = vany(reflects) ? microfacet_reflection(&glass->facets, view, direction) : (FacetValue){0};
    FacetValue below = vall(reflects) ? above : microfacet_refraction(&glass->facets, view, direction, eta);
    Float fresnel = fresnel_dielectric(vselect(reflects, above.cosine, below.cosine), eta);
    Float probability = reflection_probability(glass, fresnel);
    return value_select(
        reflects, (BsdfValue){mul3(glass->reflect, fresnel * above.value), above.pdf * probability},
        (BsdfValue){mul3(glass->transmit, (1 - fresnel) * below.value / (eta * eta)), below.pdf * (1 - probability)});
}

Mask glass_sample_rough(const Glass *glass, Float eta, Float3 view, Float3 u, Float3 *direction) {
    Float3 half = microfacet_sample_normal(&glass->facets, view, vx(u), vy(u));
    Mask reflects = vz(u) < reflection_probability(glass, fresnel_dielectric(vmax(dot3(view, half), 0), eta));
    Float3 refracted;
    Mask refracts = refract(view, half, eta, &refracted) & vnot(reflects);
    *direction = select3(reflects, reflect3(view, half), refracted);
    return (reflects & (vz(*direction) > 0)) | (refracts & (vz(*direction) < 0));
}

static ALWAYS_INLINE SpecularLobes smooth_lobes(const Glass *glass, Float eta, Float3 view) {
    Float fresnel = fresnel_dielectric(vz(view), eta);
    return (SpecularLobes){mirror_lobe(view, mul3(glass->reflect, fresnel)),
                           window_lobe(view, eta, mul3(glass->transmit, 1 - fresnel))};
}

BsdfSample glass_sample(const Glass *glass, Float eta, Float3 view, Float3 u) {
    Mask is_smooth = glass_is_smooth(glass);
    BsdfSample smooth = {0};
    if (vany(is_smooth)) {
        smooth = choose_specular(smooth_lobes(glass, eta, view), vz(u), splat(1));
    }
    if (vall(is_smooth)) {
        return smooth;
    }
    Float3 direction;
    Mask found = glass_sample_rough(glass, eta, view, u, &direction);
    BsdfSample rough = take_non_delta(direction, value_where(found, glass_eval_rough(glass, eta, view, direction)));
    rough.eta = vselect(vz(direction) < 0, eta, 1);
    return sample_select(is_smooth, smooth, rough);
}

static BsdfValue eval(const Bsdf *bsdf, Float3 direction) {
    const Glass *glass = bsdf->data;
    return glass_eval_rough(glass, eta_beyond(bsdf, glass->eta), bsdf->view_above, direction);
}

static BsdfSample sample(const Bsdf *bsdf, Float3 u) {
    const Glass *glass = bsdf->data;
    return glass_sample(glass, eta_beyond(bsdf, glass->eta), bsdf->view_above, u);
}

static SpecularLobes specular(const Bsdf *bsdf) {
    const Glass *glass = bsdf->data;
    return smooth_lobes(glass, eta_beyond(bsdf, glass->eta), bsdf->view_above);
}

static Float3 albedo(const Bsdf *bsdf) {
    const Glass *glass = bsdf->data;
    return lerp3(glass->transmit, glass->reflect, fresnel_dielectric(splat(1), glass->eta));
}

static const BsdfModel model = {eval, sample, specular, albedo};

Scattering glass_prepare(Glass glass, void *storage) {
    *(Glass *)storage = glass;
    Int kind = iselect(glass_is_smooth(&glass), LOBE_SPECULAR, LOBE_NON_DELTA);
    return (Scattering){&model, lobes_if_lit(glass.reflect, kind) | lobes_if_lit(glass.transmit, kind | LOBE_TRANSMIT)};
}
