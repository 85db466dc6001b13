#include "npr/canvas/canvas.h"

static const float SAME_SURFACE_COSINE = 0.7f;
static const float SAME_SURFACE_STEP = 4; // off the plane, in pixel widths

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

static const bool *find_models(const Guides *guides, Arena *arena) {
    bool *is_model = ARENA_ARRAY(arena, bool, guides->material_count);
    for (size_t i = 0; i < guides->material_count; i++) {
        is_model[i] = strcmp(guides->materials[i].group, "model") == 0;
    }
    return is_model;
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

Canvas canvas_create(const GuidedPicture *guided, Measures given, Arena *arena) {
    int width = guided->color.width, height = guided->color.height;
    Canvas canvas = {.raster = raster_create(arena, width, height),
                     .guided = guided,
                     .window = guided->window.full_width > 0 ? guided->window : (Window){0, 0, width, height},
                     .scale = 1,
                     .measures = given,
                     .arena = arena};
    Vec3 gain = look_gain(&guided->look);
    Image straight = matte_straighten(&guided->matte, &guided->color, arena);
    straight = guided->is_meter ? straight : look_bloom(&guided->look, &straight, arena);
#pragma omp parallel for
    for (size_t i = 0; i < raster_area(&canvas.raster); i++) {
        Vec3 color = look_tone(&guided->look, gain * vec3_load(straight.pixels + 3 * i));
        canvas.raster.pixels[i] = vec3_clamp(color, 0, RASTER_BRIGHTEST);
    }
    if (has_guides(guided)) {
        canvas.guides = &guided->guides;
        canvas.homes = find_homes(&canvas, arena);
        canvas.is_model = find_models(canvas.guides, arena);
        canvas.measures = measures_take(guided, given, arena);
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

float canvas_model_fraction(const Canvas *canvas, size_t pixel) {
    float fraction = 0;
    size_t index = pixel;
    do {
        const GuidePoint *point = &canvas->guides->points[index];
        fraction += canvas->is_model[point->material] ? point->coverage : 0;
        index = point->next;
    } while (index);
    return fraction;
}

Raster canvas_air(const Canvas *canvas, float sigma, Arena *arena) {
    Raster air = raster_create(arena, canvas->raster.width, canvas->raster.height);
    Arena *scratch = arena_create(arena);
    Raster sums = raster_create(scratch, air.width, air.height);
#pragma omp parallel for
    for (size_t i = 0; i < raster_area(&air); i++) {
        air.pixels[i] = air_at(canvas->guided, i);
        float weight = canvas->guides->points[i].next ? 1e-3f * air.pixels[i][3] : square(air.pixels[i][3]);
        sums.pixels[i] = weight * vec3_clamp(air.pixels[i], 0, 2);
        sums.pixels[i][3] = weight;
    }
    raster_blur(&sums, sigma, scratch);
#pragma omp parallel for
    for (size_t i = 0; i < raster_area(&air); i++) {
        float thickness = air.pixels[i][3];
        air.pixels[i] = sums.pixels[i] / maxf(sums.pixels[i][3], 1e-9f);
        air.pixels[i][3] = thickness;
    }
    arena_destroy(scratch);
    return air;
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
