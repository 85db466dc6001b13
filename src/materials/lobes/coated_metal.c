#include "materials/lobes/coated_metal.h"

#include "materials/lobes/lambert.h"

typedef struct CoatedMetal {
    Coat coat;
    MetalIndex index;
    Microfacet facets;
    Albedos walks[2];                                   // under the two rows that the coat lies between
    Float3 glow;                                        // times the glow's fraction for each direction
    Float3 haze;                                        // times the crossings
    Float clearness;                                    // what a haze leaves of the highlight
    Float round_trip;                                   // what the whole layer leaves of light that goes down and up
    Float metal_fraction, glow_fraction, haze_fraction; // for choosing a lobe
} CoatedMetal;

// All that depends on the view alone.
typedef struct View {
    Float3 above, inside;
    Float4 coat, walk;
    Float coat_probability, metal_probability;
} View;

static inline Float4 walk_at(const CoatedMetal *surface, Float cosine) {
    Float4 walk = albedos_at(&surface->walks[0], cosine);
    Float blend = surface->coat.albedos.blend;
    return vany(blend > 0) ? lerp4(walk, albedos_at(&surface->walks[1], cosine), blend) : walk;
}

static View view_of(const Bsdf *bsdf) {
    const CoatedMetal *surface = bsdf->data;
    View view = {.above = bsdf->view_above, .inside = coat_beneath(bsdf->view_above, surface->coat.eta)};
    view.coat = albedos_at(&surface->coat.albedos, vz(view.above));
    view.walk = walk_at(surface, vz(view.above));
    Float metal = METAL_HIGHLIGHT(view.walk) * surface->metal_fraction;
    Float broad = METAL_GLOW(view.walk) * surface->glow_fraction + COAT_CROSSING(view.coat) * surface->haze_fraction;
    Float scale = 1 / vmax(COAT_REFLECTED(view.coat) + metal + broad, 1e-30f);
    view.coat_probability = COAT_REFLECTED(view.coat) * scale;
    view.metal_probability = metal * scale;
    return view;
}

// The metal's reflectance, with the bounces that stay within its highlight.
static Float3 metal_with_bounces(const CoatedMetal *surface, Float cosine, Float coat_reflected) {
    Float3 once = fresnel_metal(&surface->index, cosine);
    Float again = vmin(coat_reflected * surface->round_trip, 0.999f);
    return div3(mul3(once, surface->clearness), madd3(once, -again, 1.0f));
}

static BsdfValue eval_view(const CoatedMetal *surface, const View *view, Float3 direction) {
    Float4 coat = albedos_at(&surface->coat.albedos, vz(direction));
    Float4 walk = walk_at(surface, vz(direction));
    Float crossings = COAT_CROSSING(view->coat) * COAT_CROSSING(coat);
    Float3 broad = madd3(surface->glow, METAL_GLOW(view->walk) * METAL_GLOW(walk), mul3(surface->haze, crossings));
    BsdfValue result = lambert_eval(broad, vz(direction));
    result.pdf *= vmax(1 - view->coat_probability - view->metal_probability, 0);
    if (!vall(surface->facets.is_smooth)) {
        Float3 inside = coat_beneath(direction, surface->coat.eta);
        FacetValue lobe = microfacet_reflection(&surface->facets, view->inside, inside);
        Float compression = vz(direction) / (vz(inside) * square(surface->coat.eta)); // of solid angle
        Float3 color = metal_with_bounces(surface, lobe.cosine, vmin(COAT_REFLECTED(coat), COAT_REFLECTED(view->coat)));
        Float correction = vsqrt(METAL_HIGHLIGHT(view->walk) * METAL_HIGHLIGHT(walk) /
                                 vmax(METAL_MODELLED(view->walk) * METAL_MODELLED(walk), 1e-12f));
        BsdfValue metal = {mul3(color, crossings * correction * lobe.value * compression), lobe.pdf * compression};
        result = add_lobe(result, value_where(vnot(surface->facets.is_smooth) & (vz(direction) > 0), metal),
                          view->metal_probability);
    }
    return add_coat(result, &surface->coat, view->above, direction, view->coat_probability);
}

static BsdfValue eval(const Bsdf *bsdf, Float3 direction) {
    View view = view_of(bsdf);
    return eval_view(bsdf->data, &view, direction);
}

// The coat is smooth.
static BsdfSample mirror_of(const CoatedMetal *surface, const View *view) {
    Float reflected = COAT_REFLECTED(view->coat);
    Float3 metal = metal_with_bounces(surface, vz(view->inside), reflected);
    BsdfSample both = mirror_lobe(view->above, madd3(metal, vsquare(COAT_CROSSING(view->coat)), reflected));
    return sample_select(surface->facets.is_smooth, both, coat_mirror(&surface->coat, view->above));
}

