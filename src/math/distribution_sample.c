#include "math/distribution.h"

#include "math/gather.h"

typedef struct Draw {
    Int cell;
    Float position;
} Draw;

// From the sums and the guide of one `row` for each lane.
static ALWAYS_INLINE Draw draw(const float *sums, const uint16_t *guide, Int row, int count, Float u) {
    int steps = distribution_guide_steps(count);
    u = vclamp(u, 0, ONE_BELOW);
    Int step = row * (steps + 1) + CONVERT(Int, CONVERT(Double, u) * (double)steps);
    Bits ends = GATHER(Bits, i, guide[LANE(step, i)] | (uint32_t)guide[LANE(step, i) + 1] << 16);
    Int first = row * (count + 1);
    Int low = first + (Int)(ends & 0xffffU);
    Int high = first + (Int)(ends >> 16);
    while (vany(high - low > 2)) {
        Int middle = (low + high + 1) >> 1;
        Mask is_reached = gather(sums, middle) <= u;
        low = iselect(is_reached, middle, low);
        high = iselect(is_reached, high, middle - 1);
    }
    Float4 near = GATHER4(i, sums + LANE(low, i));
    Mask past_one = (vy(near) <= u) & (high > low);
    Mask past_two = (vz(near) <= u) & (high > low + 1);
    Float start = vselect(past_two, vz(near), vselect(past_one, vy(near), vx(near)));
    Float probability = vselect(past_two, vw(near), vselect(past_one, vz(near), vy(near))) - start;
    Int cell = low - first + one_where(past_one) + one_where(past_two);
    return (Draw){cell, (to_float(cell) + (u - start) / probability) / (float)count};
}

Float2 distribution_sample(const Distribution *distribution, Float2 u) {
    Draw row = draw(distribution->row_sums, distribution->row_guide, isplat(0), distribution->height, u.y);
    Draw column = draw(distribution->cell_sums, distribution->cell_guide, row.cell, distribution->width, u.x);
    return (Float2){column.position, row.position};
}
