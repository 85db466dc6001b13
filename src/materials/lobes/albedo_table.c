#include "materials/lobes/albedo_table.h"

// The first pair is a Fibonacci lattice. The rest are Kronecker sequences, which step by the roots of primes.
Vec2 facet_numbers(FacetDraw draw, int pair) {
    static const int primes[][2] = {{2, 3}, {7, 11}, {13, 19}, {23, 29}, {31, 41}, {43, 47}, {53, 59}, {61, 71}};
    const double golden_step = 0.6180339887;
    const int *roots = primes[(size_t)pair % COUNT_OF(primes)];
    double x = (draw.index + 0.5) * (pair == 0 ? 1.0 / draw.count : sqrt(roots[0]));
    double y = (draw.index + 0.5) * (pair == 0 ? golden_step : sqrt(roots[1]));
    return (Vec2){minf((float)(x - (int)x), ONE_BELOW), minf((float)(y - (int)y), ONE_BELOW)};
}

void albedo_row_fill(AlbedoRow *row, float width, int samples, FacetMeasure *measure, const void *data) {
    Microfacet facets = microfacet(width, width);
    row->width = width;
    for (int step = 0; step <= ALBEDO_STEPS; step++) {
        float cosine = maxf((float)step / ALBEDO_STEPS, 1e-3f);
        Vec3 view = vec3(safe_sqrt(1 - cosine * cosine), 0, cosine);
        for (int i = 0; i < samples; i++) {
            row->by_cosine[step] += measure(data, &facets, view, (FacetDraw){i, samples}) / (float)samples;
        }
        // The integral of twice the cosine, times this step's part in the interpolation.
        const float third = 1.0f / (3 * ALBEDO_STEPS);
        float weight = step == 0 ? third : step == ALBEDO_STEPS ? 1 - third : 2 * cosine;
        row->mean += row->by_cosine[step] * (weight / ALBEDO_STEPS);
    }
}

AlbedoTable albedo_table_create(Arena *arena, float width, int samples, FacetMeasure *measure, const void *data) {
    int row_count = width == ALL_WIDTHS ? WIDTH_ROWS : 1;
    AlbedoRow *rows = ARENA_ARRAY(arena, AlbedoRow, row_count);
    for (int i = 0; i < row_count; i++) {
        albedo_row_fill(&rows[i], albedo_row_width(width, i), samples, measure, data);
    }
    return (AlbedoTable){rows, row_count};
}
