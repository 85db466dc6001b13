#include "npr/canvas/raster.h"

#include "math/color.h"

Raster raster_create(Arena *arena, int width, int height) {
    return (Raster){width, height, ARENA_ARRAY(arena, Vec4, (size_t)width * height)};
}

Raster raster_copy(const Raster *raster, Arena *arena) {
    return (Raster){raster->width, raster->height,
                    arena_copy(arena, raster->pixels, raster_area(raster) * sizeof(Vec4))};
}

Raster raster_display(const Raster *raster, Arena *arena) {
    Raster display = raster_create(arena, raster->width, raster->height);
#pragma omp parallel for
    for (size_t i = 0; i < raster_area(raster); i++) {
        display.pixels[i] = to_display(vec3_clamp(raster->pixels[i], 0, 1));
    }
    return display;
}

// A box with a part of one more pixel at each end, so that it can have any variance (Gwosdek et al. 2011).
typedef struct Box {
    int radius;
    float end, scale;
} Box;

static Box box_with_variance(float variance) {
    int r = (int)(0.5f * sqrtf(12 * variance + 1) - 0.5f);
    float end = (2 * r + 1) * (r * (r + 1) - 3 * variance) / (6 * (variance - square(r + 1)));
    return (Box){r, end, 1 / (2 * r + 1 + 2 * end)};
}

enum { STRIP = 32 };

// Filters `lines` neighbouring lines of `length` pixels at once, each pixel `stride` after the one before.
static ALWAYS_INLINE void box_lines(Box box, const Vec4 *from, Vec4 *to, int length, size_t stride, int lines) {
    // In floats, a running sum would keep a trace of each very bright pixel that it passed.
    Double4 sums[STRIP];
    for (int line = 0; line < lines; line++) {
        sums[line] = (Double4){0};
        for (int i = -box.radius; i <= box.radius; i++) {
            sums[line] += __builtin_convertvector(from[clampi(i, 0, length - 1) * stride + line], Double4);
        }
    }
    for (int i = 0; i < length; i++) {
        const Vec4 *before = from + MAX(i - box.radius - 1, 0) * stride;
        const Vec4 *first = from + MAX(i - box.radius, 0) * stride;
        const Vec4 *after = from + MIN(i + box.radius + 1, length - 1) * stride;
        for (int line = 0; line < lines; line++) {
            Vec4 inside = __builtin_convertvector(sums[line], Vec4);
            to[i * stride + line] = box.scale * (inside + box.end * (before[line] + after[line]));
            sums[line] += __builtin_convertvector(after[line], Double4) - __builtin_convertvector(first[line], Double4);
        }
    }
}

void raster_blur(Raster *raster, float sigma, Arena *scratch) {
    if (!(sigma > 0)) {
        return;
    }
    Box box = box_with_variance(square(sigma) / 3);
    Arena *arena = arena_create(scratch);
    int width = raster->width;
    Raster other = raster_create(arena, width, raster->height);
#pragma omp parallel for
    for (int y = 0; y < raster->height; y++) {
        box_lines(box, raster_row(raster, y), raster_row(&other, y), width, 1, 1);
        box_lines(box, raster_row(&other, y), raster_row(raster, y), width, 1, 1);
        box_lines(box, raster_row(raster, y), raster_row(&other, y), width, 1, 1);
    }
#pragma omp parallel for
    for (int x = 0; x < width; x += STRIP) {
        int lines = MIN(STRIP, width - x);
        box_lines(box, other.pixels + x, raster->pixels + x, raster->height, width, lines);
        box_lines(box, raster->pixels + x, other.pixels + x, raster->height, width, lines);
        box_lines(box, other.pixels + x, raster->pixels + x, raster->height, width, lines);
    }
    arena_destroy(arena);
}

static float second_brightest_neighbour(const Raster *raster, int x, int y) {
    float brightest = 0;
    float second = 0;
    for (int i = 0; i < 9; i++) {
        int tap_x = x + i % 3 - 1;
        int tap_y = y + i / 3 - 1;
        if (i != 4 && raster_holds(raster, tap_x, tap_y)) {
            float luminance = color_luminance(raster_row(raster, tap_y)[tap_x]);
            second = maxf(second, minf(luminance, brightest));
            brightest = maxf(brightest, luminance);
        }
    }
    return second;
}

