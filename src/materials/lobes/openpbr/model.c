// Chooses among the lobes, each about as often as it carries light.
#include "materials/lobes/openpbr/slabs.h"

static void weigh_glass(const View *view, Float filter, Float picks[PICKS]) {
    const Slabs *slabs = view->slabs;
    const Reach *reach = &view->reach;
    Float tint = mean3(slabs->glass.transmit);
    if (slabs->parts & PART_SHEET) {
        Float weight = vselect(slabs->glass.sheet.is_smooth, 0, slabs->glass.weight * filter * tint);
        picks[PICK_FACETS] += 2 * mean3(mul3(reach->gloss, slabs->glass.reflect)) * reach->cover;
        picks[PICK_SHEET] = weight * mean3(reach->sheet) * (1 - reach->bare_sheet);
        picks[PICK_DOWN] += weight * mean3(reach->sheet_rest);
        return;
    }
    Float weight = vselect(slabs->facets.is_smooth, 0, slabs->glass.weight);
    Float lost = vselect(view->is_within, reach->glass[1], reach->glass[0]);
    Float crosses = vselect(view->is_within, slabs->glass.crosses[1], slabs->glass.crosses[0]);
    Float arriving = vselect(view->is_within, 1, reach->cover);
    picks[PICK_FACETS] += weight * vmax(arriving - lost, LEAST_HIGHLIGHT) * vlerp(tint, 1, 0.2f);
    picks[PICK_UP] += weight * lost * (1 - crosses);
    picks[PICK_DOWN] += weight * lost * crosses * tint;
}

static ALWAYS_INLINE void weigh_lobes(View *view) {
    const Slabs *slabs = view->slabs;
    const Reach *reach = &view->reach;
    unsigned parts = slabs->parts;
    Float *picks = view->picks;
    Float filter = parts & PART_COAT ? vmax(mean3(coat_filter(slabs, reach, reach)), 0.05f) : splat(1);
    picks[PICK_UP] = filter * mean3(mul3(reach->body, add3(slabs->matte.once, mul3(slabs->matte.more, 0.3f))));
    picks[PICK_FACETS] = parts & PART_GLOSS ? filter * reach->cover *
                                                  mean3(mul3(add3(reach->gloss, LEAST_HIGHLIGHT), slabs->gloss_color))
                                            : splat(0);
    for (int i = PICK_COAT; i < PICKS; i++) {
        picks[i] = splat(0);
    }
    if (parts & PART_METAL) {
        Float fresnel = mean3(metal_fresnel(slabs, vz(view->in_base))) + LEAST_HIGHLIGHT * slabs->metal.weight;
        picks[PICK_FACETS] += filter * reach->cover * fresnel * (1 - reach->bare_metal);
        picks[PICK_UP] += filter * reach->metal * mean3(slabs->metal.more);
    }
    if (parts & PART_PAPER) {
        picks[PICK_DOWN] = filter * mean3(mul3(reach->body, slabs->paper.once));
    }
    if (parts & PART_SUBSURFACE) {
        picks[PICK_BENEATH] = filter * mean3(reach->body) * slabs->subsurface;
    }
    if (parts & (PART_GLASS | PART_SHEET)) {
        weigh_glass(view, filter, picks);
    }
    picks[PICK_FACETS] = vselect(slabs->facets.is_smooth, 0, picks[PICK_FACETS]);
    if (parts & PART_COAT) {
        Float coat = (reach->coat + LEAST_HIGHLIGHT * slabs->coat.weight) * reach->past_fuzz * view->top;
        picks[PICK_COAT] = vselect(slabs->coat.facets.is_smooth, 0, coat);
    }
    if (parts & PART_FUZZ) {
        Float albedo = fuzz_albedo(&slabs->fuzz.layer, vz(view->in_fuzz)) + LEAST_HIGHLIGHT;
        picks[PICK_FUZZ] = mean3(slabs->fuzz.color) * albedo * view->top;
    }
}

static ALWAYS_INLINE Float3 above_in(const Frame *frame, Float3 direction) {
    direction = frame_to_local(frame, direction);
    return float3(vx(direction), vy(direction), vclamp(vz(direction), 1e-6f, 1));
}

static void view_of(const Bsdf *bsdf, View *view) {
    const Slabs *slabs = view->slabs = bsdf->data;
    view->bsdf = bsdf;
    view->in_base = view->in_coat = view->in_fuzz = bsdf->view_above;
    if (bsdf->is_tilted) {
        view->in_base = above_in(&bsdf->base, bsdf->view_above);
        view->in_coat = above_in(&bsdf->coat, bsdf->view_above);
        view->in_fuzz = select3(fuzz_follows_coat(slabs), view->in_coat, view->in_base);
    }
    view->is_within = NO_LANES;
    view->top = view->eta = splat(1);
    if (slabs->parts & PART_GLASS) {
        view->is_within = bsdf->side < 0;
        view->eta = eta_beyond(bsdf, slabs->eta);
        view->top = vselect(view->is_within, 1 - slabs->glass.weight, 1);
    }
    slabs_reach(slabs, view->in_base, view->in_coat, vz(view->in_fuzz), &view->reach);
    weigh_lobes(view);
    if (vany(has_flag(bsdf->lobes, LOBE_SPECULAR))) {
        view->perfect = view_perfect_lobes(view);
        view->picks[PICK_PERFECT] = mean3(add3(view->perfect.reflected.weight, view->perfect.transmitted.weight));
    }
    Float total = splat(1e-30f);
    for (int i = 0; i < PICKS; i++) {
        total += view->picks[i];
    }
    Float scale = 1 / total;
    for (int i = 0; i < PICKS; i++) {
        view->picks[i] *= scale;
    }
}

