#include "materials/lobes/facet_albedo.h"

// The step before a `fraction` of the way along an axis of `count` values.
static ALWAYS_INLINE Int axis_step(Float fraction, int count, Float *blend) {
    Float position = vsaturate(fraction) * (float)(count - 1);
    Int step = to_index(position, MAX(count - 2, 0));
    *blend = position - to_float(step);
    return step;
}

static ALWAYS_INLINE Albedos rows_on(Albedos albedos, Int rows) {
    for (int i = 0; i < LANES; i++) {
        LANE(albedos.row, i) += LANE(rows, i);
    }
    return albedos;
}

FacetAlbedos facet_albedos(const FacetTable *table, Float width, Float anisotropy, Float eta) {
    FacetAlbedos albedos = {table};
    Int row = isplat(0);
    if (table->widths.row_count > 1) {
        row = axis_step(vsqrt(width), table->widths.row_count, &albedos.first.blend);
    }
    if (!has_widths_only(table)) {
        Float amplitude = (eta - 1) / (eta + 1);
        Float along = 0.5f + vcopysign(vsqrt(vabs(amplitude)), amplitude) * (0.5f / FACET_ETA_REACH);
        Int run = axis_step(along, table->etas, &albedos.eta_blend) * table->anisotropies +
                  axis_step(anisotropy, table->anisotropies, &albedos.anisotropy_blend);
        row += run * (table->azimuths * table->widths.row_count);
    }
    for (int i = 0; i < LANES; i++) {
        LANE(albedos.first.row, i) = table->widths.rows + LANE(row, i);
    }
    return albedos;
}

static Float4 around(const FacetTable *table, Albedos first, const Float3 *direction) {
    if (!direction) { // every azimuth has the mean of them all
        return albedos_mean(&first);
    }
    if (table->azimuths == 1) {
        return albedos_at(&first, vz(*direction));
    }
    Float blend;
    Int step = axis_step(vatan2(vabs(vy(*direction)), vabs(vx(*direction))) * (2 * INV_PI), table->azimuths, &blend);
    Albedos before = rows_on(first, step * table->widths.row_count);
    Albedos after = rows_on(before, isplat(table->widths.row_count));
    return lerp4(albedos_at(&before, vz(*direction)), albedos_at(&after, vz(*direction)), blend);
}

static Float4 at_one_index(const FacetAlbedos *albedos, Albedos first, const Float3 *direction) {
    const FacetTable *table = albedos->table;
    Float4 result = around(table, first, direction);
    if (table->anisotropies == 1) {
        return result;
    }
    Albedos next = rows_on(first, isplat(table->azimuths * table->widths.row_count));
    return lerp4(result, around(table, next, direction), albedos->anisotropy_blend);
}

Float4 facet_albedos_blended(const FacetAlbedos *albedos, const Float3 *direction) {
    const FacetTable *table = albedos->table;
    Float4 result = at_one_index(albedos, albedos->first, direction);
    if (table->etas == 1) {
        return result;
    }
    Albedos next = rows_on(albedos->first, isplat(table->anisotropies * table->azimuths * table->widths.row_count));
    return lerp4(result, at_one_index(albedos, next, direction), albedos->eta_blend);
}
