// The value and density of the lobes that are not perfect.
#include "materials/lobes/openpbr/slabs.h"

static void add_glass_parts(const View *view, Float cosine, Float3 outer_fresnel, FacetParts *parts) {
    const Slabs *slabs = view->slabs;
    if (slabs->parts & PART_SHEET) { // and what the second face sends back through the colour
        Float3 second = div3(sub3(1.0f, outer_fresnel), add3(outer_fresnel, 1.0f));
        Float3 both = madd3(mul3(slabs->glass.transmit, slabs->glass.transmit), second, 1.0f);
        parts->covered = madd3(mul3(outer_fresnel, both), slabs->glass.reflect, parts->covered);
        return;
    }
    Float far2 = 1 - (1 - cosine * cosine) / vsquare(view->eta);
    Float3 fresnel = outer_fresnel;
    if (vany(view->is_within)) {
        fresnel = select3(view->is_within, gloss_fresnel(slabs, vsafe_sqrt(far2)), fresnel);
    }
    fresnel = select3(far2 > 0, fresnel, 1.0f);
    parts->covered = select3(view->is_within, parts->covered, madd3(fresnel, slabs->glass.reflect, parts->covered));
    parts->inner = select3(view->is_within, mul3(fresnel, slabs->glass.weight), 0.0f);
    parts->through = mul3(sub3(1.0f, fresnel), mul3(slabs->glass.transmit, slabs->glass.weight));
    Float reflected = sum3(add3(parts->covered, parts->inner));
    parts->reflects = reflected / vmax(reflected + sum3(parts->through), 1e-30f);
}

FacetParts facet_parts(const View *view, Float cosine) {
    const Slabs *slabs = view->slabs;
    Float3 fresnel = slabs->parts & PART_GLOSS ? gloss_fresnel(slabs, cosine) : ZERO3;
    FacetParts parts = {mul3(fresnel, slabs->gloss_color), .reflects = splat(1)};
    if (slabs->parts & PART_METAL) {
        parts.covered = add3(parts.covered, metal_fresnel(slabs, cosine));
    }
    if (slabs->parts & (PART_GLASS | PART_SHEET)) {
        add_glass_parts(view, cosine, fresnel, &parts);
    }
    return parts;
}

// Over cosine / pi. `direction` is above.
static ALWAYS_INLINE Float3 matte_value(const View *view, const Matte *matte, Float3 direction, const Reach *light) {
    const Slabs *slabs = view->slabs;
    Float3 once = mul3(mul3(matte->once, slabs->body_scale), mul3(view->reach.body, light->body));
    if (!(slabs->parts & PART_ROUGH_DIFFUSE)) {
        return once;
    }
    Float along = vx(view->in_base) * vx(direction) + vy(view->in_base) * vy(direction);
    Float retro = along / vselect(along > 0, vmax(vz(view->in_base), vz(direction)), 1);
    return madd3(once, vmax(1 + slabs->matte_roughness * retro, 0),
                 mul3(mul3(matte->more, slabs->matte_scale), mul3(view->reach.matte, light->matte)));
}

// The light that rough glass loses among its facets, over cosine / pi: that on the viewer's side, or on the other.
static Float glass_more(const View *view, const Reach *light, bool crosses) {
    const Slabs *slabs = view->slabs;
    Mask is_within = view->is_within, ends_within = crosses ? vnot(is_within) : is_within;
    Float crossing = vselect(is_within, slabs->glass.crosses[1], slabs->glass.crosses[0]);
    Float near = vselect(is_within, view->reach.glass[1], view->reach.glass[0]) * (crosses ? crossing : 1 - crossing);
    Float far =
        vselect(ends_within, light->glass[1] * slabs->glass.scales[1], light->glass[0] * slabs->glass.scales[0]);
    return vselect(slabs->facets.is_smooth, 0, near * far * slabs->glass.weight);
}

