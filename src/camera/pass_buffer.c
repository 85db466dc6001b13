#include "camera/pass_buffer.h"

// A pixel has the first cell, or all of these if the film wants layers or features. The fourth lane of the first holds
// the sample's weight, and that of the normal its depth. For splats, the filter's weights across and down come last.
enum { CELL_LIGHT, CELL_ALBEDO = CELL_LIGHT + LIGHT_LAYERS, CELL_NORMAL, ALL_CELLS, SPLAT_CELLS = 2 };

PassBuffer pass_buffer_create(const Camera *camera, const Film *film, Arena *arena) {
    int margin = film->splats;
    PixelRect area = {MAX(film->x0 - margin, 0), MAX(film->y0 - margin, 0)};
    area.width = MIN(film->x0 + film->width + margin, film->full_width) - area.x0;
    area.height = MIN(film->y0 + film->height + margin, film->full_height) - area.y0;
    bool has_layers = film->wants_layers || film->wants_features;
    int stride = (has_layers ? ALL_CELLS : 1) + (film->splats ? SPLAT_CELLS : 0);
    // A border of cells without weight spares the loops a test.
    return (PassBuffer){area,         camera,
                        film->splats, has_layers,
                        stride,       ARENA_ARRAY(arena, Vec4, (size_t)(area.width + 2) * (area.height + 2) * stride)};
}

static Vec4 *cells_at(const PassBuffer *buffer, int x, int y) {
    return buffer->cells +
           ((size_t)(y - buffer->area.y0 + 1) * (buffer->area.width + 2) + x - buffer->area.x0 + 1) * buffer->stride;
}

static Vec4 with_fourth(Vec3 three, float fourth) {
    three[3] = fourth;
    return three;
}

void pass_buffer_put(const PassBuffer *buffer, int x, int y, const FilmSample *sample) {
    Vec4 *cells = cells_at(buffer, x, y);
    const Vec3 *light = sample->light;
    if (buffer->splats) {
        Vec4 *weights = cells + buffer->stride - SPLAT_CELLS;
        camera_splat_weights(buffer->camera, sample->offset, &weights[0], &weights[1]);
    }
    if (!buffer->has_layers) {
        cells[CELL_LIGHT] = with_fourth((light[0] + light[1]) + (light[2] + light[3]), sample->weight);
        return;
    }
    memcpy(cells + CELL_LIGHT, light, sizeof sample->light);
    cells[CELL_LIGHT] = with_fourth(light[0], sample->weight);
    cells[CELL_ALBEDO] = sample->albedo;
    cells[CELL_NORMAL] = with_fourth(sample->normal, sample->depth);
}

static FilmSample own_sample(const PassBuffer *buffer, int x, int y) {
    const Vec4 *cells = cells_at(buffer, x, y);
    FilmSample sample = {.light = {cells[CELL_LIGHT]}, .weight = cells[CELL_LIGHT][3]};
    if (buffer->has_layers) {
        memcpy(sample.light, cells + CELL_LIGHT, sizeof sample.light);
        sample.albedo = cells[CELL_ALBEDO];
        sample.normal = cells[CELL_NORMAL];
        sample.depth = cells[CELL_NORMAL][3];
    }
    return sample;
}

// The features stay the pixel's own sample's, since a mean of depths is no depth.
static void gather_splats(const PassBuffer *buffer, int x, int y, FilmSample *sample) {
    int layers = buffer->has_layers ? LIGHT_LAYERS : 1;
    memset(sample->light, 0, sizeof sample->light);
    sample->weight = 0;
    for (int dy = -1; dy <= 1; dy++) {
        for (int dx = -1; dx <= 1; dx++) {
            const Vec4 *cells = cells_at(buffer, x + dx, y + dy);
            const Vec4 *weights = cells + buffer->stride - SPLAT_CELLS;
            float weight = weights[0][1 - dx] * weights[1][1 - dy];
            sample->weight += weight;
            for (int layer = 0; layer < layers; layer++) {
                sample->light[layer] += cells[CELL_LIGHT + layer] * weight;
            }
        }
    }
    for (int layer = 0; layer < layers; layer++) {
        sample->light[layer] /= maxf(sample->weight, 1e-20f);
    }
}

void pass_buffer_add(const PassBuffer *buffer, Film *film) {
#pragma omp parallel for schedule(dynamic, 8)
    for (int y = 0; y < film->height; y++) {
        for (int x = 0; x < film->width; x++) {
            if (film->active && !film->active[(size_t)y * film->width + x]) {
                continue;
            }
            FilmSample sample = own_sample(buffer, film->x0 + x, film->y0 + y);
            if (buffer->splats) {
                gather_splats(buffer, film->x0 + x, film->y0 + y, &sample);
            }
            film_add(film, x, y, &sample);
        }
    }
}