void raster_despeckle(const Raster *raster, float least, Raster *result) {
    const float most_ratio = 2;
#pragma omp parallel for
    for (int y = 0; y < raster->height; y++) {
        for (int x = 0; x < raster->width; x++) {
            Vec4 pixel = raster_row(raster, y)[x];
            float luminance = color_luminance(pixel);
            if (luminance > least && raster->width > 1 && raster->height > 1) {
                float scale = minf(most_ratio * second_brightest_neighbour(raster, x, y) / luminance, 1);
                pixel *= (Vec4){scale, scale, scale, square(scale)}; // the fourth lane may hold a variance
            }
            raster_row(result, y)[x] = pixel;
        }
    }
}

// From the smoothed structure tensor (Kyprianidis et al. 2009).
Raster raster_flow(const Raster *raster, float sigma, Arena *arena) {
    Raster flow = raster_create(arena, raster->width, raster->height);
#pragma omp parallel for
    for (int y = 0; y < raster->height; y++) {
        for (int x = 0; x < raster->width; x++) {
            Vec3 falling = raster_at(raster, x + 1, y + 1) - raster_at(raster, x - 1, y - 1);
            Vec3 rising = raster_at(raster, x + 1, y - 1) - raster_at(raster, x - 1, y + 1);
            Vec3 dx = 3 * (falling + rising) + 10 * (raster_at(raster, x + 1, y) - raster_at(raster, x - 1, y));
            Vec3 dy = 3 * (falling - rising) + 10 * (raster_at(raster, x, y + 1) - raster_at(raster, x, y - 1));
            raster_row(&flow, y)[x] = vec3(vec3_dot(dx, dx), vec3_dot(dx, dy), vec3_dot(dy, dy));
        }
    }
    raster_blur(&flow, sigma, arena);
#pragma omp parallel for
    for (size_t i = 0; i < raster_area(&flow); i++) {
        // The half-angle form holds on upright edges too, where the usual formula for the eigenvector gives zero.
        Vec3 tensor = flow.pixels[i];
        float spread = sqrtf(square(tensor[0] - tensor[2]) + square(2 * tensor[1]));
        float double_cosine = spread > 0 ? (tensor[0] - tensor[2]) / spread : -1;
        float across_x = safe_sqrt(0.5f * (1 + double_cosine));
        float across_y = copysignf(safe_sqrt(0.5f * (1 - double_cosine)), tensor[1]);
        flow.pixels[i] = vec3(-across_y, across_x, saturate(spread / (tensor[0] + tensor[2] + 1e-6f)));
    }
    return flow;
}

// Pull and push (Gortler et al. 1996).
void raster_fill_holes(Raster *raster, const bool *is_hole, Arena *arena) {
    if (raster->width == 1 && raster->height == 1) {
        return;
    }
    Arena *scratch = arena_create(arena);
    Raster half = raster_create(scratch, (raster->width + 1) / 2, (raster->height + 1) / 2);
    bool *is_half_hole = ARENA_ARRAY(scratch, bool, raster_area(&half));
#pragma omp parallel for
    for (size_t i = 0; i < raster_area(&half); i++) {
        int count = 0;
        for (int k = 0; k < 4; k++) {
            int x = 2 * (int)(i % half.width) + k % 2, y = 2 * (int)(i / half.width) + k / 2;
            if (raster_holds(raster, x, y) && !is_hole[(size_t)y * raster->width + x]) {
                half.pixels[i] += raster_row(raster, y)[x];
                count++;
            }
        }
        half.pixels[i] /= (float)MAX(count, 1);
        is_half_hole[i] = count == 0;
    }
    raster_fill_holes(&half, is_half_hole, scratch);
#pragma omp parallel for
    for (int y = 0; y < raster->height; y++) {
        for (int x = 0; x < raster->width; x++) {
            if (is_hole[(size_t)y * raster->width + x]) {
                raster_row(raster, y)[x] = raster_sample(&half, 0.5f * (float)x - 0.25f, 0.5f * (float)y - 0.25f);
            }
        }
    }
    arena_destroy(scratch);
}
