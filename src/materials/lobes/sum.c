#include "materials/lobes/sum.h"

#include "materials/lobes/lambert.h"

// The lobes' fractions of the light from one view, summed over the channels.
typedef struct Fractions {
    Float diffuse, translucent, glossy;
    Float total; // with the perfect lobes
} Fractions;

static SpecularLobes specular(const Bsdf *bsdf) {
    const LobeSum *sum = bsdf->data;
    Float eta = eta_beyond(bsdf, sum->clear_eta);
    Float fresnel = fresnel_dielectric(vz(bsdf->view_above), eta);
    return (SpecularLobes){mirror_lobe(bsdf->view_above, madd3(sum->clear_reflect, fresnel, sum->mirror)),
                           window_lobe(bsdf->view_above, eta, mul3(sum->clear_transmit, 1 - fresnel))};
}

static inline Float glossy_eta(const Bsdf *bsdf) {
    const LobeSum *sum = bsdf->data;
    return sum->glossy_has_sides ? eta_beyond(bsdf, sum->glossy.eta) : sum->glossy.eta;
}

// A highlight holds little of the light, but lights are hard to find in it by any other means.
// So its fraction is Fresnel's curve in outline: raised head-on, and soon rising where the index is below 1.
static ALWAYS_INLINE Float glossy_fraction(const Glass *glossy, Float eta, Float cosine) {
    Float grazing = vsquare(1 - cosine);
    Float fresnel = vlerp(0.15f, 0.85f, vselect(eta < 1, vmin(4 * grazing, 1), vsquare(grazing)));
    return vlerp(sum3(glossy->transmit), sum3(glossy->reflect), vselect(eta == 0, 1, fresnel));
}

static ALWAYS_INLINE Fractions fractions_of(const Bsdf *bsdf) {
    const LobeSum *sum = bsdf->data;
    Float cosine = vz(bsdf->view_above);
    Fractions fractions = {sum3(sum->diffuse), sum3(sum->translucent),
                           glossy_fraction(&sum->glossy, glossy_eta(bsdf), cosine)};
    fractions.total = fractions.diffuse + fractions.translucent + fractions.glossy;
    if (vany(has_flag(bsdf->lobes, LOBE_SPECULAR))) {
        Float fresnel = fresnel_dielectric(cosine, eta_beyond(bsdf, sum->clear_eta));
        fractions.total += sum3(add3(sum->mirror, lerp3(sum->clear_transmit, sum->clear_reflect, fresnel)));
    }
    return fractions;
}

static ALWAYS_INLINE BsdfValue eval_glossy(const Glass *glossy, Float eta, Float3 view, Float3 direction) {
    FacetValue lobe = microfacet_reflection(&glossy->facets, view, direction);
    Float fresnel = vany(eta > 0) ? vselect(eta > 0, fresnel_dielectric(lobe.cosine, eta), 1) : splat(1);
    BsdfValue opaque = {mul3(glossy->reflect, lobe.value * fresnel), lobe.pdf};
    Mask transmits = is_lit3(glossy->transmit);
    return vany(transmits) ? value_select(transmits, glass_eval_rough(glossy, glossy->eta, view, direction), opaque)
                           : opaque;
}

static BsdfValue eval_with(const Bsdf *bsdf, const Fractions *fractions, Float3 direction) {
    const LobeSum *sum = bsdf->data;
    Mask is_above = vz(direction) > 0;
    BsdfValue result = lambert_eval(select3(is_above, sum->diffuse, sum->translucent), vabs(vz(direction)));
    result.pdf *= vselect(is_above, fractions->diffuse, fractions->translucent);
    if (any_needs(bsdf, fractions->glossy > 0)) {
        BsdfValue glossy = eval_glossy(&sum->glossy, glossy_eta(bsdf), bsdf->view_above, direction);
        result = add_lobe(result, value_where(fractions->glossy > 0, glossy), fractions->glossy);
    }
    result.pdf /= fractions->total;
    return result;
}

static BsdfValue eval(const Bsdf *bsdf, Float3 direction) {
    Fractions fractions = fractions_of(bsdf);
    return eval_with(bsdf, &fractions, direction);
}

