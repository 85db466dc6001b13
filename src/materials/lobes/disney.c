#include "materials/lobes/disney.h"

enum { MATTE, FACETS, COAT, CLEAR, TRANSLUCENT, BENEATH, LOBES };

static ALWAYS_INLINE Float schlick_weight(Float cosine) {
    Float rest = vsaturate(1 - cosine);
    return vsquare(vsquare(rest)) * rest;
}

static Float3 fresnel_of(const Bsdf *bsdf, Float cosine) {
    const Disney *disney = bsdf->data;
    return lerp3(fresnel_dielectric(cosine, eta_beyond(bsdf, disney->eta)),
                 lerp3(disney->head_on, 1.0f, schlick_weight(cosine)), disney->metallic);
}

static void find_probabilities(const Bsdf *bsdf, Float probabilities[LOBES]) {
    const Disney *disney = bsdf->data;
    Float cosine = vz(bsdf->view_above);
    probabilities[MATTE] = mean3(madd3(add3(disney->retro, disney->sheen), 0.1f, add3(disney->diffuse, disney->flat)));
    probabilities[FACETS] = mean3(fresnel_of(bsdf, cosine)) + 0.05f;
    probabilities[COAT] = disney->coat * 0.03f;
    probabilities[CLEAR] = mean3(disney->clear);
    probabilities[TRANSLUCENT] = mean3(disney->translucent);
    probabilities[BENEATH] = disney->beneath * (1 - fresnel_dielectric(cosine, disney->eta));
    Float total = splat(0);
    for (int i = 0; i < LOBES; i++) {
        total += probabilities[i];
    }
    for (int i = 0; i < LOBES; i++) {
        probabilities[i] /= total;
    }
}

// Disney masks the two directions separately. This is that over the correlated masking.
static Float separate_masking(const Microfacet *facets, Float3 view, Float3 direction) {
    Float near = vz(view), far = vabs(vz(direction));
    Float near_reach = microfacet_reach(facets, view), far_reach = microfacet_reach(facets, direction);
    return 2 * (near_reach * far + far_reach * near) / ((near + near_reach) * (far + far_reach));
}

// Over cosine / pi.
static Float3 matte_value(const Disney *disney, Float view_cosine, Float cosine, Float facet_cosine) {
    Float near = schlick_weight(view_cosine), far = schlick_weight(cosine);
    Float grazing = disney->roughness * vsquare(facet_cosine);
    Float flat = vlerp(1, grazing, near) * vlerp(1, grazing, far) * (1 / (view_cosine + cosine) - 0.5f) + 0.5f;
    Float3 value = madd3(disney->diffuse, (1 - 0.5f * near) * (1 - 0.5f * far), mul3(disney->flat, 1.25f * flat));
    value = madd3(disney->retro, 2 * grazing * (near + far + near * far * (2 * grazing - 1)), value);
    return madd3(disney->sheen, PI * schlick_weight(facet_cosine), value);
}

// Berry's distribution, under the masking of a GGX lobe of width 0.25.
static BsdfValue coat_value(const Disney *disney, Float3 view, Float3 direction) {
    Float3 half = normalize3(add3(view, direction));
    Float alpha2 = vsquare(disney->coat_alpha), facet_cosine = dot3(view, half);
    Float density =
        (alpha2 - 1) / (PI * vlog(alpha2) * (vsquare(vx(half)) + vsquare(vy(half)) + alpha2 * vsquare(vz(half))));
    Microfacet mask = microfacet(splat(0.25f), splat(0.25f));
    Float masking = (vz(view) + microfacet_reach(&mask, view)) * (vz(direction) + microfacet_reach(&mask, direction));
    Float fresnel = vlerp(0.04f, 1, schlick_weight(facet_cosine));
    return (BsdfValue){splat3(0.25f * disney->coat * density * fresnel * vz(direction) / masking),
                       0.25f * density * vz(half) / vmax(facet_cosine, 1e-6f)};
}

static BsdfValue eval_above(const Bsdf *bsdf, const Float probabilities[LOBES], Float3 direction) {
    const Disney *disney = bsdf->data;
    Float3 view = bsdf->view_above;
    FacetValue lobe = microfacet_reflection(&disney->facets, view, direction);
    Float spread = vz(direction) * INV_PI;
    BsdfValue sum = {mul3(matte_value(disney, vz(view), vz(direction), lobe.cosine), spread),
                     probabilities[MATTE] * spread};
    Float3 highlight =
        mul3(fresnel_of(bsdf, lobe.cosine), lobe.value * separate_masking(&disney->facets, view, direction));
    sum = add_lobe(sum, (BsdfValue){highlight, lobe.pdf}, probabilities[FACETS]);
    return vany(disney->coat > 0) ? add_lobe(sum, coat_value(disney, view, direction), probabilities[COAT]) : sum;
}