static SpecularLobes specular(const Bsdf *bsdf) {
    View view = view_of(bsdf);
    return (SpecularLobes){mirror_of(bsdf->data, &view)};
}

static BsdfSample sample(const Bsdf *bsdf, Float3 u) {
    const CoatedMetal *surface = bsdf->data;
    const Coat *coat = &surface->coat;
    View view = view_of(bsdf);
    Float mirror_probability = view.coat_probability + vselect(surface->facets.is_smooth, view.metal_probability, 0);
    Mask mirrors = coat->facets.is_smooth & (vz(u) < mirror_probability);
    BsdfSample result = {0};
    if (!vall(mirrors)) {
        Float3 inside = microfacet_sample_reflection(&surface->facets, view.inside, vx(u), vy(u));
        Float3 direction = select3(vz(u) < view.coat_probability + view.metal_probability,
                                   coat_above(inside, coat->eta), warp_cosine(vx(u), vy(u)));
        Mask on_coat = (vz(u) < view.coat_probability) & vnot(mirrors);
        if (vany(on_coat)) {
            direction =
                select3(on_coat, microfacet_sample_reflection(&coat->facets, view.above, vx(u), vy(u)), direction);
        }
        result = take_non_delta(direction, eval_view(surface, &view, direction));
    }
    return vany(mirrors) ? sample_select(mirrors, take_specular(mirror_of(surface, &view), mirror_probability), result)
                         : result;
}

static Float3 albedo(const Bsdf *bsdf) {
    const CoatedMetal *surface = bsdf->data;
    return fresnel_metal(&surface->index, splat(1));
}

static const BsdfModel model = {eval, sample, specular, albedo};

static void prepare_glow(CoatedMetal *surface, Float3 color) {
    Float4 mean =
        lerp4(albedos_mean(&surface->walks[0]), albedos_mean(&surface->walks[1]), surface->coat.albedos.blend);
    Mask glows = vnot(surface->facets.is_smooth) & (METAL_GLOW(mean) >= 1e-6f);
    // The mean of color^bounces, if the bounces beyond two are geometrically distributed.
    Float3 tint = div3(mul3(color, color), madd3(sub3(1.0f, color), METAL_GLOW_BOUNCES(mean) / METAL_GLOW(mean), 1.0f));
    surface->glow = select3(glows, div3(tint, METAL_GLOW(mean)), 0.0f);
    surface->glow_fraction = vselect(glows, mean3(tint), 0);
}

static void prepare_haze(CoatedMetal *surface, const CoatTables *tables, Haze haze, Float3 color) {
    Float4 mean = albedos_mean(&surface->coat.albedos);
    Float3 hazy = haze_over(haze, color);
    Float3 scattered = max3(sub3(hazy, haze_over((Haze){.thickness = haze.thickness}, color)), 0.0f);
    Float3 bounces = geometric_series(mul3(hazy, COAT_RETURNED(mean)), tables->bounces);
    surface->haze = mul3(mul3(scattered, bounces), 1 / square(tables->eta));
    surface->haze_fraction = mean3(surface->haze) * COAT_CROSSING(mean);
}

Scattering coated_metal_prepare(const CoatTables *tables, Microfacet coat, Haze haze, MetalIndex index,
                                Microfacet metal, void *storage) {
    _Static_assert(sizeof(CoatedMetal) <= sizeof(BsdfStorage), "a coated metal must fit in a Bsdf");
    CoatedMetal *surface = storage;
    *surface = (CoatedMetal){coat_of(tables, coat), index, facets_under_coat(&metal, &coat, tables->eta)};
    Float blend;
    Int under = albedo_row(tables->coat.row_count, &coat, &blend);
    surface->walks[0] = albedos_among(tables->metal, under, &metal);
    surface->walks[1] = albedos_among(tables->metal, under + one_where(blend > 0), &metal);
    surface->clearness = vexp(-COAT_ROUND_TRIP * haze.thickness);
    surface->round_trip = vexp(-COAT_ROUND_TRIP * (haze.thickness + tables->thickness));

    const float typical_cosine = 0.8f;
    Float3 color = fresnel_metal(&index, splat(typical_cosine));
    surface->metal_fraction = mean3(color) * surface->clearness;
    prepare_glow(surface, mul3(color, surface->clearness));
    prepare_haze(surface, tables, haze, color);

    Int lobes = iselect(surface->facets.is_smooth, lobes_if_lit(surface->haze, LOBE_NON_DELTA), LOBE_NON_DELTA);
    return (Scattering){&model, lobes | iselect(coat.is_smooth, LOBE_SPECULAR, 0)};
}
