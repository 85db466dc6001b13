// Draws from a guide, and looks it up.
#include "integrators/photon/guide.h"
#include "math/search.h"
#include "math/stream.h"

GuideSample guide_sample(const Guide *guide, Int number, int count, Vec2 shift) {
    GuideSample sample;
    Float across, side;
    for (int i = 0; i < LANES; i++) {
        double place = (LANE(number, i) + (double)shift.x) / count;
        const GuideLeaf *leaf =
            guide->leaves + SEARCH_LAST(k, 0, guide->leaf_count - 1, guide->leaves[k].start <= place);
        LANE(across, i) = (float)((place - leaf->start) / (leaf[1].start - leaf->start));
        LANE(side, i) = leaf->side;
        LANE(sample.chart, i) = leaf->chart;
        LANE(sample.point.x, i) = leaf->corner.x;
        LANE(sample.point.y, i) = leaf->corner.y;
        LANE(sample.density, i) = leaf->density;
    }
    sample.point.x += side * across;
    sample.point.y += side * vfract(to_unit((Bits)number * GOLDEN_BITS) + shift.y);
    return sample;
}

Float guide_density(const Guide *guide, Int chart, Float2 point) {
    Int next = GATHER(Int, i, guide->nodes[LANE(chart, i)]);
    Float2 middle = {0};
    for (float step = 0.5f; vany(next >= 0); step /= 2) {
        Mask is_right = point.x >= middle.x, is_below = point.y >= middle.y;
        Int child = imax(next, 0) + iselect(next >= 0, one_where(is_right) + 2 * one_where(is_below), 0);
        next = iselect(next >= 0, GATHER(Int, i, guide->nodes[LANE(child, i)]), next);
        middle = (Float2){middle.x + vselect(is_right, step, -step), middle.y + vselect(is_below, step, -step)};
    }
    return GATHER(Float, i, guide->leaves[~LANE(next, i)].density);
}
