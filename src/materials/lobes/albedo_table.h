// materials/lobes/albedo_table.h: up to four averages over a non-delta surface's facets, by view and roughness.
#pragma once

#include "materials/lobes/microfacet.h"

enum { ALBEDO_STEPS = 32 };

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

// `samples` is the number of draws for each view.
AlbedoTable albedo_table_create(Arena *arena, float width, int samples, FacetMeasure *measure, const void *data);

// One roughness of a table: between a row and the next.
typedef struct Albedos {
    const AlbedoRow *row;
    float blend;
} Albedos;

static inline Albedos albedos_for(const AlbedoTable *table, const Microfacet *facets) {
    if (table->row_count == 1) {
        return (Albedos){table->rows, 0};
    }
    float position = minf(sqrtf(microfacet_width(facets)), ONE_BELOW) * (float)(table->row_count - 1);
    int row = MIN((int)position, table->row_count - 2);
    return (Albedos){table->rows + row, position - (float)row};
}

static inline Vec4 albedos_at(Albedos albedos, float cosine) {
    float position = clampf(cosine, 0, ONE_BELOW) * ALBEDO_STEPS;
    int step = (int)position;
    float fraction = position - (float)step;
    const Vec4 *values = albedos.row[0].by_cosine + step;
    Vec4 result = vec3_lerp(values[0], values[1], fraction);
    if (albedos.blend > 0) {
        values = albedos.row[1].by_cosine + step;
        result = vec3_lerp(result, vec3_lerp(values[0], values[1], fraction), albedos.blend);
    }
    return result;
}

static inline Vec4 albedos_mean(Albedos albedos) {
    return albedos.blend > 0 ? vec3_lerp(albedos.row[0].mean, albedos.row[1].mean, albedos.blend) : albedos.row->mean;
}
