#include "camera/splats.h"

// A pixel has the first three cells, or all of them if the film wants layers or features.
enum { CELL_ACROSS, CELL_DOWN, CELL_LIGHT, CELL_ALBEDO = CELL_LIGHT + LIGHT_LAYERS, CELL_NORMAL, ALL_CELLS };

Splats splats_create(const Camera *camera, const Film *film, Arena *arena) {
    PixelRect area = {MAX(film->x0 - 1, 0), MAX(film->y0 - 1, 0)};
    area.width = MIN(film->x0 + film->width + 1, film->full_width) - area.x0;
    area.height = MIN(film->y0 + film->height + 1, film->full_height) - area.y0;
    int stride = film->wants_layers || film->wants_features ? ALL_CELLS : CELL_LIGHT + 1;
    // A border of cells without weight spares the loops a test.
    return (Splats){area, camera, stride,
                    ARENA_ARRAY(arena, Vec4, (size_t)(area.width + 2) * (area.height + 2) * stride)};
}

static Vec4 *cells_at(const Splats *splats, int x, int y) {
    return splats->cells +
           ((size_t)(y - splats->area.y0 + 1) * (splats->area.width + 2) + x - splats->area.x0 + 1) * splats->stride;
}

void splats_put(const Splats *splats, int x, int y, const FilmSample *sample) {
    Vec4 *cells = cells_at(splats, x, y);
    camera_splat_weights(splats->camera, sample->offset, &cells[CELL_ACROSS], &cells[CELL_DOWN]);
    if (splats->stride < ALL_CELLS) {
        cells[CELL_LIGHT] = (sample->light[0] + sample->light[1]) + (sample->light[2] + sample->light[3]);
        return;
    }
    memcpy(cells + CELL_LIGHT, sample->light, sizeof sample->light);
    cells[CELL_ALBEDO] = sample->albedo;
    cells[CELL_NORMAL] = sample->normal;
    cells[CELL_NORMAL][3] = sample->depth;
}

// The features are the pixel's own sample's, since a mean of depths is no depth.
static FilmSample gather(const Splats *splats, int x, int y) {
    FilmSample sample = {0};
    int layers = splats->stride == ALL_CELLS ? LIGHT_LAYERS : 1;
    for (int dy = -1; dy <= 1; dy++) {
        for (int dx = -1; dx <= 1; dx++) {
            const Vec4 *cells = cells_at(splats, x + dx, y + dy);
            float weight = cells[CELL_ACROSS][1 - dx] * cells[CELL_DOWN][1 - dy];
            sample.weight += weight;
            for (int layer = 0; layer < layers; layer++) {
                sample.light[layer] += cells[CELL_LIGHT + layer] * weight;
            }
        }
    }
    for (int layer = 0; layer < layers; layer++) {
        sample.light[layer] /= maxf(sample.weight, 1e-20f);
    }
    if (splats->stride == ALL_CELLS) {
        const Vec4 *own = cells_at(splats, x, y);
        sample.albedo = own[CELL_ALBEDO];
        sample.normal = own[CELL_NORMAL];
        sample.depth = own[CELL_NORMAL][3];
    }
    return sample;
}

void splats_add_row(const Splats *splats, Film *film, int row) {
    for (int x = 0; x < film->width; x++) {
        FilmSample sample = gather(splats, film->x0 + x, film->y0 + row);
        film_add(film, x, row, &sample);
    }
}