static ALWAYS_INLINE BsdfValue base_reflection(const View *view, Float3 direction, const Reach *light) {
    const Slabs *slabs = view->slabs;
    Float spread = vz(direction) * INV_PI;
    Float3 broad = matte_value(view, &slabs->matte, direction, light), inner = ZERO3;
    if (slabs->parts & PART_METAL) {
        broad = madd3(slabs->metal.more, view->reach.metal * light->metal * slabs->metal.scale, broad);
    }
    if (slabs->parts & PART_GLASS) {
        Float more = glass_more(view, light, false);
        broad = add3(broad, vselect(view->is_within, 0, more));
        inner = splat3(vselect(view->is_within, more * spread, 0));
    }
    BsdfValue result = {mul3(broad, spread), view->picks[PICK_UP] * spread};
    if (!vall(slabs->facets.is_smooth)) {
        FacetValue lobe = microfacet_reflection(&slabs->facets, view->in_base, direction);
        FacetParts parts = facet_parts(view, lobe.cosine);
        Float value = vselect(slabs->facets.is_smooth, 0, lobe.value);
        result.value = madd3(parts.covered, value * vmin(view->reach.cover, light->cover), result.value);
        inner = madd3(parts.inner, value, inner);
        result.pdf += view->picks[PICK_FACETS] * parts.reflects * lobe.pdf;
    }
    if (slabs->parts & PART_COAT) {
        result.value = mul3(result.value, coat_filter(slabs, &view->reach, light));
    }
    return (BsdfValue){add3(result.value, inner), result.pdf};
}

// A thin wall's lobes are reflections, turned over. So `mirrored` is above.
static BsdfValue wall_transmission(const View *view, Float3 mirrored, const Reach *light) {
    const Slabs *slabs = view->slabs;
    Float spread = vz(mirrored) * INV_PI;
    BsdfValue result = {.pdf = view->picks[PICK_DOWN] * spread};
    if (slabs->parts & PART_PAPER) {
        result.value = mul3(matte_value(view, &slabs->paper, mirrored, light), spread);
    }
    if (slabs->parts & PART_SHEET && !vall(slabs->glass.sheet.is_smooth)) {
        FacetValue lobe = microfacet_reflection(&slabs->glass.sheet, view->in_base, mirrored);
        Float3 rest = mul3(mul3(view->reach.sheet_rest, light->sheet_rest), mul3(slabs->glass.sheet_scale, spread));
        Float3 value = mul3(madd3(min3(view->reach.sheet, light->sheet), lobe.value, rest),
                            mul3(sheet_tint(slabs, vz(view->in_base), vz(mirrored)), slabs->glass.weight));
        result = add_lobe(result, value_where(vnot(slabs->glass.sheet.is_smooth), (BsdfValue){value, lobe.pdf}),
                          view->picks[PICK_SHEET]);
    }
    if (slabs->parts & PART_COAT) {
        result.value = mul3(result.value, coat_filter(slabs, &view->reach, light));
    }
    return result;
}

static BsdfValue glass_transmission(const View *view, Float3 direction, const Reach *light) {
    const Slabs *slabs = view->slabs;
    FacetValue lobe = microfacet_refraction(&slabs->facets, view->in_base, direction, view->eta);
    FacetParts parts = facet_parts(view, lobe.cosine);
    Float spread = -vz(direction) * INV_PI;
    Float3 value = madd3(parts.through, lobe.value * vselect(view->is_within, light->cover, view->reach.cover),
                         mul3(slabs->glass.transmit, glass_more(view, light, true) * spread));
    if (slabs->parts & PART_COAT) {
        value = mul3(
            value, lerp3(1.0f, select3(view->is_within, light->coat_tint, view->reach.coat_tint), slabs->coat.weight));
    }
    Float pdf = view->picks[PICK_DOWN] * spread + view->picks[PICK_FACETS] * (1 - parts.reflects) * lobe.pdf;
    return value_where(vnot(slabs->facets.is_smooth), (BsdfValue){mul3(value, 1 / vsquare(view->eta)), pdf});
}

