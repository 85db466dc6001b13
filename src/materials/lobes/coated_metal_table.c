// Measures where the light goes between a coat and a white metal.
#include "materials/lobes/coated_metal.h"

enum { WALKS = 610 };

typedef struct Layers {
    const CoatTables *tables;
    Microfacet coat;
    Albedos albedos;
} Layers;

static float modelled_highlight(const Layers *layers, const Microfacet *metal, Vec3 view, Vec2 u) {
    const CoatTables *tables = layers->tables;
    Microfacet facets = facets_under_coat(metal, &layers->coat, tables->eta);
    Vec3 inside = coat_beneath(view, tables->eta);
    Vec3 rising = microfacet_sample_reflection(&facets, inside, u.x, u.y);
    float cosine = coat_above(rising, tables->eta)[2];
    if (cosine <= 0) {
        return 0;
    }
    Vec4 entering = albedos_at(&layers->albedos, view[2]);
    Vec4 leaving = albedos_at(&layers->albedos, cosine);
    float again = minf(COAT_REFLECTED(entering), COAT_REFLECTED(leaving)) * expf(-COAT_ROUND_TRIP * tables->thickness);
    return COAT_CROSSING(entering) * microfacet_unmasked(&facets, inside, rising) * COAT_CROSSING(leaving) /
           maxf(1 - again, 1e-3f);
}

static Vec4 measure_walk(const void *data, const Microfacet *metal, Vec3 view, FacetDraw draw) {
    const Layers *layers = data;
    const CoatTables *tables = layers->tables;
    Vec4 fractions = {0};
    METAL_MODELLED(fractions) = modelled_highlight(layers, metal, view, facet_numbers(draw, 0));

    Parting entering = part_at_facet(&layers->coat, view, facet_numbers(draw, 1), tables->eta);
    Vec3 from = -entering.refraction; // as the metal sees it
    float weight = entering.refracted;
    bool was_trapped = false;
    for (int bounce = 1; bounce <= tables->bounces && weight > 1e-4f; bounce++) {
        Vec2 u = facet_numbers(draw, bounce == 1 ? 0 : 2 * bounce - 1);
        Vec3 rising = microfacet_sample_reflection(metal, from, u.x, u.y);
        if (rising[2] <= 0) {
            break;
        }
        weight *= coat_transmittance(tables, from) * microfacet_unmasked(metal, from, rising) *
                  coat_transmittance(tables, rising);

        // The coat's underside, turned upside down.
        Parting parting =
            part_at_facet(&layers->coat, mirror_direction(rising), facet_numbers(draw, 2 * bounce), 1 / tables->eta);
        METAL_HIGHLIGHT(fractions) += was_trapped ? 0 : weight * parting.refracted;
        METAL_GLOW(fractions) += was_trapped ? weight * parting.refracted : 0;
        METAL_GLOW_BOUNCES(fractions) += was_trapped ? weight * parting.refracted * (float)(bounce - 2) : 0;
        was_trapped |= parting.is_total;
        weight *= parting.reflected;
        from = mirror_direction(parting.reflection);
    }
    return fractions;
}

const AlbedoTable *coated_metal_tables(Arena *arena, const CoatTables *tables, float metal_width) {
    AlbedoTable *metal = ARENA_ARRAY(arena, AlbedoTable, tables->coat.row_count);
    for (int i = 0; i < tables->coat.row_count; i++) {
        const AlbedoRow *row = &tables->coat.rows[i];
        Layers layers = {tables, microfacet(row->width, row->width), {row, 0}};
        metal[i] = albedo_table_create(arena, metal_width, WALKS, measure_walk, &layers);
    }
    return metal;
}
