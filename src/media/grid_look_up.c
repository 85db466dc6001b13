// A grid's coefficients at points, and its bounds along rays.
//
// A block's bounds are loose where the grid is dense and uneven, and tracking then costs in proportion to the density.
// So such a block is crossed a cell at a time. Along a ray, a cell's density is a cubic, which gives its optical depth
// exactly and bounds that are as tight as need be.
#include "media/flight.h"
#include "media/grid.h"

// The most optical depth that the bounds may leave uncertain, in a block and in a stretch of a cell.
static const float BLOCK_DEPTH = 6, CELL_DEPTH = 1.5f;

static Float3 colors_at(const Voxels *const channels[3], Float3 position, Float otherwise) {
    return channels[0] ? float3(voxels_at(channels[0], position), voxels_at(channels[1], position),
                                voxels_at(channels[2], position))
                       : splat3(otherwise);
}

static Float3 glow_at(const Grid *grid, Float3 position) {
    Float3 glow =
        mul3(colors_at(grid->glow_color, position, splat(1)), grid->glow ? voxels_at(grid->glow, position) : splat(1));
    if (!grid->temperature) {
        return glow;
    }
    Float place = voxels_at(grid->temperature, position) * (GLOW_STEPS / maxf(grid->temperature->highest, 1e-20f));
    Int step = to_index(place, GLOW_STEPS - 1);
    return mul3(glow, lerp3(GATHER3(i, grid->black_bodies + LANE(step, i)),
                            GATHER3(i, grid->black_bodies + LANE(step, i) + 1), vsaturate(place - to_float(step))));
}

MediumPoint grid_at(const Medium *medium, Float3 position) {
    const Grid *grid = medium->grid;
    MediumPoint point = {0};
    if (grid->has_colors) {
        Float inside = vselect(box_holds(grid->density->box, move_point(&grid->density->to_lattice, position)), 1, 0);
        point.sigma_a = mul3(colors_at(grid->sigma_a, position, inside), medium->sigma_s);
        point.sigma_s = mul3(colors_at(grid->sigma_s, position, inside), medium->sigma_s);
    } else {
        Float density = voxels_at(grid->density, position);
        point.sigma_a = mul3(medium->sigma_a, density);
        point.sigma_s = mul3(medium->sigma_s, density);
    }
    if (!vec3_is_zero(medium->emission)) {
        point.emitted = mul3(mul3(point.sigma_a, medium->emission), glow_at(grid, position));
    }
    return point;
}

// A ray in the lattice. Its distances are still the world's.
typedef struct Way {
    Ray ray;
    Float3 inverse, ahead; // the latter is 1 along the axes that it goes up, and else 0
    Float nudge;           // settles which cell a border belongs to
} Way;

static ALWAYS_INLINE Float reciprocal(Float x) {
    return 1 / vselect(vabs(x) < 1e-30f, 1e-30f, x);
}
static ALWAYS_INLINE Float one_if_positive(Float x) {
    return vselect(x > 0, 1, 0);
}

static ALWAYS_INLINE Float3 cell_after(const Voxels *voxels, const Way *way, Float distance) {
    return voxels_cell_of(voxels, ray_at(&way->ray, distance * (1 + 1e-6f) + way->nudge));
}

// Where it leaves a cube that it is in at `start`.
static ALWAYS_INLINE Float leave_cube(const Way *way, Float3 corner, float side, Float start) {
    Float end = smallest3(mul3(sub3(madd3(way->ahead, side, corner), way->ray.origin), way->inverse));
    return vmin(vmax(end, start * (1 + 1e-6f) + way->nudge), way->ray.length);
}

