// On surfaces, each cell of a solid grid holds a random point, and the seed is the nearest place to it on the surface.
// The cells are a power of two wide, and the seeds of one size fade out in turn as those of the next fade in.
#include "npr/canvas/seeds.h"

#include "npr/canvas/paper.h"

static Vec4 jitter_of(uint32_t hash) {
    return unit_from_bits4(hash_bits4(hash + (Bits4){1, 2, 3, 4}));
}

Seeds seeds_on_screen(const Canvas *canvas, Vec2 cell, uint32_t salt) {
    const Vec2 corner = {(float)canvas->window.x0, (float)canvas->window.y0};
    const int last_column = (int)((corner.x + (float)canvas->raster.width) / cell.x) + 1;
    const int last_row = (int)((corner.y + (float)canvas->raster.height) / cell.y) + 1;
    Seeds seeds = {0};
    for (int row = (int)floorf(corner.y / cell.y) - 1; row <= last_row; row++) {
        for (int column = (int)floorf(corner.x / cell.x) - 1; column <= last_column; column++) {
            uint32_t hash = hash_pair(hash_pair(salt, (uint32_t)row), (uint32_t)column);
            Vec4 jitter = jitter_of(hash);
            Vec2 at = {((float)column + jitter[0]) * cell.x - corner.x, ((float)row + jitter[1]) * cell.y - corner.y};
            ARRAY_PUSH(canvas->scratch, &seeds, (Seed){at, hash, 1});
        }
    }
    return seeds;
}

// The step in the picture that best makes a step on the surface; NaN if the surface is too thin to tell.
static Vec2 step_for(const Canvas *canvas, size_t pixel, Vec3 step) {
    Vec3 right = paper_rest_slope(canvas, pixel, 0), down = paper_rest_slope(canvas, pixel, 1);
    float unit = 1 / canvas->guides->points[pixel].footprint;
    right *= unit;
    down *= unit;
    float xx = vec3_dot(right, right), xy = vec3_dot(right, down), yy = vec3_dot(down, down);
    float x = vec3_dot(step, right) * unit, y = vec3_dot(step, down) * unit, determinant = xx * yy - xy * xy;
    return (Vec2){(x * yy - y * xy) / determinant, (y * xx - x * xy) / determinant};
}

// The seed within `reach` of a pixel along both axes, if there is one. Else its presence is 0.
static Seed seed_near(const Canvas *canvas, int x, int y, float reach, float spacing, uint32_t salt) {
    const float fading = 5, crossed = 0.8f; // a slanting surface finds fewer points than it crosses cells
    size_t pixel = (size_t)y * canvas->raster.width + x;
    const GuidePoint *point = &canvas->guides->points[pixel];
    float slant = sqrtf(clampf(vec3_dot(point->normal, point->view), 0.05f, 1));
    float level = log2f(clampf(crossed * spacing * point->footprint / slant, 1e-18f, 1e18f));
    Vec3 place = guides_rest_position(canvas->guides, point);
    for (int coarser = 0; coarser < 2; coarser++) {
        float own = floorf(level) + (float)coarser, side = exp2f(own);
        Vec3 cell = vec3_floor(vec3_clamp(place / side, -1e9f, 1e9f)) + 0.0f;
        uint32_t hash = hash_pair(hash_vec3(cell), salt + 64 * (uint32_t)(int)own);
        Vec4 jitter = jitter_of(hash);
        float kept = (1 - fabsf(level - own)) * exp2f(2 * (own - level));
        float presence = saturate(fading * (kept - jitter[3]));
        Vec2 step = presence > 0 ? step_for(canvas, pixel, (cell + jitter) * side - place) : (Vec2){NAN, NAN};
        if (fabsf(step.x) <= reach && fabsf(step.y) <= reach) {
            return (Seed){{(float)x + 0.5f + step.x, (float)y + 0.5f + step.y}, hash, presence};
        }
    }
    return (Seed){0};
}

Seeds seeds_on_surfaces(const Canvas *canvas, const Raster *wholeness, float spacing, uint32_t salt) {
    const int stride = clampi((int)(spacing / 2), 1, 3);
    const int left = (stride - canvas->window.x0 % stride) % stride,
              top = (stride - canvas->window.y0 % stride) % stride;
    const int columns = wholeness->width / stride + 1, rows = wholeness->height / stride + 1;
    Seeds seeds = {ARENA_ARRAY(canvas->scratch, Seed, (size_t)columns * rows)};
    size_t *counts = ARENA_ARRAY(canvas->scratch, size_t, rows);
#pragma omp parallel for schedule(static, 4)
    for (int row = 0; row < rows; row++) {
        int y = top + row * stride;
        for (int x = left; x < wholeness->width && y < wholeness->height; x += stride) {
            if (raster_row(wholeness, y)[x][0] >= CARRIES_SEEDS) {
                Seed seed = seed_near(canvas, x, y, 0.5f * (float)stride, spacing, salt);
                seeds.items[(size_t)row * columns + counts[row]] = seed;
                counts[row] += seed.presence > 0;
            }
        }
    }
    for (int row = 0; row < rows; row++) {
        memmove(seeds.items + seeds.count, seeds.items + (size_t)row * columns, counts[row] * sizeof(Seed));
        seeds.count += counts[row];
    }
    return seeds;
}
