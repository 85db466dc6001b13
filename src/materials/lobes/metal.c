#include "materials/lobes/metal.h"

typedef struct Metal {
    MetalIndex index;
    Microfacet facets;
} Metal;

static BsdfValue eval(const Bsdf *bsdf, Float3 direction) {
    const Metal *metal = bsdf->data;
    FacetValue lobe = microfacet_reflection(&metal->facets, bsdf->view_above, direction);
    return (BsdfValue){mul3(fresnel_metal(&metal->index, lobe.cosine), lobe.value), lobe.pdf};
}

static SpecularLobes specular(const Bsdf *bsdf) {
    const Metal *metal = bsdf->data;
    return (SpecularLobes){mirror_lobe(bsdf->view_above, fresnel_metal(&metal->index, vz(bsdf->view_above)))};
}

static BsdfSample sample(const Bsdf *bsdf, Float3 u) {
    const Metal *metal = bsdf->data;
    Mask is_smooth = metal->facets.is_smooth;
    if (vall(is_smooth)) {
        return specular(bsdf).reflected;
    }
    Float3 direction = microfacet_sample_reflection(&metal->facets, bsdf->view_above, vx(u), vy(u));
    BsdfSample rough = take_non_delta(direction, eval(bsdf, direction));
    return vany(is_smooth) ? sample_select(is_smooth, specular(bsdf).reflected, rough) : rough;
}

static Float3 albedo(const Bsdf *bsdf) {
    const Metal *metal = bsdf->data;
    return fresnel_metal(&metal->index, splat(1));
}

static const BsdfModel model = {eval, sample, specular, albedo};

Scattering metal_prepare(MetalIndex index, Microfacet facets, void *storage) {
    *(Metal *)storage = (Metal){index, facets};
    return (Scattering){&model, iselect(facets.is_smooth, LOBE_SPECULAR, LOBE_NON_DELTA)};
}
