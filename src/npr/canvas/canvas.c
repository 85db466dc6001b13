#include "npr/canvas/canvas.h"

#include "math/color.h"

#include <stdlib.h>

static const float SAME_SURFACE_COSINE = 0.7f;
static const float SAME_SURFACE_STEP = 4; // off the plane, in pixel widths

// The key light is what this fraction of the surfaces get less than, leaving out those that are lost in haze. Dark ones
// count for less: what they send back is mostly gloss, which says little about the light on them.
static const float KEY_FRACTION = 0.7f, DEEP_HAZE = 0.1f, DARK_ALBEDO = 0.25f, LEAST_VOTE = 0.03f;

static bool is_same_surface(const GuidePoint *a, const GuidePoint *b) {
    if (a->object != b->object || a->material == GUIDE_BACKGROUND) {
        return a->object == b->object;
    }
    return vec3_dot(a->normal, b->normal) > SAME_SURFACE_COSINE &&
           fabsf(vec3_dot(b->position - a->position, a->normal)) < SAME_SURFACE_STEP * a->footprint;
}

static uint32_t find_home(const Canvas *canvas, int x, int y, const GuidePoint *point) {
    int width = canvas->raster.width;
    uint32_t home = y * width + x;
    float best = point == &canvas->guides->points[home] ? point->coverage : 0;
    for (int i = 0; i < 9 && best < 1; i++) {
        int near_x = x + i % 3 - 1;
        int near_y = y + i / 3 - 1;
        if (raster_holds(&canvas->raster, near_x, near_y)) {
            const GuidePoint *near = &canvas->guides->points[near_y * width + near_x];
            if (near->coverage > best && is_same_surface(point, near)) {
                best = near->coverage;
                home = near_y * width + near_x;
            }
        }
    }
    return home;
}

static const uint32_t *find_homes(const Canvas *canvas, Arena *arena) {
    const Guides *guides = canvas->guides;
    uint32_t *homes = ARENA_ARRAY(arena, uint32_t, guides->point_count);
#pragma omp parallel for
    for (int y = 0; y < guides->height; y++) {
        for (int x = 0; x < guides->width; x++) {
            size_t index = (size_t)y * guides->width + x;
            do {
                homes[index] = find_home(canvas, x, y, &guides->points[index]);
                index = guides->points[index].next;
            } while (index);
        }
    }
    return homes;
}

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

float quantile(float *values, size_t count, float fraction) {
    qsort(values, count, sizeof(float), compare_floats);
    return count > 0 ? values[(size_t)(fraction * (count - 1))] : 0;
}

size_t canvas_sparse_stride(const Canvas *canvas) {
    const size_t wanted = 16000;
    return raster_area(&canvas->raster) / wanted | 1;
}

static void measure_surfaces(Canvas *canvas, Arena *arena) {
    size_t stride = canvas_sparse_stride(canvas);
    size_t area = raster_area(&canvas->raster);
    float *tones = ARENA_ARRAY(arena, float, area / stride + 1);
    float *depths = ARENA_ARRAY(arena, float, area / stride + 1);
    size_t tone_count = 0;
    size_t depth_count = 0;
    float votes = 1 - LEAST_VOTE;
    canvas->key_light = 1;
    for (size_t i = 0; i < area; i += stride) {
        const GuidePoint *point = &canvas->guides->points[i];
        if (point->material != GUIDE_BACKGROUND && color_luminance(point->throughput) > DEEP_HAZE &&
            canvas_tone(canvas, i) > 0) {
            votes += clampf(square(color_luminance(point->albedo) / DARK_ALBEDO), LEAST_VOTE, 1);
        }
        if (votes >= 1) {
            tones[tone_count++] = canvas_tone(canvas, i);
            votes -= 1;
        }
        if (strcmp(canvas->guides->materials[point->material].group, "model") == 0) {
            depths[depth_count++] = point->depth;
        }
    }
    canvas->key_light = tone_count > 0 ? quantile(tones, tone_count, KEY_FRACTION) : 1;
    canvas->model_depth = quantile(depths, depth_count, 0.5f);
}

