#include "materials/lobes/coat.h"
#include "materials/lobes/lambert.h"

typedef struct CoatedDiffuse {
    Coat coat;
    Vec3 reflectance;
    Vec3 base;           // the reflectance with all its bounces, over the squared index
    float base_fraction; // of the light that reaches the base, how much comes out
} CoatedDiffuse;

// How the light from the viewer's direction divides.
typedef struct Split {
    float crossing, coat_probability;
} Split;

static inline Split split_at(const CoatedDiffuse *surface, float cosine) {
    Vec4 fractions = albedos_at(surface->coat.albedos, cosine);
    float total = fractions[COAT_REFLECTED] + fractions[COAT_CROSSING] * surface->base_fraction;
    return (Split){fractions[COAT_CROSSING], fractions[COAT_REFLECTED] / maxf(total, 1e-30f)};
}

static ALWAYS_INLINE BsdfValue eval_split(const CoatedDiffuse *surface, Split split, Vec3 view, Vec3 direction) {
    if (direction[2] <= 0) {
        return (BsdfValue){0};
    }
    float crossings = split.crossing * albedos_at(surface->coat.albedos, direction[2])[COAT_CROSSING];
    BsdfValue result = lambert_eval(surface->base * crossings, direction[2]);
    result.pdf *= 1 - split.coat_probability;
    if (!surface->coat.facets.is_smooth) {
        BsdfValue highlight = coat_eval(&surface->coat, view, direction);
        result.value += highlight.value;
        result.pdf += highlight.pdf * split.coat_probability;
    }
    return result;
}

static BsdfValue eval(const Bsdf *bsdf, Vec3 direction) {
    return eval_split(bsdf->data, split_at(bsdf->data, bsdf->view_above[2]), bsdf->view_above, direction);
}

static int specular(const Bsdf *bsdf, BsdfSample lobes[2]) {
    const CoatedDiffuse *surface = bsdf->data;
    lobes[0] = coat_mirror(&surface->coat, bsdf->view_above);
    return 1;
}

static bool sample(const Bsdf *bsdf, Vec3 u, BsdfSample *result) {
    const CoatedDiffuse *surface = bsdf->data;
    Vec3 view = bsdf->view_above;
    Split split = split_at(surface, view[2]);
    Vec3 direction;
    if (u[2] >= split.coat_probability) {
        direction = warp_cosine(u[0], u[1]);
    } else if (surface->coat.facets.is_smooth) {
        return take_specular(coat_mirror(&surface->coat, view), split.coat_probability, result);
    } else {
        direction = microfacet_sample_reflection(&surface->coat.facets, view, u[0], u[1]);
    }
    return take_rough(direction, eval_split(surface, split, view, direction), 1, result);
}

static Vec3 albedo(const Bsdf *bsdf) {
    const CoatedDiffuse *surface = bsdf->data;
    return surface->reflectance;
}

static const BsdfModel model = {eval, sample, specular, albedo};

// Bounces multiply spectra, and the square of a spectrum is not the square of its three channels: by channel, a vivid
// orange comes out a sixth too red. The difference goes as the series' curvature times products of the differences
// between channels. The factors are a least-squares fit to the smooth spectra of Jakob and Hanika (2019), which pbrt-v4
// uses, for 1,200 random colours; they halve the mean error. A grey is left as it is.
static Vec3 after_bounces(Vec3 color, float returned, int bounces) {
    float low = vec3_smallest(color);
    float high = vec3_largest(color);
    Vec4 levels = {low, 0.5f * (low + high), high, 1};
    levels *= geometric_series(levels * returned, bounces);
    float curvature = (levels[0] - 2 * levels[1] + levels[2]) / maxf(square(high - low), 1e-4f);

    float red = color[0] - color[1];
    float green = color[1] - color[2];
    Vec3 toward_red = green > 0 ? vec3(-1.153f, 0.231f, -0.197f) : vec3(-0.050f, -0.025f, -0.193f);
    Vec3 from_red = green > 0 ? vec3(-0.019f, 0.082f, -0.062f) : vec3(-0.363f, 0.184f, -0.391f);
    Vec3 shift = red * red * vec3(-0.251f, -0.065f, 0.054f) + green * green * vec3(0.193f, -0.102f, -0.104f) +
                 red * green * (red > 0 ? toward_red : from_red);
    return vec3_clamp(color * geometric_series(color * returned, bounces) + curvature * shift, 0, levels[3]);
}

Scattering coated_diffuse_prepare(const CoatTables *tables, Microfacet coat, Haze haze, Vec3 reflectance,
                                  void *storage) {
    CoatedDiffuse *surface = storage;
    surface->coat = coat_of(tables, coat);
    surface->reflectance = haze_over(haze, reflectance_of(reflectance));
    Vec4 mean = albedos_mean(surface->coat.albedos);
    surface->base =
        after_bounces(surface->reflectance, mean[COAT_RETURNED], tables->bounces) * (1 / square(tables->eta));
    surface->base_fraction = vec3_mean(surface->base) * mean[COAT_CROSSING];
    unsigned lobes = lobes_if_lit(surface->base, LOBE_NON_DELTA) | (coat.is_smooth ? LOBE_SPECULAR : LOBE_NON_DELTA);
    return (Scattering){&model, lobes};
}