static BsdfValue eval_below(const Bsdf *bsdf, const Float probabilities[LOBES], Float3 direction) {
    const Disney *disney = bsdf->data;
    Float eta = eta_beyond(bsdf, disney->eta), spread = -vz(direction) * INV_PI;
    FacetValue lobe = microfacet_refraction(&disney->clear_facets, bsdf->view_above, direction, eta);
    Float value = lobe.value * (1 - fresnel_dielectric(lobe.cosine, eta)) / (eta * eta);
    if (!disney->is_thin) {
        value *= separate_masking(&disney->facets, bsdf->view_above, direction);
    }
    return add_lobe((BsdfValue){mul3(disney->translucent, spread), probabilities[TRANSLUCENT] * spread},
                    (BsdfValue){mul3(disney->clear, value), lobe.pdf}, probabilities[CLEAR]);
}

static BsdfValue eval_with(const Bsdf *bsdf, const Float probabilities[LOBES], Float3 direction) {
    Mask is_above = vz(direction) > 0;
    BsdfValue above = eval_above(bsdf, probabilities, direction);
    above.value = max3(above.value, 0.0f);
    return vany(vnot(is_above) & has_flag(bsdf->lobes, LOBE_TRANSMIT))
               ? value_select(is_above, above,
                              value_where(vz(direction) < 0, eval_below(bsdf, probabilities, direction)))
               : value_where(is_above, above);
}

static BsdfValue eval(const Bsdf *bsdf, Float3 direction) {
    Float probabilities[LOBES];
    find_probabilities(bsdf, probabilities);
    return eval_with(bsdf, probabilities, direction);
}

static Float3 draw_direction(const Bsdf *bsdf, Int lobe, Float3 u, Mask *is_found) {
    const Disney *disney = bsdf->data;
    Float3 view = bsdf->view_above;
    Float3 direction = mul3(warp_cosine(vx(u), vy(u)), float3(1, 1, vselect(lobe == (int)MATTE, 1, -1)));
    direction =
        select3(lobe == (int)FACETS, microfacet_sample_reflection(&disney->facets, view, vx(u), vy(u)), direction);
    if (vany(lobe == (int)COAT)) {
        Float alpha2 = vsquare(disney->coat_alpha);
        Float sine = vsafe_sqrt((vexp(vlog(alpha2) * (1 - vx(u))) - alpha2) / (1 - alpha2));
        Float2 rim = warp_circle(vy(u));
        direction = select3(lobe == (int)COAT,
                            reflect3(view, float3(sine * rim.x, sine * rim.y, vsafe_sqrt(1 - sine * sine))), direction);
    }
    *is_found = ALL_LANES;
    if (vany(lobe == (int)CLEAR)) {
        Float3 half = microfacet_sample_normal(&disney->clear_facets, view, vx(u), vy(u)), refracted;
        *is_found = refract(view, half, eta_beyond(bsdf, disney->eta), &refracted) | (lobe != (int)CLEAR);
        direction = select3(lobe == (int)CLEAR, refracted, direction);
    }
    *is_found &= (vz(direction) < 0) == (lobe >= (int)CLEAR);
    return direction;
}

static BsdfSample sample(const Bsdf *bsdf, Float3 u) {
    const Disney *disney = bsdf->data;
    Float probabilities[LOBES];
    find_probabilities(bsdf, probabilities);
    Int lobe = isplat(MATTE);
    Float before = splat(0);
    for (int i = 0; i < LOBES; i++) {
        lobe = iselect((vz(u) >= before) & (probabilities[i] > 0), i, lobe);
        before += probabilities[i];
    }
    Mask is_found;
    Float3 direction = draw_direction(bsdf, lobe, u, &is_found);
    BsdfSample result = take_non_delta(direction, value_where(is_found, eval_with(bsdf, probabilities, direction)));
    result.eta = vselect((vz(direction) < 0) & is_lit3(disney->clear), eta_beyond(bsdf, disney->eta), 1);
    Float let_in = disney->beneath * (1 - fresnel_dielectric(vz(bsdf->view_above), disney->eta));
    BsdfSample walk = {direction, splat3(let_in / probabilities[BENEATH]), probabilities[BENEATH], splat(1),
                       isplat(LOBE_SUBSURFACE | LOBE_TRANSMIT)};
    return sample_select(lobe == (int)BENEATH, walk, result);
}

static Float3 albedo(const Bsdf *bsdf) {
    return ((const Disney *)bsdf->data)->color;
}

static Float3 diffuse(const Bsdf *bsdf, Float3 direction) {
    Float cosine = dot3(direction, normalize3(add3(direction, bsdf->view_above)));
    return mul3(matte_value(bsdf->data, vz(bsdf->view_above), vz(direction), cosine), vz(direction) * INV_PI);
}

static const BsdfModel model = {eval, sample, .albedo = albedo, .diffuse = diffuse};

Scattering disney_prepare(Disney *disney) {
    _Static_assert(sizeof *disney <= sizeof(BsdfStorage), "its lobes must fit in a Bsdf");
    return (Scattering){&model, LOBE_NON_DELTA | lobes_if_lit(add3(disney->clear, disney->translucent), LOBE_TRANSMIT) |
                                    iselect(disney->beneath > 0, LOBE_SUBSURFACE | LOBE_TRANSMIT, 0)};
}
