#include "media/grid.h"

enum { BLOCK = 8 }; // cells along a side

bool grid_from_params(Grid *grid, Load *load, const Params *params, const Transform *to_world) {
    grid->size = (Int4){params_int(params, "nx"), params_int(params, "ny"), params_int(params, "nz"), 1};
    grid->cell_count = (size_t)grid->size[0] * grid->size[1] * grid->size[2];
    Vec3 corner = params_vec3(params, "p0");
    Transform cells_to_medium =
        transform_scale((params_vec3(params, "p1") - corner) / __builtin_convertvector(grid->size, Vec3));
    cells_to_medium.origin = corner;
    Transform cells_to_world = transform_compose(to_world, &cells_to_medium);
    return transform_invert(&cells_to_world, &grid->to_cells) ||
           diag_error(load->diag, params_place(params, "p1"), "the grid's box has no volume");
}

bool grid_field_from_param(const Grid *grid, Load *load, const Params *params, const char *name, int channels,
                           GridField *field) {
    *field = (GridField){0};
    if (!params_given(params, name)) {
        return true;
    }
    const Param *param = params_find(params, name);
    if (param->count != grid->cell_count * channels) {
        return diag_error(load->diag, param->name_place, "\"%s\" has %zu numbers, but %d x %d x %d cells need %zu",
                          name, param->count, grid->size[0], grid->size[1], grid->size[2], grid->cell_count * channels);
    }
    *field = (GridField){param->floats, channels};
    return true;
}

static bool is_inside(Int4 cell, Int4 size) {
    return mask_all((cell >= 0) & (cell < size));
}

static size_t index_of(Int4 cell, Int4 size) {
    return ((size_t)cell[2] * size[1] + cell[1]) * size[0] + cell[0];
}

// Interpolation reaches one cell beyond the block.
static Vec2 block_range(const Grid *grid, const float *densities, Int4 block) {
    Vec2 range = {INFINITY, 0};
    for (int z = -1; z <= BLOCK; z++) {
        for (int y = -1; y <= BLOCK; y++) {
            for (int x = -1; x <= BLOCK; x++) {
                Int4 cell = block * BLOCK + (Int4){x, y, z};
                float density = is_inside(cell, grid->size) ? densities[index_of(cell, grid->size)] : 0;
                range = (Vec2){minf(range.x, density), maxf(range.y, density)};
            }
        }
    }
    return range;
}

void grid_bound_blocks(Grid *grid, const float *densities, Arena *arena) {
    Int4 blocks = (grid->size + BLOCK - 1) / BLOCK;
    grid->blocks = blocks;
    grid->block_range = ARENA_ARRAY(arena, Vec2, (size_t)blocks[0] * blocks[1] * blocks[2]);
#pragma omp parallel for
    for (int z = 0; z < blocks[2]; z++) {
        for (int y = 0; y < blocks[1]; y++) {
            for (int x = 0; x < blocks[0]; x++) {
                grid->block_range[index_of((Int4){x, y, z}, blocks)] = block_range(grid, densities, (Int4){x, y, z});
            }
        }
    }
}

Vec3 grid_lookup(const Grid *grid, GridField field, Vec3 cells) {
    if (!grid_holds(grid, cells)) {
        return vec3_splat(0);
    }
    Vec3 below = vec3_floor(cells - 0.5f);
    Vec3 within = cells - 0.5f - below;
    Int4 first = __builtin_convertvector(below, Int4);
    Vec3 sum = vec3_splat(0);
#pragma GCC unroll 8
    for (int corner = 0; corner < 8; corner++) {
        Int4 step = {corner & 1, corner >> 1 & 1, corner >> 2};
        if (is_inside(first + step, grid->size)) {
            const float *value = field.values + index_of(first + step, grid->size) * field.channels;
            Vec3 weights = vec3_select(step > 0, within, 1 - within);
            sum +=
                (field.channels == 1 ? vec3_splat(*value) : vec3_load(value)) * (weights[0] * weights[1] * weights[2]);
        }
    }
    return sum;
}

SingleStretch grid_stretch_from(const Medium *medium, const SingleRay *ray, float start) {
    const Grid *grid = medium->data;
    Vec3 origin = transform_point(&grid->to_cells, ray->origin);
    Vec3 direction = transform_vector(&grid->to_cells, ray->direction);

    float enter = 0;
    float leave = ray->length;
    Bounds box = {vec3_splat(0), __builtin_convertvector(grid->size, Vec3)};
    if (!bounds_clip(box, origin, direction, &enter, &leave) || start >= leave) {
        return (SingleStretch){start, ray->length, 0, 0};
    }
    if (start < enter) {
        return (SingleStretch){start, enter, 0, 0};
    }
    // A nudge settles which block a border belongs to. The blocks' ranges reach further than that.
    float nudged = start + 0.01f / vec3_largest(vec3_abs(direction)) + 1e-6f * start;
    Vec3 last_block = __builtin_convertvector(grid->blocks - 1, Vec3);
    Vec3 block = vec3_min(vec3_max(vec3_floor((origin + direction * nudged) / BLOCK), vec3_splat(0)), last_block);
    float end = leave;
    bounds_clip((Bounds){block * BLOCK, (block + 1) * BLOCK}, origin, direction, &enter, &end);
    Vec2 range = grid->block_range[index_of(__builtin_convertvector(block, Int4), grid->blocks)];
    return (SingleStretch){start, minf(maxf(end, nudged), leave), range.x, range.y};
}
