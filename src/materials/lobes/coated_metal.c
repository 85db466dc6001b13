// Three lobes: the coat's highlight; the metal's, refracted on its way in and out; and a broad glow of the light that
// the metal scattered past the critical angle, and that got out on a later bounce.
#include "materials/lobes/coat.h"
#include "materials/lobes/lambert.h"

// The lanes of the metal's table, for a white metal under a smooth coat.
enum {
    METAL_TRAPPED,         // of the light that enters: what the coat sends back, out of the highlight
    METAL_ENTERED_TRAPPED, // the same, of the light that arrives
    METAL_ENTERED,
    METAL_KEPT, // of the light that enters: what the facets do not mask
};

// Mean path lengths through a layer of unit thickness, down and up again.
#define ENTERING_ROUND_TRIP 2.3f
#define TRAPPED_ROUND_TRIP 4.0f

typedef struct CoatedMetal {
    Coat coat;
    MetalIndex index; // relative to the coat
    Microfacet facets;
    Albedos trapping;
    Vec3 glow, haze;                           // times the crossings; the first also times the two trapped shares
    float clearness;                           // what a haze leaves of the highlight
    float round_trip;                          // what the whole layer leaves of light that goes down and up
    float metal_share, glow_share, haze_share; // for choosing a lobe
} CoatedMetal;

// All that depends on the view alone.
typedef struct View {
    Vec3 above, inside;
    Vec4 coat;
    float trapped;
    float coat_chance, metal_chance;
} View;

// The direction beneath the coat of light that leaves along `above`.
static Vec3 beneath(Vec3 above, float eta) {
    Vec3 inside = above * (1 / eta);
    inside[2] = sqrtf(maxf(1 - square(inside[0]) - square(inside[1]), square(inside[2])));
    return inside;
}

static Vec4 measure_trapping(const void *data, const Microfacet *facets, Vec3 view, Vec2 u) {
    const CoatTables *tables = data;
    Vec3 inside = beneath(view, tables->eta);
    float entering = 1 - fresnel_dielectric(view[2], tables->eta);
    Vec4 shares = {0};
    shares[METAL_ENTERED] = entering;
    Vec3 reflected = microfacet_sample_reflection(facets, inside, u.x, u.y);
    if (reflected[2] > 0) {
        float leaving = 1 - fresnel_dielectric(reflected[2], 1 / tables->eta);
        shares[METAL_KEPT] = microfacet_unmasked(facets, inside, reflected);
        shares[METAL_TRAPPED] = shares[METAL_KEPT] * (1 - leaving / maxf(maxf(entering, leaving), 1e-6f));
        shares[METAL_ENTERED_TRAPPED] = entering * shares[METAL_TRAPPED];
    }
    return shares;
}

AlbedoTable coated_metal_table(Arena *arena, const CoatTables *tables, float width) {
    return albedo_table_create(arena, width, measure_trapping, tables);
}

// Each of the two refractions turns a ray by (1 - 1 / eta) of a facet's tilt, where a reflection turns it by twice the
// tilt, and the variances add (Belcour 2018).
Microfacet facets_under_coat(const Microfacet *metal, const Microfacet *coat, float eta) {
    if (coat->is_smooth) {
        return *metal;
    }
    Vec3 alpha = vec3_sqrt(metal->alpha * metal->alpha + coat->alpha * coat->alpha * (0.5f * square(1 - 1 / eta)));
    return microfacet(maxf(alpha[0], SMOOTH_ALPHA), maxf(alpha[1], SMOOTH_ALPHA));
}