static Mask sample_glossy(const Glass *glossy, Float3 view, Float3 u, Float3 *direction) {
    Mask transmits = is_lit3(glossy->transmit);
    Float3 crossing = ZERO3;
    Mask found = vany(transmits) ? glass_sample_rough(glossy, glossy->eta, view, u, &crossing) : NO_LANES;
    *direction = select3(transmits, crossing, microfacet_sample_reflection(&glossy->facets, view, vx(u), vy(u)));
    return (transmits & found) | (vnot(transmits) & (vz(*direction) > 0));
}

static BsdfSample sample_non_delta(const Bsdf *bsdf, const Fractions *fractions, Float3 u, Float pick) {
    const LobeSum *sum = bsdf->data;
    Float matte = fractions->diffuse + fractions->translucent;
    Float3 direction = mul3(warp_cosine(vx(u), vy(u)), float3(1, 1, vselect(pick < fractions->diffuse, 1, -1)));
    Mask found = pick < matte;
    if (any_needs(bsdf, vnot(found) & (fractions->glossy > 0))) {
        Float3 glossy;
        u = float3(vx(u), vy(u), vclamp((pick - matte) / fractions->glossy, 0, ONE_BELOW));
        found |= sample_glossy(&sum->glossy, bsdf->view_above, u, &glossy);
        direction = select3(pick < matte, direction, glossy);
    }
    return take_non_delta(direction, value_where(found, eval_with(bsdf, fractions, direction)));
}

static BsdfSample sample(const Bsdf *bsdf, Float3 u) {
    Fractions fractions = fractions_of(bsdf);
    Float pick = vz(u) * fractions.total;
    Float rough = fractions.diffuse + fractions.translucent + fractions.glossy;
    BsdfSample result = any_needs(bsdf, pick < rough) ? sample_non_delta(bsdf, &fractions, u, pick) : (BsdfSample){0};
    if (!any_needs(bsdf, pick >= rough)) {
        return result;
    }
    SpecularLobes lobes = specular(bsdf);
    Float perfect = sum3(add3(lobes.reflected.weight, lobes.transmitted.weight));
    Float within = vmin((pick - rough) / perfect, ONE_BELOW);
    return sample_select(pick < rough, result, choose_specular(lobes, within, perfect / fractions.total));
}

static Float3 albedo(const Bsdf *bsdf) {
    const LobeSum *sum = bsdf->data;
    Float3 glossy = select3(sum->glossy.eta == 0, sum->glossy.reflect, sum->glossy.transmit);
    Float3 matte = add3(sum->diffuse, sum->translucent);
    return reflectance_of(add3(add3(matte, glossy), add3(sum->mirror, sum->clear_transmit)));
}

static Float3 diffuse(const Bsdf *bsdf, Float3 direction) {
    return mul3(((const LobeSum *)bsdf->data)->diffuse, vz(direction) * INV_PI);
}

static const BsdfModel model = {eval, sample, specular, albedo, .diffuse = diffuse};

Scattering lobe_sum_prepare(LobeSum *sum) {
    _Static_assert(sizeof *sum <= sizeof(BsdfStorage), "a sum of lobes must fit in a Bsdf");
    Int shiny = lobes_if_lit(sum->glossy.reflect, LOBE_NON_DELTA) |
                lobes_if_lit(sum->glossy.transmit, LOBE_NON_DELTA | LOBE_TRANSMIT) |
                lobes_if_lit(add3(sum->mirror, sum->clear_reflect), LOBE_SPECULAR) |
                lobes_if_lit(sum->clear_transmit, LOBE_SPECULAR | LOBE_TRANSMIT);
    Int others = shiny | lobes_if_lit(sum->translucent, LOBE_NON_DELTA | LOBE_TRANSMIT);
    if (!vany(others != 0)) {
        return lambert_prepare_any(sum->diffuse, sum);
    }
    Microfacet *facets = &sum->glossy.facets;
    if (vany(facets->is_smooth)) {
        *facets = microfacet(vselect(facets->is_smooth, SMOOTH_ALPHA, facets->alpha.x),
                             vselect(facets->is_smooth, SMOOTH_ALPHA, facets->alpha.y));
    }
    sum->clear_eta = index_of(splat3(sum->clear_eta));
    return (Scattering){&model, others | lobes_if_lit(sum->diffuse, LOBE_NON_DELTA), .is_matte = shiny == 0};
}
