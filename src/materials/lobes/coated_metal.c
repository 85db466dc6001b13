#include "materials/lobes/coated_metal.h"

#include "materials/lobes/lambert.h"

typedef struct CoatedMetal {
    Coat coat;
    MetalIndex index;
    Microfacet facets;
    Albedos walks[2];                                   // under the two rows that the coat lies between
    Vec3 glow;                                          // times the glow's share for each direction
    Vec3 haze;                                          // times the crossings
    float clearness;                                    // what a haze leaves of the highlight
    float round_trip;                                   // what the whole layer leaves of light that goes down and up
    float metal_fraction, glow_fraction, haze_fraction; // for choosing a lobe
} CoatedMetal;

// All that depends on the view alone.
typedef struct View {
    Vec3 above, inside;
    Vec4 coat, walk;
    float coat_probability, metal_probability;
} View;

static inline Vec4 walk_at(const CoatedMetal *surface, float cosine) {
    Vec4 walk = albedos_at(surface->walks[0], cosine);
    float blend = surface->coat.albedos.blend;
    return blend > 0 ? vec3_lerp(walk, albedos_at(surface->walks[1], cosine), blend) : walk;
}

static View view_of(const Bsdf *bsdf) {
    const CoatedMetal *surface = bsdf->data;
    View view = {.above = bsdf->view_above, .inside = coat_beneath(bsdf->view_above, surface->coat.eta)};
    view.coat = albedos_at(surface->coat.albedos, view.above[2]);
    view.walk = walk_at(surface, view.above[2]);
    float metal = view.walk[METAL_HIGHLIGHT] * surface->metal_fraction;
    float broad = view.walk[METAL_GLOW] * surface->glow_fraction + view.coat[COAT_CROSSING] * surface->haze_fraction;
    float scale = 1 / maxf(view.coat[COAT_REFLECTED] + metal + broad, 1e-30f);
    view.coat_probability = view.coat[COAT_REFLECTED] * scale;
    view.metal_probability = metal * scale;
    return view;
}

// The metal's reflectance, with the bounces that stay within its highlight.
static Vec3 metal_with_bounces(const CoatedMetal *surface, float cosine, float coat_reflected) {
    Vec3 once = fresnel_metal(&surface->index, cosine);
    return once * surface->clearness / (1 - once * minf(coat_reflected * surface->round_trip, 0.999f));
}

static BsdfValue eval_view(const CoatedMetal *surface, const View *view, Vec3 direction) {
    if (direction[2] <= 0) {
        return (BsdfValue){0};
    }
    Vec4 coat = albedos_at(surface->coat.albedos, direction[2]);
    float crossings = view->coat[COAT_CROSSING] * coat[COAT_CROSSING];
    Vec4 walks = view->walk * walk_at(surface, direction[2]);
    BsdfValue result = lambert_eval(surface->glow * walks[METAL_GLOW] + surface->haze * crossings, direction[2]);
    result.pdf *= maxf(1 - view->coat_probability - view->metal_probability, 0);
    if (!surface->facets.is_smooth) {
        Vec3 inside = coat_beneath(direction, surface->coat.eta);
        FacetValue lobe = microfacet_reflection(&surface->facets, view->inside, inside);
        float compression = direction[2] / (inside[2] * square(surface->coat.eta)); // of solid angle
        Vec3 color = metal_with_bounces(surface, lobe.cosine, minf(coat[COAT_REFLECTED], view->coat[COAT_REFLECTED]));
        float correction = sqrtf(walks[METAL_HIGHLIGHT] / maxf(walks[METAL_MODELLED], 1e-12f));
        result.value += color * (crossings * correction * lobe.value * compression);
        result.pdf += view->metal_probability * lobe.pdf * compression;
    }
    if (!surface->coat.facets.is_smooth) {
        BsdfValue highlight = coat_eval(&surface->coat, view->above, direction);
        result.value += highlight.value;
        result.pdf += highlight.pdf * view->coat_probability;
    }
    return result;
}

static BsdfValue eval(const Bsdf *bsdf, Vec3 direction) {
    View view = view_of(bsdf);
    return eval_view(bsdf->data, &view, direction);
}

// The coat is smooth.
static BsdfSample mirror_of(const CoatedMetal *surface, const View *view) {
    if (!surface->facets.is_smooth) {
        return coat_mirror(&surface->coat, view->above);
    }
    float reflected = view->coat[COAT_REFLECTED];
    Vec3 metal = metal_with_bounces(surface, view->inside[2], reflected) * square(view->coat[COAT_CROSSING]);
    return mirror_lobe(view->above, metal + reflected);
}

