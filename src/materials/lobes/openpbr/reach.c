// Shares out the light from one direction among the slabs.
#include "materials/lobes/openpbr/slabs.h"

static ALWAYS_INLINE void pass_cover(const Slabs *slabs, Float3 in_coat, Float fuzz_cosine, Reach *reach) {
    reach->past_fuzz = reach->cover = splat(1);
    if (slabs->parts & PART_FUZZ) {
        reach->cover = reach->past_fuzz = 1 - slabs->fuzz.weight * fuzz_albedo(&slabs->fuzz.layer, fuzz_cosine);
    }
    if (slabs->parts & PART_COAT) {
        Mask is_smooth = slabs->coat.facets.is_smooth;
        Float rough = vall(is_smooth) ? splat(0) : GLOSS_REFLECTED(facet_albedos_at(&slabs->coat.albedos, in_coat));
        reach->coat = slabs->coat.weight * vselect(is_smooth, fresnel_dielectric(vz(in_coat), slabs->coat.eta), rough);
        reach->cover *= vsaturate(1 - reach->coat);
    }
}

static ALWAYS_INLINE void pass_gloss(const Slabs *slabs, Float3 direction, Reach *reach) {
    Float4 albedos = facet_albedos_at(&slabs->gloss, direction);
    Mask is_smooth = slabs->facets.is_smooth;
    reach->bare_gloss = vmin(GLOSS_REFLECTED(albedos), 1);
    reach->gloss = splat3(reach->bare_gloss);
    reach->facet_cosine = GLOSS_COSINE(albedos);
    if (slabs->parts & PART_FILM) { // by a rule of two points
        Float3 change = ZERO3;
        for (int side = -1; side <= 1; side += 2) {
            Float cosine = vsaturate(GLOSS_COSINE(albedos) + (float)side * GLOSS_SPREAD(albedos));
            change = add3(change, sub3(gloss_fresnel(slabs, cosine), fresnel_dielectric(cosine, slabs->gloss_eta)));
        }
        reach->gloss = reflectance_of(madd3(change, 0.5f * GLOSS_UNMASKED(albedos), reach->gloss));
    }
    if (vany(is_smooth)) {
        reach->gloss = select3(is_smooth, gloss_fresnel(slabs, vz(direction)), reach->gloss);
    }
    reach->body = mul3(sub3(1.0f, reach->gloss), reach->cover);
}

// The same azimuth at another height.
static Float3 with_cosine(Float3 direction, Float cosine) {
    Float scale = vsqrt(vmax(1 - cosine * cosine, 0) / vmax(1 - vsquare(vz(direction)), 1e-8f));
    return float3(vx(direction) * scale, vy(direction) * scale, cosine);
}

static Float cover_at(const Slabs *slabs, Float3 direction, Float cosine) {
    Reach reach;
    pass_cover(slabs, with_cosine(direction, cosine), cosine, &reach);
    return reach.cover;
}

// Fujii's (2012) Oren-Nayar lobe loses this, times its roughness and its constant term.
static Float matte_loss(Float cosine) {
    Float sine = vsafe_sqrt(1 - cosine * cosine);
    Float retro = vacos(cosine) - sine * cosine + (2.0f / 3) * (cosine * (1 + sine + sine * sine) / (1 + sine) - 1);
    return vmax(0.5f - 2 / (3 * PI) - sine * retro * INV_PI, 0);
}

// Of a highlight, the part that lies lower than the view is dimmed by more than the view is.
static void reach_metal(const Slabs *slabs, Float3 direction, Reach *reach) {
    Float4 white = facet_albedos_at(&slabs->metal.albedos, direction);
    reach->bare_metal = WHITE_LOST(white);
    reach->metal = reach->cover * WHITE_LOST(white);
    if (slabs->parts & PART_COVER) {
        Float lower = cover_at(slabs, direction, vmax(vz(direction) - WHITE_DROP(white), 1e-4f));
        reach->metal += WHITE_LOWER(white) * vmax(reach->cover - lower, 0);
    }
}

// The second face sends back a fraction of what the first lets in, and so on.
static ALWAYS_INLINE Float3 through_sheet(const Reach *reach) {
    return div3(reach->body, add3(reach->gloss, 1.0f));
}

static void reach_sheet(const Slabs *slabs, Float3 direction, Reach *reach) {
    Float4 white = facet_albedos_at(&slabs->glass.albedos[0], direction);
    Float3 low = with_cosine(direction, vmax(vz(direction) - WHITE_DROP(white), 1e-4f));
    Reach lower;
    pass_cover(slabs, low, vz(low), &lower);
    pass_gloss(slabs, low, &lower);
    reach->sheet = through_sheet(reach);
    reach->bare_sheet = WHITE_LOST(white);
    reach->sheet_rest = madd3(reach->sheet, WHITE_LOST(white),
                              mul3(max3(sub3(reach->sheet, through_sheet(&lower)), 0.0f), WHITE_LOWER(white)));
}

// A coat or a film changes the Fresnel factor, and so how much light is lost. What the layers turn back into the glass
// joins that light.
static void reach_glass(const Slabs *slabs, Float3 direction, Reach *reach) {
    Float gain = splat(1);
    if (slabs->parts & (PART_COAT | PART_FILM)) {
        Float cosine = vsaturate(reach->facet_cosine);
        gain = vmin(mean3(gloss_fresnel(slabs, cosine)) / vmax(fresnel_dielectric(cosine, slabs->eta), 1e-3f), 1);
    }
    Float4 albedos[2];
    for (int side = 0; side < 2; side++) {
        albedos[side] = facet_albedos_at(&slabs->glass.albedos[side], direction);
        reach->bare_glass[side] = GLASS_LOST(albedos[side]);
        reach->glass[side] =
            vlerp(vmin(GLASS_LOST_IF_CLEAR(albedos[side]), GLASS_LOST(albedos[side])), GLASS_LOST(albedos[side]), gain);
    }
    reach->glass[0] *= reach->cover;
    if (slabs->parts & PART_COVER) {
        Float straight2 = 1 - (1 - vsquare(vz(direction))) * vsquare(slabs->eta);
        Float spread2 = vmin(0.5f * microfacet_width(&slabs->facets), 0.3f); // rough facets keep light off the horizon
        reach->turned_back =
            GLASS_REFRACTED(albedos[1]) * (1 - cover_at(slabs, direction, vsqrt(vmax(straight2, spread2))));
        reach->glass[1] += reach->turned_back;
    }
}

void slabs_reach(const Slabs *slabs, Float3 direction, Float3 in_coat, Float fuzz_cosine, Reach *reach) {
    unsigned parts = slabs->parts;
    pass_cover(slabs, in_coat, fuzz_cosine, reach);
    pass_gloss(slabs, direction, reach);
    if (parts & PART_COAT) {
        Float inside2 = 1 - (1 - vsquare(vz(in_coat))) / vsquare(slabs->coat.eta);
        reach->coat_tint = exp3(mul3(slabs->coat.depth, -1 / vsqrt(vmax(inside2, 0.01f))));
    }
    if (parts & PART_ROUGH_DIFFUSE) {
        reach->matte = mul3(reach->body, matte_loss(vz(direction)));
    }
    if (parts & PART_METAL) {
        reach_metal(slabs, direction, reach);
    }
    if (parts & PART_SHEET) {
        reach_sheet(slabs, direction, reach);
    }
    if (parts & PART_GLASS) {
        reach_glass(slabs, direction, reach);
    }
}