static BsdfValue cover_reflection(const View *view, Float3 in_base, Float3 in_coat) {
    const Slabs *slabs = view->slabs;
    BsdfValue result = {0};
    Float past_fuzz = splat(1);
    if (slabs->parts & PART_FUZZ) {
        Float3 in_fuzz = select3(fuzz_follows_coat(slabs), in_coat, in_base);
        Float value = fuzz_eval(&slabs->fuzz.layer, view->in_fuzz, in_fuzz);
        result = value_where(vz(in_fuzz) > 0,
                             (BsdfValue){mul3(slabs->fuzz.color, value), view->picks[PICK_FUZZ] / (2 * PI)});
        past_fuzz = vmin(view->reach.past_fuzz, 1 - slabs->fuzz.weight * fuzz_albedo(&slabs->fuzz.layer, vz(in_fuzz)));
    }
    if (slabs->parts & PART_COAT && !vall(slabs->coat.facets.is_smooth)) {
        FacetValue lobe = microfacet_reflection(&slabs->coat.facets, view->in_coat, in_coat);
        Float value = lobe.value * fresnel_dielectric(lobe.cosine, slabs->coat.eta) * slabs->coat.weight * past_fuzz;
        result = add_lobe(result, value_where(vnot(slabs->coat.facets.is_smooth), (BsdfValue){splat3(value), lobe.pdf}),
                          view->picks[PICK_COAT]);
    }
    return (BsdfValue){mul3(result.value, view->top), result.pdf};
}

// The lobes that transmit in the lanes where light `crosses`, and those that reflect in the others.
static ALWAYS_INLINE BsdfValue eval_lobes(const View *view, Float3 in_base, Float3 in_coat, Mask crosses) {
    const Slabs *slabs = view->slabs;
    Mask is_above = vnot(crosses) & (vz(in_base) > 0), is_below = crosses & (vz(in_base) < 0);
    BsdfValue result = {0};
    if (vany(is_above | is_below)) {
        Float3 mirrored = float3(vx(in_base), vy(in_base), vabs(vz(in_base)));
        Reach light;
        slabs_reach(slabs, mirrored, mirrored, vz(mirrored), &light);
        result = value_where(is_above, base_reflection(view, mirrored, &light));
        if (slabs->parts & (PART_GLASS | PART_SHEET | PART_PAPER) && vany(is_below)) {
            BsdfValue below = slabs->parts & PART_GLASS ? glass_transmission(view, in_base, &light)
                                                        : wall_transmission(view, mirrored, &light);
            result = value_select(is_below, below, result);
        }
    }
    if (slabs->parts & PART_COVER) {
        result = add_lobe(result, value_where(vnot(crosses), cover_reflection(view, in_base, in_coat)), splat(1));
    }
    return result;
}

// A tilted lobe sends some light to the wrong side of the surface. That is mirrored back, and so not lost.
static BsdfValue eval_tilted(const View *view, Float3 direction) {
    const Bsdf *bsdf = view->bsdf;
    Mask crosses = vz(direction) < 0;
    BsdfValue result = {0};
    for (int turn = 0; turn < 2; turn++) {
        Float3 in_base = frame_to_local(&bsdf->base, direction), in_coat = frame_to_local(&bsdf->coat, direction);
        if (turn == 0 || any_needs(bsdf, (vz(in_base) * vz(direction) < 0) | (vz(in_coat) * vz(direction) < 0))) {
            result = add_lobe(result, eval_lobes(view, in_base, in_coat, crosses), splat(1));
        }
        direction = float3(vx(direction), vy(direction), -vz(direction));
    }
    return result;
}

BsdfValue view_eval(const View *view, Float3 direction) {
    return view->bsdf->is_tilted ? eval_tilted(view, direction)
                                 : eval_lobes(view, direction, direction, vz(direction) < 0);
}

Float3 view_diffuse(const View *view, Float3 direction) {
    const Slabs *slabs = view->slabs;
    Float3 in_base = view->bsdf->is_tilted ? frame_to_local(&view->bsdf->base, direction) : direction;
    in_base = float3(vx(in_base), vy(in_base), vmax(vz(in_base), 1e-6f));
    Reach light;
    slabs_reach(slabs, in_base, in_base, vz(in_base), &light);
    Float3 value = mul3(matte_value(view, &slabs->matte, in_base, &light), vz(in_base) * INV_PI);
    return slabs->parts & PART_COAT ? mul3(value, coat_filter(slabs, &view->reach, &light)) : value;
}
