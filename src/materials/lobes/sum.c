#include "materials/lobes/sum.h"

#include "materials/lobes/lambert.h"

// The lobes' fractions of the light from one view, summed over the channels.
typedef struct Fractions {
    float diffuse, translucent, glossy;
    float total; // with the perfect lobes
} Fractions;

static int specular(const Bsdf *bsdf, BsdfSample lobes[2]) {
    const LobeSum *sum = bsdf->data;
    float eta = eta_beyond(bsdf, sum->clear_eta);
    float fresnel = fresnel_dielectric(bsdf->view_above[2], eta);
    Vec3 reflected = sum->mirror + sum->clear_reflect * fresnel;
    Vec3 transmitted = sum->clear_transmit * (1 - fresnel);
    int count = 0;
    if (mask_any(reflected > 0)) {
        lobes[count++] = mirror_lobe(bsdf->view_above, reflected);
    }
    if (mask_any(transmitted > 0)) {
        lobes[count++] = window_lobe(bsdf->view_above, eta, transmitted);
    }
    return count;
}

static inline float glossy_eta(const Bsdf *bsdf) {
    const LobeSum *sum = bsdf->data;
    return sum->glossy_has_sides ? eta_beyond(bsdf, sum->glossy.eta) : sum->glossy.eta;
}

static float glossy_fraction(const Glass *glossy, float eta, float cosine) {
    if (eta == 0) {
        return vec3_sum(glossy->reflect);
    }
    // A highlight holds little of the light, but lights are hard to find in it by any other means.
    // So its fraction is Fresnel's curve in outline: raised head-on, and soon rising where the index is below 1.
    float grazing = square(1 - cosine);
    float fresnel = lerp(0.15f, 0.85f, eta < 1 ? minf(4 * grazing, 1) : square(grazing));
    return vec3_sum(vec3_lerp(glossy->transmit, glossy->reflect, fresnel));
}

static ALWAYS_INLINE Fractions fractions_of(const Bsdf *bsdf) {
    const LobeSum *sum = bsdf->data;
    float cosine = bsdf->view_above[2];
    Fractions fractions = {vec3_sum(sum->diffuse), vec3_sum(sum->translucent),
                           glossy_fraction(&sum->glossy, glossy_eta(bsdf), cosine), 0};
    fractions.total = fractions.diffuse + fractions.translucent + fractions.glossy;
    if (bsdf->lobes & LOBE_SPECULAR) {
        float fresnel = fresnel_dielectric(cosine, eta_beyond(bsdf, sum->clear_eta));
        fractions.total += vec3_sum(sum->mirror + vec3_lerp(sum->clear_transmit, sum->clear_reflect, fresnel));
    }
    return fractions;
}

static ALWAYS_INLINE BsdfValue eval_glossy(const Glass *glossy, float eta, Vec3 view, Vec3 direction) {
    if (mask_any(glossy->transmit > 0)) {
        return glass_eval_rough(glossy, glossy->eta, view, direction);
    }
    if (direction[2] <= 0) {
        return (BsdfValue){0};
    }
    FacetValue lobe = microfacet_reflection(&glossy->facets, view, direction);
    float fresnel = eta > 0 ? fresnel_dielectric(lobe.cosine, eta) : 1;
    return (BsdfValue){glossy->reflect * (lobe.value * fresnel), lobe.pdf};
}

static ALWAYS_INLINE BsdfValue eval_with(const Bsdf *bsdf, Fractions fractions, Vec3 direction) {
    const LobeSum *sum = bsdf->data;
    bool is_above = direction[2] > 0;
    BsdfValue result = lambert_eval(is_above ? sum->diffuse : sum->translucent, fabsf(direction[2]));
    result.pdf *= is_above ? fractions.diffuse : fractions.translucent;
    if (fractions.glossy > 0) {
        BsdfValue glossy = eval_glossy(&sum->glossy, glossy_eta(bsdf), bsdf->view_above, direction);
        result.value += glossy.value;
        result.pdf += glossy.pdf * fractions.glossy;
    }
    result.pdf /= fractions.total;
    return result;
}

