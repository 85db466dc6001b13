#include "materials/lobes/metal.h"

typedef struct Metal {
    MetalIndex index;
    Microfacet facets;
} Metal;

static BsdfValue eval(const Bsdf *bsdf, Vec3 direction) {
    const Metal *metal = bsdf->data;
    if (direction[2] <= 0) {
        return (BsdfValue){0};
    }
    FacetValue lobe = microfacet_reflection(&metal->facets, bsdf->view_above, direction);
    return (BsdfValue){fresnel_metal(&metal->index, lobe.cosine) * lobe.value, lobe.pdf};
}

static int specular(const Bsdf *bsdf, BsdfSample lobes[2]) {
    const Metal *metal = bsdf->data;
    lobes[0] = mirror_lobe(bsdf->view_above, fresnel_metal(&metal->index, bsdf->view_above[2]));
    return 1;
}

static bool sample(const Bsdf *bsdf, Vec3 u, BsdfSample *result) {
    const Metal *metal = bsdf->data;
    if (metal->facets.is_smooth) {
        *result = mirror_lobe(bsdf->view_above, fresnel_metal(&metal->index, bsdf->view_above[2]));
        return true;
    }
    Vec3 direction = microfacet_sample_reflection(&metal->facets, bsdf->view_above, u[0], u[1]);
    return take_rough(direction, eval(bsdf, direction), 1, result);
}

static Vec3 albedo(const Bsdf *bsdf) {
    const Metal *metal = bsdf->data;
    return fresnel_metal(&metal->index, 1);
}

static const BsdfModel model = {eval, sample, specular, albedo};

Scattering metal_prepare(MetalIndex index, Microfacet facets, void *storage) {
    *(Metal *)storage = (Metal){index, facets};
    return (Scattering){&model, facets.is_smooth ? LOBE_SPECULAR : LOBE_NON_DELTA};
}