static int specular(const Bsdf *bsdf, BsdfSample lobes[2]) {
    View view = view_of(bsdf);
    lobes[0] = mirror_of(bsdf->data, &view);
    return 1;
}

static bool sample(const Bsdf *bsdf, Vec3 u, BsdfSample *result) {
    const CoatedMetal *surface = bsdf->data;
    View view = view_of(bsdf);
    float mirror_probability = view.coat_probability + (surface->facets.is_smooth ? view.metal_probability : 0);
    if (surface->coat.facets.is_smooth && u[2] < mirror_probability) {
        return take_specular(mirror_of(surface, &view), mirror_probability, result);
    }
    Vec3 direction;
    if (u[2] < view.coat_probability) {
        direction = microfacet_sample_reflection(&surface->coat.facets, view.above, u[0], u[1]);
    } else if (u[2] < view.coat_probability + view.metal_probability) {
        Vec3 inside = microfacet_sample_reflection(&surface->facets, view.inside, u[0], u[1]);
        direction = coat_above(inside, surface->coat.eta);
    } else {
        direction = warp_cosine(u[0], u[1]);
    }
    return take_rough(direction, eval_view(surface, &view, direction), 1, result);
}

static Vec3 albedo(const Bsdf *bsdf) {
    const CoatedMetal *surface = bsdf->data;
    return fresnel_metal(&surface->index, 1);
}

static const BsdfModel model = {eval, sample, specular, albedo};

static void prepare_glow(CoatedMetal *surface, Vec3 color) {
    Vec4 mean =
        vec3_lerp(albedos_mean(surface->walks[0]), albedos_mean(surface->walks[1]), surface->coat.albedos.blend);
    if (surface->facets.is_smooth || mean[METAL_GLOW] < 1e-6f) {
        return;
    }
    // The mean of color^bounces, if the bounces beyond two are geometrically distributed.
    Vec3 tint = color * color / (1 + (1 - color) * (mean[METAL_GLOW_BOUNCES] / mean[METAL_GLOW]));
    surface->glow = tint / mean[METAL_GLOW];
    surface->glow_fraction = vec3_mean(tint);
}

static void prepare_haze(CoatedMetal *surface, const CoatTables *tables, Haze haze, Vec3 color) {
    Vec4 mean = albedos_mean(surface->coat.albedos);
    Vec3 hazy = haze_over(haze, color);
    Vec3 scattered = vec3_max(hazy - haze_over((Haze){.thickness = haze.thickness}, color), vec3_splat(0));
    surface->haze = scattered * geometric_series(hazy * mean[COAT_RETURNED], tables->bounces) / square(tables->eta);
    surface->haze_fraction = vec3_mean(surface->haze) * mean[COAT_CROSSING];
}

Scattering coated_metal_prepare(const CoatTables *tables, Microfacet coat, Haze haze, MetalIndex index,
                                Microfacet metal, void *storage) {
    _Static_assert(sizeof(CoatedMetal) <= BSDF_STORAGE, "a coated metal must fit in a Bsdf");
    CoatedMetal *surface = storage;
    *surface = (CoatedMetal){coat_of(tables, coat), index, facets_under_coat(&metal, &coat, tables->eta)};
    const AlbedoTable *under = tables->metal + (surface->coat.albedos.row - tables->coat.rows);
    surface->walks[0] = albedos_for(under, &metal);
    surface->walks[1] = albedos_for(surface->coat.albedos.blend > 0 ? under + 1 : under, &metal);

    Vec3 left = vec3_exp(-COAT_ROUND_TRIP * vec3(haze.thickness, haze.thickness + tables->thickness, 0));
    surface->clearness = left[0];
    surface->round_trip = left[1];

    const float typical_cosine = 0.8f;
    Vec3 color = fresnel_metal(&index, typical_cosine);
    surface->metal_fraction = vec3_mean(color) * surface->clearness;
    prepare_glow(surface, color * surface->clearness);
    prepare_haze(surface, tables, haze, color);

    unsigned lobes = surface->facets.is_smooth ? lobes_if_lit(surface->haze, LOBE_NON_DELTA) : LOBE_NON_DELTA;
    return (Scattering){&model, lobes | (coat.is_smooth ? LOBE_SPECULAR : 0)};
}