static BsdfValue eval(const Bsdf *bsdf, Vec3 direction) {
    return eval_with(bsdf, fractions_of(bsdf), direction);
}

static bool sample_glossy(const Glass *glossy, Vec3 view, Vec3 u, Vec3 *direction) {
    if (mask_any(glossy->transmit > 0)) {
        return glass_sample_rough(glossy, glossy->eta, view, u, direction);
    }
    *direction = microfacet_sample_reflection(&glossy->facets, view, u[0], u[1]);
    return (*direction)[2] > 0;
}

// `pick` is uniform up to the perfect lobes' fraction of `total`.
static bool sample_perfect(const Bsdf *bsdf, float pick, float total, BsdfSample *result) {
    BsdfSample lobes[2];
    int count = specular(bsdf, lobes);
    if (count == 0) {
        return false;
    }
    BsdfSample lobe = lobes[pick < vec3_sum(lobes[0].weight) ? 0 : count - 1];
    return take_specular(lobe, vec3_sum(lobe.weight) / total, result);
}

static bool sample(const Bsdf *bsdf, Vec3 u, BsdfSample *result) {
    const LobeSum *sum = bsdf->data;
    Fractions fractions = fractions_of(bsdf);
    float pick = u[2] * fractions.total;
    float matte = fractions.diffuse + fractions.translucent;
    Vec3 direction;
    if (pick < matte) {
        direction = warp_cosine(u[0], u[1]) * vec3(1, 1, pick < fractions.diffuse ? 1 : -1);
    } else if (pick < matte + fractions.glossy) {
        u[2] = minf((pick - matte) / fractions.glossy, ONE_BELOW);
        if (!sample_glossy(&sum->glossy, bsdf->view_above, u, &direction)) {
            return false;
        }
    } else {
        return sample_perfect(bsdf, pick - matte - fractions.glossy, fractions.total, result);
    }
    return take_rough(direction, eval_with(bsdf, fractions, direction), 1, result);
}

static Vec3 albedo(const Bsdf *bsdf) {
    const LobeSum *sum = bsdf->data;
    Vec3 glossy = sum->glossy.eta == 0 ? sum->glossy.reflect : sum->glossy.transmit;
    return reflectance_of(sum->diffuse + sum->translucent + glossy + sum->mirror + sum->clear_transmit);
}

static const BsdfModel model = {eval, sample, specular, albedo};
static const BsdfModel smooth_model = {.sample = sample_specular_lobes, .specular = specular, .albedo = albedo};
static const BsdfModel matte_model = {.eval = eval, .sample = sample, .albedo = albedo, .is_matte = true};

Scattering lobe_sum_prepare(LobeSum *sum) {
    _Static_assert(sizeof *sum <= BSDF_STORAGE, "a sum of lobes must fit in a Bsdf");
    unsigned shiny = lobes_if_lit(sum->glossy.reflect, LOBE_NON_DELTA) |
                     lobes_if_lit(sum->glossy.transmit, LOBE_NON_DELTA | LOBE_TRANSMIT) |
                     lobes_if_lit(sum->mirror + sum->clear_reflect, LOBE_SPECULAR) |
                     lobes_if_lit(sum->clear_transmit, LOBE_SPECULAR | LOBE_TRANSMIT);
    unsigned others = shiny | lobes_if_lit(sum->translucent, LOBE_NON_DELTA | LOBE_TRANSMIT);
    if (!others) {
        return lambert_prepare(sum->diffuse, sum);
    }
    if (sum->glossy.facets.is_smooth) {
        sum->glossy.facets = microfacet(SMOOTH_ALPHA, SMOOTH_ALPHA);
    }
    sum->clear_eta = index_of(vec3_splat(sum->clear_eta));
    unsigned lobes = others | lobes_if_lit(sum->diffuse, LOBE_NON_DELTA);
    if (!(lobes & LOBE_NON_DELTA)) {
        return (Scattering){&smooth_model, lobes};
    }
    return (Scattering){shiny ? &model : &matte_model, lobes};
}
