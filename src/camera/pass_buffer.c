#include "camera/pass_buffer.h"

// A pixel has its cells of light, of AOVs and of features, and last the filter's weights across and down if it splats.
// The fourth lane of the first holds the sample's weight, that of the albedo its clearness, and that of the normal its
// depth.
enum { FEATURE_CELLS = 2, SPLAT_CELLS = 2 };

PassBuffer pass_buffer_create(const Camera *camera, const Film *film, Arena *arena) {
    int margin = film->splats;
    PixelRect area = {MAX(film->x0 - margin, 0), MAX(film->y0 - margin, 0)};
    area.width = MIN(film->x0 + film->width + margin, film->full_width) - area.x0;
    area.height = MIN(film->y0 + film->height + margin, film->full_height) - area.y0;
    PassBuffer buffer = {area,
                         camera,
                         film->splats,
                         film->wants_layers ? LIGHT_LAYERS : 1,
                         aovs_count(&film->aovs),
                         film->wants_features ? FEATURE_CELLS : 0};
    buffer.stride = buffer.light_cells + buffer.aov_cells + buffer.feature_cells + (film->splats ? SPLAT_CELLS : 0);
    // A border of cells without weight spares the loops a test.
    buffer.cells = ARENA_ARRAY(arena, Vec4, (size_t)(area.width + 2) * (area.height + 2) * buffer.stride);
    return buffer;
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
    if (buffer->light_cells == 1) {
        cells[0] = with_fourth((light[0] + light[1]) + (light[2] + light[3]), sample->weight);
    } else {
        memcpy(cells, light, sizeof sample->light);
        cells[0] = with_fourth(light[0], sample->weight);
    }
    cells += buffer->light_cells;
    for (int i = 0; i < buffer->aov_cells; i++) {
        *cells++ = vec3_is_finite(sample->aovs[i]) ? sample->aovs[i] : vec3_splat(0);
    }
    if (buffer->feature_cells) {
        cells[0] = with_fourth(sample->albedo, sample->clearness);
        cells[1] = with_fourth(sample->normal, sample->depth);
    }
}

static FilmSample own_sample(const PassBuffer *buffer, int x, int y) {
    const Vec4 *cells = cells_at(buffer, x, y);
    FilmSample sample = {.light = {cells[0]}, .weight = cells[0][3], .aovs = cells + buffer->light_cells};
    if (buffer->light_cells > 1) {
        memcpy(sample.light, cells, sizeof sample.light);
    }
    if (buffer->feature_cells) {
        const Vec4 *features = sample.aovs + buffer->aov_cells;
        sample.albedo = features[0];
        sample.clearness = features[0][3];
        sample.normal = features[1];
        sample.depth = features[1][3];
    }
    return sample;
}

// The albedo is spread as the light is, or dividing one by the other would leave rims along every edge. The normal and
// the depth stay the pixel's own sample's, since a mean of depths is no depth.
static void gather_splats(const PassBuffer *buffer, int x, int y, Vec4 *sums, FilmSample *sample) {
    int count = buffer->light_cells + buffer->aov_cells + (buffer->feature_cells > 0);
    Vec4 first = {0};
    for (int i = 1; i < count; i++) {
        sums[i] = first;
    }
    sample->weight = 0;
    for (int dy = -1; dy <= 1; dy++) {
        for (int dx = -1; dx <= 1; dx++) {
            const Vec4 *cells = cells_at(buffer, x + dx, y + dy);
            const Vec4 *weights = cells + buffer->stride - SPLAT_CELLS;
            float weight = weights[0][1 - dx] * weights[1][1 - dy];
            sample->weight += weight;
            first += cells[0] * weight;
            for (int i = 1; i < count; i++) {
                sums[i] += cells[i] * weight;
            }
        }
    }
    sums[0] = first;
    for (int i = 0; i < count; i++) {
        sums[i] /= maxf(sample->weight, 1e-20f);
    }
    memcpy(sample->light, sums, buffer->light_cells * sizeof *sums);
    sample->aovs = sums + buffer->light_cells;
    if (buffer->feature_cells) {
        sample->albedo = sums[count - 1];
        sample->clearness = sums[count - 1][3];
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
            Vec4 splatted[LIGHT_LAYERS + MOST_AOVS + 1];
            if (buffer->splats) {
                gather_splats(buffer, film->x0 + x, film->y0 + y, splatted, &sample);
            }
            film_add(film, x, y, &sample);
        }
    }
}
