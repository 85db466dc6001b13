#include "materials/lobes/coat.h"
#include "materials/lobes/lambert.h"

typedef struct CoatedDiffuse {
    Coat coat;
    Float3 reflectance;
    Float3 base;         // the reflectance with all its bounces, over the squared index
    Float base_fraction; // of the light that reaches the base, how much comes out
} CoatedDiffuse;

// How the light from the viewer's direction divides.
typedef struct Split {
    Float crossing, coat_probability;
} Split;

static ALWAYS_INLINE Split split_at(const CoatedDiffuse *surface, Float cosine) {
    Float4 fractions = albedos_at(&surface->coat.albedos, cosine);
    Float total = COAT_REFLECTED(fractions) + COAT_CROSSING(fractions) * surface->base_fraction;
    return (Split){COAT_CROSSING(fractions), COAT_REFLECTED(fractions) / vmax(total, 1e-30f)};
}

static ALWAYS_INLINE BsdfValue eval_split(const CoatedDiffuse *surface, Split split, Float3 view, Float3 direction) {
    Float crossings = split.crossing * COAT_CROSSING(albedos_at(&surface->coat.albedos, vz(direction)));
    BsdfValue base = lambert_eval(mul3(surface->base, crossings), vz(direction));
    base.pdf *= 1 - split.coat_probability;
    return add_coat(base, &surface->coat, view, direction, split.coat_probability);
}

static BsdfValue eval(const Bsdf *bsdf, Float3 direction) {
    return eval_split(bsdf->data, split_at(bsdf->data, vz(bsdf->view_above)), bsdf->view_above, direction);
}

static SpecularLobes specular(const Bsdf *bsdf) {
    const CoatedDiffuse *surface = bsdf->data;
    return (SpecularLobes){coat_mirror(&surface->coat, bsdf->view_above)};
}

static BsdfSample sample(const Bsdf *bsdf, Float3 u) {
    const CoatedDiffuse *surface = bsdf->data;
    const Coat *coat = &surface->coat;
    Float3 view = bsdf->view_above;
    Split split = split_at(surface, vz(view));
    Mask on_coat = vz(u) < split.coat_probability;
    Float3 direction = warp_cosine(vx(u), vy(u));
    if (vany(on_coat & vnot(coat->facets.is_smooth))) {
        direction = select3(on_coat, microfacet_sample_reflection(&coat->facets, view, vx(u), vy(u)), direction);
    }
    BsdfSample result = take_non_delta(direction, eval_split(surface, split, view, direction));
    Mask mirrors = on_coat & coat->facets.is_smooth;
    return vany(mirrors)
               ? sample_select(mirrors, take_specular(coat_mirror(coat, view), split.coat_probability), result)
               : result;
}

static Float3 albedo(const Bsdf *bsdf) {
    const CoatedDiffuse *surface = bsdf->data;
    return surface->reflectance;
}

static Float3 diffuse(const Bsdf *bsdf, Float3 direction) {
    const CoatedDiffuse *surface = bsdf->data;
    Float crossings = split_at(surface, vz(bsdf->view_above)).crossing *
                      COAT_CROSSING(albedos_at(&surface->coat.albedos, vz(direction)));
    return mul3(surface->base, crossings * vz(direction) * INV_PI);
}

static const BsdfModel model = {eval, sample, specular, albedo, .diffuse = diffuse};

static Float3 with_bounces(Float3 color, Float returned, int bounces) {
    return mul3(color, geometric_series(mul3(color, returned), bounces));
}

// Bounces multiply spectra, and the square of a spectrum is not the square of its three channels: by channel, a vivid
// orange comes out a sixth too red. The difference goes as the series' curvature times products of the differences
// between channels. The factors are a least-squares fit to the smooth spectra of Jakob and Hanika (2019), which pbrt-v4
// uses, for 1,200 random colours; they halve the mean error. A grey is left as it is.
static Float3 after_bounces(Float3 color, Float returned, int bounces) {
    Float low = smallest3(color);
    Float high = largest3(color);
    Float3 levels = with_bounces(float3(low, 0.5f * (low + high), high), returned, bounces);
    Float curvature = dot3(levels, vec3(1, -2, 1)) / vmax(vsquare(high - low), 1e-4f);
    Float red = vx(color) - vy(color);
    Float green = vy(color) - vz(color);
    Float3 toward_red = select3(green > 0, vec3(-1.153f, 0.231f, -0.197f), vec3(-0.050f, -0.025f, -0.193f));
    Float3 from_red = select3(green > 0, vec3(-0.019f, 0.082f, -0.062f), vec3(-0.363f, 0.184f, -0.391f));
    Float3 shift = mul3(select3(red > 0, toward_red, from_red), red * green);
    shift = madd3(vec3(-0.251f, -0.065f, 0.054f), red * red, shift);
    shift = madd3(vec3(0.193f, -0.102f, -0.104f), green * green, shift);
    Float3 white = with_bounces(splat3(1.0f), returned, bounces);
    return clamp3(madd3(shift, curvature, with_bounces(color, returned, bounces)), 0.0f, white);
}

Scattering coated_diffuse_prepare(const CoatTables *tables, Microfacet coat, Haze haze, Float3 reflectance,
                                  void *storage) {
    CoatedDiffuse *surface = storage;
    surface->coat = coat_of(tables, coat);
    surface->reflectance = haze_over(haze, reflectance_of(reflectance));
    Float4 mean = albedos_mean(&surface->coat.albedos);
    surface->base =
        mul3(after_bounces(surface->reflectance, COAT_RETURNED(mean), tables->bounces), 1 / square(tables->eta));
    surface->base_fraction = mean3(surface->base) * COAT_CROSSING(mean);
    Int highlight = iselect(coat.is_smooth, LOBE_SPECULAR, LOBE_NON_DELTA);
    return (Scattering){&model, lobes_if_lit(surface->base, LOBE_NON_DELTA) | highlight};
}
