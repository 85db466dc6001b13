// The mirrors and windows among the slabs.
#include "materials/lobes/openpbr/slabs.h"

// From within, what the layers outside would reflect comes back too.
static BsdfSample glass_window(const View *view, const FacetParts *parts, Float3 *reflected) {
    const Slabs *slabs = view->slabs;
    BsdfSample window = window_lobe(view->in_base, view->eta, parts->through);
    if (slabs->parts & PART_COVER) {
        Float3 outside = select3(view->is_within, negate3(window.direction), view->in_base);
        Reach reach;
        slabs_reach(slabs, outside, outside, vz(outside), &reach);
        Float cover = vselect(view->is_within, reach.cover, view->reach.cover);
        *reflected = madd3(parts->through, vselect(view->is_within, 1 - cover, 0), *reflected);
        window.weight = mul3(window.weight, cover);
        if (slabs->parts & PART_COAT) {
            window.weight = mul3(window.weight, lerp3(1.0f, reach.coat_tint, slabs->coat.weight));
        }
    }
    return sample_select(slabs->facets.is_smooth, window, (BsdfSample){0});
}

// A tilted base and coat are never both perfect.
SpecularLobes view_perfect_lobes(const View *view) {
    const Slabs *slabs = view->slabs;
    const Bsdf *bsdf = view->bsdf;
    Float3 filter = slabs->parts & PART_COAT ? coat_filter(slabs, &view->reach, &view->reach) : splat3(1.0f);
    Float3 reflected = ZERO3;
    BsdfSample window = {0};
    if (vany(slabs->facets.is_smooth)) {
        FacetParts parts = facet_parts(view, vz(view->in_base));
        reflected = madd3(mul3(parts.covered, filter), view->reach.cover, parts.inner);
        if (slabs->parts & PART_GLASS) {
            window = glass_window(view, &parts, &reflected);
        }
        reflected = select3(slabs->facets.is_smooth, reflected, 0.0f);
    }
    if (slabs->parts & PART_SHEET) {
        Float3 tint = mul3(sheet_tint(slabs, vz(view->in_base), vz(view->in_base)), filter);
        Float weight = vselect(slabs->glass.sheet.is_smooth, slabs->glass.weight, 0);
        window = window_lobe(view->in_base, splat(1), mul3(mul3(view->reach.sheet, tint), weight));
    }
    if (slabs->parts & PART_COAT) {
        Float coat = view->reach.coat * view->reach.past_fuzz * view->top;
        reflected = add3(reflected, vselect(slabs->coat.facets.is_smooth, coat, 0));
    }
    SpecularLobes lobes = {mirror_lobe(view->in_base, reflected), window};
    if (bsdf->is_tilted) {
        Float3 normal = select3(slabs->facets.is_smooth, bsdf->base.z, bsdf->coat.z);
        lobes.reflected.direction = reflect3(bsdf->view_above, normal);
        lobes.transmitted.direction = frame_to_world(&bsdf->base, window.direction);
    }
    return lobes;
}
