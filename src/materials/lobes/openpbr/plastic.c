// The commonest surface, a dielectric's highlight over a diffuse base, without the work of sharing light among layers.
#include "materials/lobes/openpbr/slabs.h"

typedef struct Plastic {
    Microfacet facets;
    FacetAlbedos albedos;
    Float eta;
    Float3 color, gloss_color;
    Float3 body; // the colour, over pi and the mean of what gets under the facets
    Float mean_color, mean_gloss;
} Plastic;

typedef struct Split {
    Float gloss;       // the fraction that the facets reflect
    Float probability; // of choosing them
} Split;

static ALWAYS_INLINE Float reflected(const Plastic *plastic, Float3 direction) {
    Mask is_smooth = plastic->facets.is_smooth;
    Float rough = vall(is_smooth) ? splat(0) : vmin(GLOSS_REFLECTED(facet_albedos_at(&plastic->albedos, direction)), 1);
    return vany(is_smooth) ? vselect(is_smooth, fresnel_dielectric(vz(direction), plastic->eta), rough) : rough;
}

static ALWAYS_INLINE Split split_view(const Plastic *plastic, Float3 view) {
    Float gloss = reflected(plastic, view);
    Float highlight = (gloss + vselect(plastic->facets.is_smooth, 0, LEAST_HIGHLIGHT)) * plastic->mean_gloss;
    return (Split){gloss, highlight / (highlight + (1 - gloss) * plastic->mean_color + 1e-30f)};
}

static ALWAYS_INLINE BsdfValue value_of(const Plastic *plastic, Float3 view, Split split, Float3 direction) {
    Float cosine = vmax(vz(direction), 0);
    Float under = (1 - split.gloss) * (1 - reflected(plastic, float3(vx(direction), vy(direction), cosine)));
    BsdfValue result = {mul3(plastic->body, under * cosine), (1 - split.probability) * cosine * INV_PI};
    if (vall(plastic->facets.is_smooth)) {
        return result;
    }
    FacetValue lobe = microfacet_reflection(&plastic->facets, view, direction);
    BsdfValue highlight = {mul3(plastic->gloss_color, lobe.value * fresnel_dielectric(lobe.cosine, plastic->eta)),
                           lobe.pdf};
    return add_lobe(result, value_where(vnot(plastic->facets.is_smooth), highlight), split.probability);
}

static BsdfValue eval(const Bsdf *bsdf, Float3 direction) {
    return value_of(bsdf->data, bsdf->view_above, split_view(bsdf->data, bsdf->view_above), direction);
}

static SpecularLobes specular(const Bsdf *bsdf) {
    const Plastic *plastic = bsdf->data;
    Float fresnel = fresnel_dielectric(vz(bsdf->view_above), plastic->eta);
    return (SpecularLobes){mirror_lobe(bsdf->view_above, mul3(plastic->gloss_color, fresnel))};
}

static BsdfSample sample(const Bsdf *bsdf, Float3 u) {
    const Plastic *plastic = bsdf->data;
    Float3 view = bsdf->view_above, direction = warp_cosine(vx(u), vy(u));
    Split split = split_view(plastic, view);
    Mask on_facets = vz(u) >= 1 - split.probability, is_perfect = on_facets & plastic->facets.is_smooth;
    if (vany(on_facets & vnot(is_perfect))) {
        direction = select3(on_facets, microfacet_sample_reflection(&plastic->facets, view, vx(u), vy(u)), direction);
    }
    BsdfSample result = take_non_delta(direction, value_of(plastic, view, split, direction));
    if (!vany(is_perfect)) {
        return result;
    }
    BsdfSample mirror = mirror_lobe(view, mul3(plastic->gloss_color, split.gloss));
    return sample_select(is_perfect, take_specular(mirror, split.probability), result);
}

static Float3 albedo(const Bsdf *bsdf) {
    return ((const Plastic *)bsdf->data)->color;
}

static Float3 diffuse(const Bsdf *bsdf, Float3 direction) {
    const Plastic *plastic = bsdf->data;
    return mul3(plastic->body,
                (1 - reflected(plastic, bsdf->view_above)) * (1 - reflected(plastic, direction)) * vz(direction));
}

Scattering plastic_prepare(const Float3 *inputs, const OpenPbrTables *tables, void *storage) {
    static const BsdfModel model = {eval, sample, specular, albedo, .diffuse = diffuse};
    Plastic *plastic = storage;
    OpenPbrFacets facets = openpbr_facets(inputs, tables);
    plastic->facets = microfacet_stretched(facets.width, facets.anisotropy);
    plastic->albedos = facet_albedos(tables->gloss, facets.width, facets.anisotropy, facets.gloss_eta);
    plastic->eta = facets.gloss_eta;
    plastic->color = mul3(reflectance_of(inputs[BASE_COLOR]), vsaturate(vx(inputs[BASE_WEIGHT])));
    plastic->gloss_color = reflectance_of(inputs[SPECULAR_COLOR]);
    plastic->body =
        mul3(plastic->color, INV_PI / vmax(1 - GLOSS_REFLECTED(facet_albedos_mean(&plastic->albedos)), 1e-6f));
    plastic->mean_color = mean3(plastic->color);
    plastic->mean_gloss = mean3(plastic->gloss_color);
    return (Scattering){&model, lobes_if_lit(plastic->color, LOBE_NON_DELTA) |
                                    iselect(plastic->facets.is_smooth, LOBE_SPECULAR, LOBE_NON_DELTA)};
}
