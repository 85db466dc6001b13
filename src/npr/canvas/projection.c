#include "npr/canvas/projection.h"

typedef struct Texel {
    int x, y;
} Texel;

static const Texel NOWHERE = {-(1 << 14), -(1 << 14)};

static int distance_squared(Texel texel, int x, int y) {
    return (texel.x - x) * (texel.x - x) + (texel.y - y) * (texel.y - y);
}

// Hands each texel the nearest seed that its earlier neighbours know of (Danielsson 1980).
static void sweep(Texel *nearest, int side, int sign) {
    const Texel earlier[] = {{-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    int first = sign > 0 ? 1 : side - 2;
    for (int y = first; y > 0 && y < side - 1; y += sign) {
        for (int x = first; x > 0 && x < side - 1; x += sign) {
            Texel *here = &nearest[(size_t)y * side + x];
            for (size_t i = 0; i < COUNT_OF(earlier); i++) {
                Texel offered = here[sign * (earlier[i].y * side + earlier[i].x)];
                *here = distance_squared(offered, x, y) < distance_squared(*here, x, y) ? offered : *here;
            }
        }
    }
}

// The texels that are joined to `first`, which are marked as seen.
static size_t gather_model(const ShadowMap *map, uint32_t first, uint32_t *labels, uint32_t *found) {
    size_t count = 0;
    found[count++] = first;
    labels[first] = first + 1;
    for (size_t i = 0; i < count; i++) {
        for (int k = 0; k < 4; k++) {
            int x = (int)(found[i] % map->side) + (k == 0) - (k == 1),
                y = (int)(found[i] / map->side) + (k == 2) - (k == 3);
            size_t next = (size_t)clampi(y, 0, map->side - 1) * map->side + clampi(x, 0, map->side - 1);
            if (map->model[next] >= 0 && !labels[next]) {
                labels[next] = first + 1;
                found[count++] = (uint32_t)next;
            }
        }
    }
    return count;
}

// For each texel, 1 more than the one whose model it shows; or 0.
static const uint32_t *scale_models(const ShadowMap *map, float scale, Arena *arena) {
    const int side = map->side;
    size_t area = (size_t)side * side;
    uint32_t *sources = ARENA_ARRAY(arena, uint32_t, area), *labels = ARENA_ARRAY(arena, uint32_t, area),
             *found = ARENA_ARRAY(arena, uint32_t, area);
    for (uint32_t first = 0; first < area && scale > 0; first++) {
        size_t count = map->model[first] >= 0 && !labels[first] ? gather_model(map, first, labels, found) : 0;
        Vec3 centre = {0};
        for (size_t i = 0; i < count; i++) {
            uint32_t row = found[i] / side;
            centre += (vec3((float)(found[i] % side), (float)row, 0) - centre) / (float)(i + 1);
        }
        for (size_t i = 0; i < count; i++) {
            uint32_t row = found[i] / side;
            Vec3 at = centre + (vec3((float)(found[i] % side), (float)row, 0) - centre) * scale;
            for (int y = MAX((int)ceilf(at[1] - 0.501f * scale), 0); y < side && (float)y <= at[1] + 0.501f * scale;
                 y++) {
                for (int x = MAX((int)ceilf(at[0] - 0.501f * scale), 0); x < side && (float)x <= at[0] + 0.501f * scale;
                     x++) {
                    sources[(size_t)y * side + x] = found[i] + 1;
                }
            }
        }
    }
    return sources;
}

Raster projection_create(const ShadowMap *map, float scale, Arena *arena) {
    int side = map->side;
    Raster projection = raster_create(arena, side, side);
    Arena *scratch = arena_create(arena);
    const uint32_t *sources = scale_models(map, scale, scratch);
    Texel *nearest = ARENA_ARRAY(scratch, Texel, raster_area(&projection));
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
            const uint32_t *source = &sources[(size_t)y * side + x];
            bool is_inner = x > 0 && y > 0 && x < side - 1 && y < side - 1;
            bool is_rim = is_inner && *source && !(source[-1] && source[1] && source[-side] && source[side]);
            nearest[(size_t)y * side + x] = is_rim ? (Texel){x, y} : NOWHERE;
        }
    }
    sweep(nearest, side, 1);
    sweep(nearest, side, -1);
#pragma omp parallel for
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
            size_t texel = (size_t)y * side + x;
            float distance = minf(sqrtf(distance_squared(nearest[texel], x, y)), side);
            uint32_t source = sources[texel] || nearest[texel].x < 0
                                  ? sources[texel]
                                  : sources[(size_t)nearest[texel].y * side + nearest[texel].x];
            size_t from = source ? source - 1 : texel;
            projection.pixels[texel] = (Vec4){(sources[texel] ? -distance : distance) - 0.5f, map->model[from],
                                              map->under[from], map->stopper[from]};
        }
    }
    arena_destroy(scratch);
    return projection;
}
