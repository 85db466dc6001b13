#include "materials/lobes/albedo_table.h"

enum { WIDTH_ROWS = 12 };

// The first pair is a Fibonacci lattice. The rest are Kronecker sequences, which step by the roots of primes.
Vec2 facet_numbers(FacetDraw draw, int pair) {
    static const int primes[][2] = {{2, 3}, {7, 11}, {13, 19}, {23, 29}, {31, 41}, {43, 47}, {53, 59}, {61, 71}};
    const double golden_step = 0.6180339887;
    const int *roots = primes[(size_t)pair % COUNT_OF(primes)];
    double x = (draw.index + 0.5) * (pair == 0 ? 1.0 / draw.count : sqrt(roots[0]));
    double y = (draw.index + 0.5) * (pair == 0 ? golden_step : sqrt(roots[1]));
    return (Vec2){minf((float)(x - (int)x), ONE_BELOW), minf((float)(y - (int)y), ONE_BELOW)};
}

static void fill_row(AlbedoRow *row, float width, int samples, FacetMeasure *measure, const void *data) {
    Microfacet facets = microfacet(width, width);
    row->width = width;
    for (int step = 0; step <= ALBEDO_STEPS; step++) {
        float cosine = maxf((float)step / ALBEDO_STEPS, 1e-3f);
        Vec3 view = vec3(safe_sqrt(1 - cosine * cosine), 0, cosine);
        for (int i = 0; i < samples; i++) {
            row->by_cosine[step] += measure(data, &facets, view, (FacetDraw){i, samples}) / (float)samples;
        }
        float interval = (step == 0 || step == ALBEDO_STEPS ? 0.5f : 1) / ALBEDO_STEPS;
        row->mean += row->by_cosine[step] * (2 * cosine * interval);
    }
}

AlbedoTable albedo_table_create(Arena *arena, float width, int samples, FacetMeasure *measure, const void *data) {
    int row_count = width == ALL_WIDTHS ? WIDTH_ROWS : 1;
    AlbedoRow *rows = ARENA_ARRAY(arena, AlbedoRow, row_count);
    for (int i = 0; i < row_count; i++) {
        fill_row(&rows[i], row_count == 1 ? width : square((float)i / (WIDTH_ROWS - 1)), samples, measure, data);
    }
    return (AlbedoTable){rows, row_count};
}