static Stretch cross_cell(const Medium *medium, const Way *way, Float4 block, Float3 cell, Float start,
                          bool wants_depth) {
    VoxelCell corners = voxels_corners(medium->grid->density, block, cell);
    Float end = leave_cube(way, cell, 1, start);
    Float3 first = clamp3(sub3(ray_at(&way->ray, start), cell), 0.0f, 1.0f),
           last = clamp3(sub3(ray_at(&way->ray, end), cell), 0.0f, 1.0f);
    Float values[4];
    for (int i = 0; i < 4; i++) {
        values[i] = voxels_blend(&corners, lerp3(first, last, (float)i / 3));
    }
    // The cubic's Bezier points, whose mean is its mean, and between which it lies.
    Float points[4] = {values[0], (-5 * values[0] + 18 * values[1] - 9 * values[2] + 2 * values[3]) * (1.0f / 6),
                       (2 * values[0] - 9 * values[1] + 18 * values[2] - 5 * values[3]) * (1.0f / 6), values[3]};
    if (wants_depth) {
        Float mean = vmax(0.25f * (points[0] + points[1] + points[2] + points[3]), 0);
        return (Stretch){start, end, mean, mean};
    }
    Float spread = vmax(vmax(points[0], points[1]), vmax(points[2], points[3])) -
                   vmin(vmin(points[0], points[1]), vmin(points[2], points[3]));
    Float part =
        vsqrt(CELL_DEPTH / vmax(spread * vec3_largest(medium->sigma_a + medium->sigma_s) * (end - start), CELL_DEPTH));
    part = vmin(vmax(part, 1e-6f * start / (end - start)), 1);
    for (int level = 1; level < 4; level++) { // de Casteljau's rule leaves those of the first part
        for (int i = 3; i >= level; i--) {
            points[i] = vlerp(points[i - 1], points[i], part);
        }
    }
    return (Stretch){start, vselect(part < 1, vlerp(start, end, part), end),
                     vmax(vmin(vmin(points[0], points[1]), vmin(points[2], points[3])), 0),
                     vmax(vmax(vmax(points[0], points[1]), vmax(points[2], points[3])), 0)};
}

static Stretch cross_block(const Medium *medium, const Way *way, Float start, bool wants_depth, Mask active) {
    const Grid *grid = medium->grid;
    Float3 cell = cell_after(grid->density, way, start);
    Float4 block = voxels_block(grid->density, cell);
    Stretch stretch = {start, start, vx(block), vy(block)};
    Float3 next = cell;
    for (Mask goes_on = active; vany(goes_on);) { // a run of empty blocks is one stretch
        Float3 blocks = mul3(next, 1.0f / BLOCK_CELLS);
        Float end = leave_cube(way, mul3(MAP3(vfloor, blocks), (float)BLOCK_CELLS), BLOCK_CELLS, stretch.end);
        stretch.end = vselect(goes_on, end, stretch.end);
        goes_on &= (stretch.high == 0) & (stretch.end < way->ray.length);
        if (vany(goes_on)) {
            next = cell_after(grid->density, way, stretch.end);
            goes_on &= vy(voxels_block(grid->density, next)) == 0;
        }
    }
    Float uncertainty =
        (stretch.high - stretch.low) * vec3_largest(medium->sigma_a + medium->sigma_s) * (stretch.end - start);
    Mask is_loose = active & (uncertainty > BLOCK_DEPTH);
    if (vany(is_loose)) {
        stretch = stretch_select(
            is_loose, cross_cell(medium, way, block, cell, start, wants_depth && !grid->has_colors), stretch);
    }
    return grid->has_colors ? (Stretch){start, stretch.end, splat(0), stretch.high + grid->unlisted} : stretch;
}

Stretch grid_next_stretch(const Medium *medium, const Ray *ray, Float start, bool wants_depth, Mask active) {
    const Voxels *voxels = medium->grid->density;
    Way way = {
        {move_point(&voxels->to_lattice, ray->origin), move_vector(&voxels->to_lattice, ray->direction), ray->length}};
    Float enter = splat(0);
    Mask meets = ray_clip(&way.ray, voxels->box, &enter, &way.ray.length) & (start < way.ray.length);
    Stretch outside = {start, vselect(meets, enter, ray->length), splat(0), splat(0)};
    active &= meets & (start >= enter);
    if (!vany(active)) {
        return outside;
    }
    way.inverse = MAP3(reciprocal, way.ray.direction);
    way.ahead = MAP3(one_if_positive, way.inverse);
    way.nudge = 1e-3f / largest3(abs3(way.ray.direction));
    return stretch_select(active, cross_block(medium, &way, start, wants_depth, active), outside);
}
