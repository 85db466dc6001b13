#include "materials/lobes/lambert.h"
#include "materials/type.h"

enum { REFLECTANCE };

static const ParamSpec params[] = {
    [REFLECTANCE] = {"reflectance", PARAM_COLOR_TEXTURE, "0.5", "Share of light scattered."},
    {0},
};

static Scattering prepare(const Float3 *inputs, const void *tables, void *storage) {
    (void)tables;
    return lambert_prepare(inputs[REFLECTANCE], storage);
}

const MaterialType material_diffuse = {
    .info = {"diffuse", "Scatters light evenly, like chalk.", params},
    .prepare = prepare,
};
