// Blurs a raster across surfaces but not from one to another, in widening steps along each axis in turn.
#include "npr/canvas.h"

typedef struct Patch {
    Vec3 normal;
    float depth;
    uint32_t material;
    bool is_broken; // shares its pixel, as leaves do: its normal says little about its neighbours'
} Patch;

static const float LEAST_COSINE = 0.8f, MOST_DEPTH_FRACTION = 0.06f;

static bool joins(const Patch *a, const Patch *b) {
    return a->material == b->material && fabsf(a->depth - b->depth) <= MOST_DEPTH_FRACTION * a->depth &&
           ((a->is_broken && b->is_broken) || vec3_dot(a->normal, b->normal) > LEAST_COSINE);
}

static void smooth_along(const Raster *from, Raster *to, const Patch *patches, int dx, int dy, float range) {
    float sharpness = 1 / square(range);
#pragma omp parallel for
    for (int y = 0; y < from->height; y++) {
        for (int x = 0; x < from->width; x++) {
            size_t pixel = (size_t)y * from->width + x;
            Vec4 sum = from->pixels[pixel];
            float total = 1;
            for (int sign = -1; sign <= 1; sign += 2) {
                size_t tap = pixel + sign * ((ptrdiff_t)dy * from->width + dx);
                if (raster_holds(from, x + sign * dx, y + sign * dy) && joins(&patches[pixel], &patches[tap])) {
                    Vec3 change = from->pixels[tap] - from->pixels[pixel];
                    float weight = 0.75f * saturate(1 - sharpness * vec3_dot(change, change));
                    sum += weight * from->pixels[tap];
                    total += weight;
                }
            }
            to->pixels[pixel] = sum / total;
        }
    }
}

void canvas_smooth(const Canvas *canvas, Raster *raster, float radius, float range) {
    Arena *scratch = arena_create(canvas->scratch);
    Patch *patches = ARENA_ARRAY(scratch, Patch, raster_area(raster));
#pragma omp parallel for
    for (size_t i = 0; i < raster_area(raster); i++) {
        const GuidePoint *point = &canvas->guides->points[i];
        patches[i] = (Patch){point->normal, point->depth, point->material, point->next != 0};
    }
    Raster other = raster_create(scratch, raster->width, raster->height);
    for (int step = 1; step <= (int)radius; step *= 2) {
        smooth_along(raster, &other, patches, step, 0, range);
        smooth_along(&other, raster, patches, 0, step, range);
    }
    arena_destroy(scratch);
}
