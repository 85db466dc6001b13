// materials/lobes/albedo_table.h: up to four averages over a non-delta surface's facets, by view and roughness.
#pragma once

#include "materials/lobes/microfacet.h"
#include "math/gather.h"

enum { ALBEDO_STEPS = 32, WIDTH_ROWS = 12 };

// For one roughness.
typedef struct AlbedoRow {
    Vec4 by_cosine[ALBEDO_STEPS + 1];
    Vec4 mean; // over light that comes evenly from all directions
    float width;
} AlbedoRow;

typedef struct AlbedoTable {
    const AlbedoRow *rows; // evenly spaced in the root of the width
    int row_count;
} AlbedoTable;

// One of `count` evenly spread draws.
typedef struct FacetDraw {
    int index, count;
} FacetDraw;

// A draw's uniform numbers, two at a time. All views get the same ones, which keeps a table smooth.
Vec2 facet_numbers(FacetDraw draw, int pair);

// What happens to the light in one draw.
typedef Vec4 FacetMeasure(const void *data, const Microfacet *facets, Vec3 view, FacetDraw draw);

// As the width of a table, for a roughness that varies over the surface.
#define ALL_WIDTHS (-1.0f)

static inline float albedo_row_width(float width, int row) {
    return width == ALL_WIDTHS ? square((float)row / (WIDTH_ROWS - 1)) : width;
}

// `samples` is the number of draws for each view.
void albedo_row_fill(AlbedoRow *row, float width, int samples, FacetMeasure *measure, const void *data);
AlbedoTable albedo_table_create(Arena *arena, float width, int samples, FacetMeasure *measure, const void *data);

// One roughness of a table: between a row and the next.
typedef struct Albedos {
    const AlbedoRow *row PER_LANE;
    Float blend;
} Albedos;

// The row before a roughness, in a table of `row_count`.
static inline Int albedo_row(int row_count, const Microfacet *facets, Float *blend) {
    Float position = vclamp(vsqrt(microfacet_width(facets)), 0, ONE_BELOW) * (float)(row_count - 1);
    Int row = to_index(position, MAX(row_count - 2, 0));
    *blend = position - to_float(row);
    return row;
}

// From `tables[which]`, all of which have as many rows.
static inline Albedos albedos_among(const AlbedoTable *tables, Int which, const Microfacet *facets) {
    Albedos albedos;
    Int row = albedo_row(tables->row_count, facets, &albedos.blend);
    for (int i = 0; i < LANES; i++) {
        LANE(albedos.row, i) = tables[LANE(which, i)].rows + LANE(row, i);
    }
    return albedos;
}

static ALWAYS_INLINE Float4 albedos_of_row(const Albedos *albedos, int row, Int step, Float fraction) {
    const void *const steps[LANES] = {LANE_LIST(i, &LANE(albedos->row, i)[row].by_cosine[LANE(step, i)])};
    return lerp4(gather_quads(steps, 0), gather_quads(steps, sizeof(Vec4)), fraction);
}

static ALWAYS_INLINE Float4 albedos_at(const Albedos *albedos, Float cosine) {
    Float position = vclamp(cosine, 0, ONE_BELOW) * (float)ALBEDO_STEPS;
    Int step = to_int(position);
    Float fraction = position - to_float(step);
    Float4 result = albedos_of_row(albedos, 0, step, fraction);
    return vany(albedos->blend > 0) ? lerp4(result, albedos_of_row(albedos, 1, step, fraction), albedos->blend)
                                    : result;
}

static inline Float4 albedos_mean(const Albedos *albedos) {
    Float4 mean = GATHER4(i, &LANE(albedos->row, i)->mean);
    return vany(albedos->blend > 0) ? lerp4(mean, GATHER4(i, &LANE(albedos->row, i)[1].mean), albedos->blend) : mean;
}
