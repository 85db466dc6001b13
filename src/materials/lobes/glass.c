#include "materials/lobes/glass.h"

static float reflection_probability(const Glass *glass, float fresnel) {
    float reflected = fresnel * vec3_sum(glass->reflect);
    return reflected / maxf(reflected + (1 - fresnel) * vec3_sum(glass->transmit), 1e-30f);
}

BsdfValue glass_eval_rough(const Glass *glass, float eta, Vec3 view, Vec3 direction) {
    if (direction[2] > 0) {
        FacetValue lobe = microfacet_reflection(&glass->facets, view, direction);
        float fresnel = fresnel_dielectric(lobe.cosine, eta);
        return (BsdfValue){glass->reflect * (fresnel * lobe.value), lobe.pdf * reflection_probability(glass, fresnel)};
    }
    FacetValue lobe = microfacet_refraction(&glass->facets, view, direction, eta);
    float fresnel = fresnel_dielectric(lobe.cosine, eta);
    return (BsdfValue){glass->transmit * ((1 - fresnel) * lobe.value / (eta * eta)),
                       lobe.pdf * (1 - reflection_probability(glass, fresnel))};
}

bool glass_sample_rough(const Glass *glass, float eta, Vec3 view, Vec3 u, Vec3 *direction) {
    Vec3 half = microfacet_sample_normal(&glass->facets, view, u[0], u[1]);
    if (u[2] < reflection_probability(glass, fresnel_dielectric(maxf(vec3_dot(view, half), 0), eta))) {
        *direction = vec3_reflect(view, half);
        return (*direction)[2] > 0;
    }
    return refract(view, half, eta, direction) && (*direction)[2] < 0;
}

bool sample_specular_lobes(const Bsdf *bsdf, Vec3 u, BsdfSample *sample) {
    BsdfSample lobes[2];
    int count = bsdf->model->specular(bsdf, lobes);
    if (count < 2) {
        return count == 1 && take_specular(lobes[0], 1, sample);
    }
    float probability = vec3_sum(lobes[0].weight) / vec3_sum(lobes[0].weight + lobes[1].weight);
    return u[2] < probability ? take_specular(lobes[0], probability, sample)
                              : take_specular(lobes[1], 1 - probability, sample);
}

static BsdfValue eval(const Bsdf *bsdf, Vec3 direction) {
    const Glass *glass = bsdf->data;
    return glass_eval_rough(glass, eta_beyond(bsdf, glass->eta), bsdf->view_above, direction);
}

static int specular(const Bsdf *bsdf, BsdfSample lobes[2]) {
    const Glass *glass = bsdf->data;
    float eta = eta_beyond(bsdf, glass->eta);
    float fresnel = fresnel_dielectric(bsdf->view_above[2], eta);
    int count = 0;
    if (mask_any(glass->reflect * fresnel > 0)) {
        lobes[count++] = mirror_lobe(bsdf->view_above, glass->reflect * fresnel);
    }
    if (mask_any(glass->transmit * (1 - fresnel) > 0)) {
        lobes[count++] = window_lobe(bsdf->view_above, eta, glass->transmit * (1 - fresnel));
    }
    return count;
}

static bool sample_smooth(const Glass *glass, float eta, Vec3 view, float u, BsdfSample *sample) {
    float fresnel = fresnel_dielectric(view[2], eta);
    float probability = reflection_probability(glass, fresnel);
    if (u < probability) {
        return take_specular(mirror_lobe(view, glass->reflect * fresnel), probability, sample);
    }
    return fresnel < 1 &&
           take_specular(window_lobe(view, eta, glass->transmit * (1 - fresnel)), 1 - probability, sample);
}

bool glass_sample(const Glass *glass, float eta, Vec3 view, Vec3 u, BsdfSample *sample) {
    if (glass_is_smooth(glass)) {
        return sample_smooth(glass, eta, view, u[2], sample);
    }
    Vec3 direction;
    return glass_sample_rough(glass, eta, view, u, &direction) &&
           take_rough(direction, glass_eval_rough(glass, eta, view, direction), direction[2] < 0 ? eta : 1, sample);
}

static bool sample(const Bsdf *bsdf, Vec3 u, BsdfSample *result) {
    const Glass *glass = bsdf->data;
    return glass_sample(glass, eta_beyond(bsdf, glass->eta), bsdf->view_above, u, result);
}

static Vec3 albedo(const Bsdf *bsdf) {
    const Glass *glass = bsdf->data;
    return vec3_lerp(glass->transmit, glass->reflect, fresnel_dielectric(1, glass->eta));
}

static const BsdfModel model = {eval, sample, specular, albedo};

Scattering glass_prepare(Glass glass, void *storage) {
    *(Glass *)storage = glass;
    unsigned kind = glass_is_smooth(&glass) ? LOBE_SPECULAR : LOBE_NON_DELTA;
    return (Scattering){&model, lobes_if_lit(glass.reflect, kind) | lobes_if_lit(glass.transmit, kind | LOBE_TRANSMIT)};
}
