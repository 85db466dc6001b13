#include "materials/lobes/albedo_table.h"

enum { WIDTH_ROWS = 12, FACET_SAMPLES = 144, MEAN_SAMPLES = 1024 };

// Points of the Kronecker sequences of these two irrational numbers fill the unit square evenly.
#define GOLDEN_STEP 0.6180339887
#define SILVER_STEP 0.4142135624

static float kronecker(int index, double step) {
    double position = 0.5 + index * step;
    return (float)(position - floor(position));
}

static Vec4 measure_at(FacetMeasure *measure, const void *data, const Microfacet *facets, float cosine, Vec2 u) {
    return measure(data, facets, vec3(safe_sqrt(1 - cosine * cosine), 0, cosine), u);
}

static void fill_row(AlbedoRow *row, float width, FacetMeasure *measure, const void *data) {
    Microfacet facets = microfacet(width, width);
    int facet_samples = facets.is_smooth ? 1 : FACET_SAMPLES;
    for (int step = 0; step <= ALBEDO_STEPS; step++) {
        float cosine = maxf((float)step / ALBEDO_STEPS, 1e-3f);
        for (int i = 0; i < facet_samples; i++) {
            Vec2 u = {((float)i + 0.5f) / (float)facet_samples, kronecker(i, GOLDEN_STEP)};
            row->by_cosine[step] += measure_at(measure, data, &facets, cosine, u) / (float)facet_samples;
        }
    }
    // The steps above are too coarse for the edge at the critical angle.
    for (int i = 0; i < MEAN_SAMPLES; i++) {
        Vec2 u = {kronecker(i, SILVER_STEP), kronecker(i, GOLDEN_STEP)};
        row->mean += measure_at(measure, data, &facets, sqrtf(((float)i + 0.5f) / MEAN_SAMPLES), u) / MEAN_SAMPLES;
    }
}

AlbedoTable albedo_table_create(Arena *arena, float width, FacetMeasure *measure, const void *data) {
    int row_count = width == ALL_WIDTHS ? WIDTH_ROWS : 1;
    AlbedoRow *rows = ARENA_ARRAY(arena, AlbedoRow, row_count);
    for (int i = 0; i < row_count; i++) {
        fill_row(&rows[i], row_count == 1 ? width : square((float)i / (WIDTH_ROWS - 1)), measure, data);
    }
    return (AlbedoTable){rows, row_count};
}