// The guides know no blur, so a surface's soft edge reaches into their background.
static void find_holes(Canvas *canvas, Arena *arena) {
    const float faint = 0.004f;
    size_t area = raster_area(&canvas->raster);
    canvas->alpha = arena_copy(arena, canvas->guided->matte.alpha.pixels, area * sizeof(float));
    canvas->is_hole = ARENA_ARRAY(arena, bool, area);
    for (size_t i = 0; i < area; i++) {
        const GuidePoint *point = canvas->guides ? &canvas->guides->points[i] : NULL;
        canvas->is_hole[i] = canvas->alpha[i] < faint ||
                             (point && point->material == GUIDE_BACKGROUND && point->via == GUIDE_BACKGROUND &&
                              vec3_largest(canvas->guided->haze[i]) < faint);
    }
}

void canvas_fill_holes(Canvas *canvas, Arena *arena) {
    if (canvas->is_hole) {
        raster_fill_holes(&canvas->raster, canvas->is_hole, arena);
    }
}

Canvas canvas_create(const GuidedPicture *guided, Arena *arena) {
    Canvas canvas = {.raster = raster_create(arena, guided->color.width, guided->color.height), .guided = guided};
    Vec3 gain = look_gain(&guided->look);
    Image straight = matte_straighten(&guided->matte, &guided->color, arena);
#pragma omp parallel for
    for (size_t i = 0; i < raster_area(&canvas.raster); i++) {
        Vec3 color = look_tone(&guided->look, gain * vec3_load(straight.pixels + 3 * i));
        canvas.raster.pixels[i] = vec3_clamp(color, 0, RASTER_BRIGHTEST);
    }
    if (has_guides(guided)) {
        canvas.guides = &guided->guides;
        canvas.homes = find_homes(&canvas, arena);
        measure_surfaces(&canvas, arena);
    }
    if (guided->matte.alpha.pixels) {
        find_holes(&canvas, arena);
        canvas_fill_holes(&canvas, arena);
    }
    return canvas;
}

float canvas_chosen_fraction(const Canvas *canvas, size_t pixel) {
    float fraction = 0;
    size_t index = pixel;
    do {
        const GuidePoint *point = &canvas->guides->points[index];
        fraction += canvas_chooses(canvas, point) ? point->coverage : 0;
        index = point->next;
    } while (index);
    return fraction;
}

// A channel counts as far as it reaches the camera: in the others, the light is not well known.
float canvas_tone(const Canvas *canvas, size_t pixel) {
    const GuidePoint *point = &canvas->guides->points[pixel];
    Vec3 reflectance = guided_reflectance(point->albedo, point->throughput);
    float light = color_luminance(canvas->guided->light[pixel] * reflectance) / color_luminance(reflectance);
    return clampf(light / canvas->key_light, 0, RASTER_BRIGHTEST);
}

size_t canvas_neighbour(const Canvas *canvas, size_t pixel, int axis, int sign) {
    uint32_t width = canvas->raster.width;
    int x = (int)((uint32_t)pixel % width) + (axis == 0 ? sign : 0);
    int y = (int)((uint32_t)pixel / width) + (axis == 1 ? sign : 0);
    if (!raster_holds(&canvas->raster, x, y)) {
        return pixel;
    }
    size_t neighbour = (size_t)y * width + x;
    return is_same_surface(&canvas->guides->points[pixel], &canvas->guides->points[neighbour]) ? neighbour : pixel;
}

float canvas_slope(const Canvas *canvas, const float *values, size_t pixel) {
    float squares = 0;
    for (int axis = 0; axis < 2; axis++) {
        size_t before = canvas_neighbour(canvas, pixel, axis, -1);
        size_t after = canvas_neighbour(canvas, pixel, axis, 1);
        squares += square((values[after] - values[before]) * (before != pixel && after != pixel ? 0.5f : 1));
    }
    return sqrtf(squares);
}
