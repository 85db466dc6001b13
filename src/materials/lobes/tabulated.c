#include "materials/lobes/tabulated.h"

#include "materials/lobes/glass.h"
#include "math/gather.h"

static const Tabulated *table_of(const Bsdf *bsdf) {
    return *(const Tabulated *const *)bsdf->data;
}

static BsdfValue eval(const Bsdf *bsdf, Float3 direction) {
    const Tabulated *table = table_of(bsdf);
    Unpacked values = {0};
    FOR_LANES (i, (bsdf->lobes != 0) & (vselect(mask_if(table->eta > 0), vabs(vz(direction)), vz(direction)) > 0)) {
        values.lanes[i] = table->eval(table, lane3(bsdf->view_above, i), LANE(bsdf->side, i), lane3(direction, i));
    }
    Float4 all = GATHER4(i, &values.lanes[i]);
    return (BsdfValue){xyz(all), vw(all)};
}

static BsdfSample sample(const Bsdf *bsdf, Float3 u) {
    const Tabulated *table = table_of(bsdf);
    Unpacked directions = {0};
    FOR_LANES (i, bsdf->lobes != 0) {
        directions.lanes[i] = table->draw(table, lane3(bsdf->view_above, i), LANE(bsdf->side, i), lane3(u, i));
    }
    Float3 direction = pack3(&directions);
    BsdfSample result = take_non_delta(direction, eval(bsdf, direction));
    result.eta = vselect((vz(direction) < 0) & mask_if(table->eta > 0), eta_beyond(bsdf, splat(table->eta)), 1);
    return result;
}

static Float3 albedo(const Bsdf *bsdf) {
    return splat3(table_of(bsdf)->albedo);
}

static const BsdfModel model = {eval, sample, .albedo = albedo};

Scattering tabulated_prepare(const Tabulated *table, void *storage) {
    *(const Tabulated **)storage = table;
    return (Scattering){&model, isplat(table->eta > 0 ? LOBE_NON_DELTA | LOBE_TRANSMIT : LOBE_NON_DELTA)};
}