static View view_of(const Bsdf *bsdf) {
    const CoatedMetal *surface = bsdf->data;
    View view = {.above = bsdf->view_above, .inside = beneath(bsdf->view_above, surface->coat.eta)};
    view.coat = albedos_at(surface->coat.albedos, view.above[2]);
    view.trapped = surface->facets.is_smooth ? 0 : albedos_at(surface->trapping, view.above[2])[METAL_TRAPPED];
    float metal = view.coat[COAT_CROSSING] * surface->metal_share;
    float broad = view.coat[COAT_CROSSING] * (view.trapped * surface->glow_share + surface->haze_share);
    float scale = 1 / maxf(view.coat[COAT_REFLECTED] + metal + broad, 1e-30f);
    view.coat_chance = view.coat[COAT_REFLECTED] * scale;
    view.metal_chance = metal * scale;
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
    float trapped = view->trapped * albedos_at(surface->trapping, direction[2])[METAL_TRAPPED];
    BsdfValue result = lambert_eval((surface->glow * trapped + surface->haze) * crossings, direction[2]);
    result.pdf *= maxf(1 - view->coat_chance - view->metal_chance, 0);
    if (!surface->facets.is_smooth) {
        Vec3 inside = beneath(direction, surface->coat.eta);
        FacetValue lobe = microfacet_reflection(&surface->facets, view->inside, inside);
        float compression = direction[2] / (inside[2] * square(surface->coat.eta)); // of solid angle
        Vec3 color = metal_with_bounces(surface, lobe.cosine, minf(coat[COAT_REFLECTED], view->coat[COAT_REFLECTED]));
        result.value += color * (crossings * lobe.value * compression);
        result.pdf += view->metal_chance * lobe.pdf * compression;
    }
    if (!surface->coat.facets.is_smooth) {
        BsdfValue highlight = coat_eval(&surface->coat, view->above, direction);
        result.value += highlight.value;
        result.pdf += highlight.pdf * view->coat_chance;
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
    float mirror_chance = view.coat_chance + (surface->facets.is_smooth ? view.metal_chance : 0);
    if (surface->coat.facets.is_smooth && u[2] < mirror_chance) {
        return take_specular(mirror_of(surface, &view), mirror_chance, result);
    }
    Vec3 direction;
    if (u[2] < view.coat_chance) {
        direction = microfacet_sample_reflection(&surface->coat.facets, view.above, u[0], u[1]);
    } else if (u[2] < view.coat_chance + view.metal_chance) {
        Vec3 inside = microfacet_sample_reflection(&surface->facets, view.inside, u[0], u[1]);
        direction = inside * surface->coat.eta;
        direction[2] = inside[2] > 0 ? safe_sqrt(1 - square(direction[0]) - square(direction[1])) : 0;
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

// Of the light that the metal's first bounce traps, how much gets out. As much light scatters back into the cone of
// escape as scatters out of it, which gives the chance of escaping at each further bounce.
static Vec3 escaping_share(const CoatTables *tables, Vec4 trapping, Vec3 metal, float round_trip) {
    float cone = 1 / square(tables->eta);
    float escapes = trapping[METAL_ENTERED_TRAPPED] * cone / maxf(1 - cone * trapping[METAL_ENTERED], 1e-3f);
    escapes = minf(escapes, trapping[METAL_KEPT]);
    Vec3 bounce = metal * round_trip;
    return metal * bounce * escapes * geometric_series(bounce * (trapping[METAL_KEPT] - escapes), tables->bounces - 1);
}

Scattering coated_metal_prepare(const CoatTables *tables, Microfacet coat, Haze haze, MetalIndex index,
                                Microfacet metal, void *storage) {
    _Static_assert(sizeof(CoatedMetal) <= BSDF_STORAGE, "a coated metal must fit in a Bsdf");
    CoatedMetal *surface = storage;
    surface->coat = coat_of(tables, coat);
    surface->index = index;
    surface->facets = facets_under_coat(&metal, &coat, tables->eta);
    surface->trapping = albedos_for(&tables->metal, &surface->facets);

    float thickness = tables->thickness + haze.thickness;
    Vec3 left = vec3_exp(
        -vec3(ENTERING_ROUND_TRIP * haze.thickness, ENTERING_ROUND_TRIP * thickness, TRAPPED_ROUND_TRIP * thickness));
    surface->clearness = left[0];
    surface->round_trip = left[1];

    Vec4 coat_mean = albedos_mean(surface->coat.albedos);
    Vec4 trapping = albedos_mean(surface->trapping);
    Vec3 color = fresnel_metal(&index, 0.8f);
    Vec3 escaping = escaping_share(tables, trapping, color, left[2]) * surface->clearness;
    surface->glow = escaping / maxf(trapping[METAL_ENTERED_TRAPPED], 1e-6f);
    surface->metal_share = vec3_mean(color) * surface->round_trip;
    surface->glow_share = vec3_mean(escaping);

    Vec3 hazy = haze_over(haze, color);
    Vec3 scattered = vec3_max(hazy - haze_over((Haze){.thickness = haze.thickness}, color), vec3_splat(0));
    surface->haze =
        scattered * geometric_series(hazy * coat_mean[COAT_RETURNED], tables->bounces) / square(tables->eta);
    surface->haze_share = vec3_mean(surface->haze) * coat_mean[COAT_CROSSING];

    unsigned lobes = surface->facets.is_smooth ? lobes_if_lit(surface->haze, LOBE_ROUGH) : LOBE_ROUGH;
    return (Scattering){&model, lobes | (coat.is_smooth ? LOBE_SPECULAR : 0)};
}
