#include "materials/lobes/sum.h"
#include "materials/type.h"

enum { KR };

static const ParamSpec params[] = {
    [KR] = {"Kr", PARAM_COLOR_TEXTURE, "0.9", "Share of light reflected."},
    {0},
};

static Scattering prepare(const Float3 *inputs, const void *tables, void *storage) {
    (void)tables;
    *(LobeSum *)storage = (LobeSum){.mirror = strength_of(inputs[KR])};
    return lobe_sum_prepare(storage);
}

const MaterialType material_mirror = {
    .info = {"mirror", "From pbrt-v3: a mirror that is the same at all angles.", params},
    .prepare = prepare,
};
