#include "materials/lobes/sum.h"
#include "materials/type.h"

enum { REFLECTANCE, TRANSMITTANCE, SCALE };

static const ParamSpec params[] = {
    [REFLECTANCE] = {"reflectance", PARAM_COLOR_TEXTURE, "0.25", "Share of light scattered back."},
    [TRANSMITTANCE] = {"transmittance", PARAM_COLOR_TEXTURE, "0.25", "Share of light scattered through."},
    [SCALE] = {"scale", PARAM_FLOAT, "1", "Multiplies both."},
    {0},
};

static Scattering prepare(const Float3 *inputs, const void *tables, void *storage) {
    (void)tables;
    *(LobeSum *)storage = (LobeSum){
        .diffuse = reflectance_of(mul3(inputs[REFLECTANCE], inputs[SCALE])),
        .translucent = reflectance_of(mul3(inputs[TRANSMITTANCE], inputs[SCALE])),
    };
    return lobe_sum_prepare(storage);
}

const MaterialType material_diffusetransmission = {
    .info = {"diffusetransmission", "A thin sheet that scatters light to both sides, like a leaf or a fin.", params},
    .prepare = prepare,
    .may_gain_energy = true,
};
