#include "materials/lobes/subsurface.h"

typedef struct Subsurface {
    Interior interior; // first, for `model_interior`
    Glass boundary;
    Vec3 color;
} Subsurface;

// A deep medium returns (1 - s) / (1 + 2 mu s) of a beam that enters at the cosine mu, where s is the root of its
// reduced absorption (Hapke 1981). Refraction keeps mu near 0.85. The function is its own inverse.
static Vec3 deep_albedo(Vec3 s) {
    return (1 - s) / (1 + 1.7f * s);
}

// The fraction of diffuse light that the boundary turns back inside (Egan and Hilgeman 1979).
static float inner_reflectance(float eta) {
    return eta > 1 ? clampf(-1.44f / (eta * eta) + 0.71f / eta + 0.668f + 0.0636f * eta, 0, 0.99f) : 0;
}

Interior interior_from_reflectance(Vec3 reflectance, Vec3 mean_free_path, float g, float eta) {
    float inner = inner_reflectance(eta);
    reflectance = reflectance_of(reflectance);
    Vec3 s = deep_albedo(reflectance / (1 - inner + inner * reflectance));
    Vec3 albedo = (1 - s * s) / (1 - g * s * s);
    Vec3 extinction = 1 / vec3_max(mean_free_path, vec3_splat(1e-8f));
    return (Interior){(1 - albedo) * extinction, albedo * extinction, g};
}

static BsdfValue eval(const Bsdf *bsdf, Vec3 direction) {
    const Subsurface *surface = bsdf->data;
    if (direction[2] <= 0) {
        return (BsdfValue){0};
    }
    return glass_eval_rough(&surface->boundary, surface->boundary.eta, bsdf->view_above, direction);
}

static int specular(const Bsdf *bsdf, BsdfSample lobes[2]) {
    const Glass *boundary = &((const Subsurface *)bsdf->data)->boundary;
    lobes[0] =
        mirror_lobe(bsdf->view_above, boundary->reflect * fresnel_dielectric(bsdf->view_above[2], boundary->eta));
    return 1;
}

static bool sample(const Bsdf *bsdf, Vec3 u, BsdfSample *result) {
    const Glass *boundary = &((const Subsurface *)bsdf->data)->boundary;
    if (!glass_sample(boundary, boundary->eta, bsdf->view_above, u, result)) {
        return false;
    }
    if (result->lobes & LOBE_TRANSMIT) {
        result->weight *= square(result->eta);
        result->eta = 1;
        result->lobes = LOBE_SUBSURFACE | LOBE_TRANSMIT;
    }
    return true;
}

static Vec3 albedo(const Bsdf *bsdf) {
    return ((const Subsurface *)bsdf->data)->color;
}

static const BsdfModel model = {eval, sample, specular, albedo};

Scattering subsurface_prepare(Interior interior, Glass boundary, void *storage) {
    interior.sigma_a = vec3_clamp(interior.sigma_a, 0, 1e12f);
    interior.sigma_s = vec3_clamp(interior.sigma_s, 0, 1e12f);
    Vec3 reduced = vec3_max(interior.sigma_a + interior.sigma_s * (1 - interior.g), vec3_splat(1e-20f));
    Vec3 free_albedo = deep_albedo(vec3_sqrt(interior.sigma_a / reduced));

    // The walk leaves the first time that it reaches the boundary. What would have been turned back and then absorbed
    // is taken off on the way in.
    float inner = inner_reflectance(boundary.eta);
    Vec3 kept = (1 - inner) / (1 - inner * free_albedo);
    boundary.transmit *= kept;
    *(Subsurface *)storage = (Subsurface){interior, boundary, free_albedo * kept};

    unsigned highlight = lobes_if_lit(boundary.reflect, glass_is_smooth(&boundary) ? LOBE_SPECULAR : LOBE_NON_DELTA);
    return (Scattering){&model, highlight | LOBE_SUBSURFACE | LOBE_TRANSMIT};
}