static BsdfValue eval(const Bsdf *bsdf, Float3 direction) {
    View view;
    view_of(bsdf, &view);
    return view_eval(&view, direction);
}

static SpecularLobes specular(const Bsdf *bsdf) {
    View view;
    view_of(bsdf, &view);
    return view.perfect;
}

// A lobe, and a uniform number that is left over.
typedef struct Pick {
    Int lobe;
    Float u;
} Pick;

static ALWAYS_INLINE Pick pick_lobe(const View *view, Float u) {
    Int lobe = isplat(0);
    Float before = splat(0), start = splat(0), width = view->picks[0];
    for (int i = 1; i < PICKS; i++) {
        before += view->picks[i - 1];
        Mask is_reached = (u >= before) & (view->picks[i] > 0);
        lobe = iselect(is_reached, i, lobe);
        start = vselect(is_reached, before, start);
        width = vselect(is_reached, view->picks[i], width);
    }
    return (Pick){lobe, vclamp((u - start) / width, 0, ONE_BELOW)};
}

// In the frame of each lane's lobe. Sets the lanes in which it should cross the surface.
static ALWAYS_INLINE Float3 draw_direction(const View *view, Pick pick, Float3 u, Mask *crosses) {
    const Slabs *slabs = view->slabs;
    *crosses = (pick.lobe == PICK_DOWN) | (pick.lobe == PICK_SHEET) | (pick.lobe == PICK_BENEATH);
    Float3 direction = warp_cosine(vx(u), vy(u));
    if (vany(pick.lobe == PICK_FUZZ)) {
        direction = select3(pick.lobe == PICK_FUZZ, warp_direction(1 - vx(u), vy(u)), direction);
    }
    if (vany(pick.lobe == PICK_COAT)) {
        Float3 coat = microfacet_sample_reflection(&slabs->coat.facets, view->in_coat, vx(u), vy(u));
        direction = select3(pick.lobe == PICK_COAT, coat, direction);
    }
    if (vany(pick.lobe == PICK_SHEET)) {
        Float3 sheet = microfacet_sample_reflection(&slabs->glass.sheet, view->in_base, vx(u), vy(u));
        direction = select3(pick.lobe == PICK_SHEET, sheet, direction);
    }
    direction = float3(vx(direction), vy(direction), vselect(*crosses, -vz(direction), vz(direction)));
    Mask on_facets = pick.lobe == PICK_FACETS;
    if (vany(on_facets)) {
        Float3 half = microfacet_sample_normal(&slabs->facets, view->in_base, vx(u), vy(u)), refracted;
        direction = select3(on_facets, reflect3(view->in_base, half), direction);
        if (slabs->parts & PART_GLASS) {
            Mask refracts = on_facets & refract(view->in_base, half, view->eta, &refracted) &
                            (pick.u >= facet_parts(view, vmax(dot3(view->in_base, half), 0)).reflects);
            direction = select3(refracts, refracted, direction);
            *crosses |= refracts;
        }
    }
    return direction;
}

// The light comes out of the walk diffusely, so the coat filters it about as it did on the way in.
static BsdfSample go_beneath(const View *view, Float3 direction) {
    const Slabs *slabs = view->slabs;
    Float3 weight = mul3(view->reach.body, slabs->subsurface / view->picks[PICK_BENEATH]);
    if (slabs->parts & PART_COAT) {
        weight = mul3(weight, coat_filter(slabs, &view->reach, &view->reach));
    }
    return (BsdfSample){direction, weight, view->picks[PICK_BENEATH], splat(1),
                        isplat(LOBE_SUBSURFACE | LOBE_TRANSMIT)};
}

static BsdfSample sample(const Bsdf *bsdf, Float3 u) {
    View view;
    view_of(bsdf, &view);
    Pick pick = pick_lobe(&view, vz(u));
    BsdfSample result = {0};
    if (any_needs(bsdf, pick.lobe != PICK_PERFECT)) {
        Mask crosses;
        Float3 direction = draw_direction(&view, pick, u, &crosses);
        Mask is_found = vselect(crosses, -vz(direction), vz(direction)) > 0;
        if (bsdf->is_tilted) {
            Mask in_coat = (pick.lobe == PICK_COAT) | ((pick.lobe == PICK_FUZZ) & fuzz_follows_coat(view.slabs));
            direction =
                select3(in_coat, frame_to_world(&bsdf->coat, direction), frame_to_world(&bsdf->base, direction));
            direction = float3(vx(direction), vy(direction), vcopysign(vz(direction), vselect(crosses, -1, 1)));
        }
        result = take_non_delta(direction, value_where(is_found, view_eval(&view, direction)));
        result.eta = vselect(crosses, view.eta, 1);
        if (vany(pick.lobe == PICK_BENEATH)) {
            result = sample_select(pick.lobe == PICK_BENEATH, go_beneath(&view, direction), result);
        }
    }
    Mask is_perfect = pick.lobe == PICK_PERFECT;
    return vany(is_perfect)
               ? sample_select(is_perfect, choose_specular(view.perfect, pick.u, view.picks[PICK_PERFECT]), result)
               : result;
}

static Float3 albedo(const Bsdf *bsdf) {
    return ((const Slabs *)bsdf->data)->color;
}

static Float3 diffuse(const Bsdf *bsdf, Float3 direction) {
    View view;
    view_of(bsdf, &view);
    return view_diffuse(&view, direction);
}

const BsdfModel openpbr_model = {eval, sample, specular, albedo, .diffuse = diffuse};
