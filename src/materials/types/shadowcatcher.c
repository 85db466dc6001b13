#include "materials/lobes/lambert.h"
#include "materials/type.h"

enum { REFLECTANCE };

static const ParamSpec params[] = {
    [REFLECTANCE] = {"reflectance", PARAM_COLOR_TEXTURE, "0.5", "That of the real ground that it stands for."},
    {0},
};

static bool setup(MaterialSetup *material) {
    material->material->stands_for = STANDS_FOR_GROUND;
    return true;
}

static Scattering prepare(const Float3 *inputs, const void *tables, void *storage) {
    (void)tables;
    return lambert_prepare(inputs[REFLECTANCE], storage);
}

const MaterialType material_shadowcatcher = {
    .info = {"shadowcatcher",
             "The camera sees only the shadows and the light that the scene throws on it. To all else it is `diffuse`.",
             params},
    .setup = setup,
    .prepare = prepare,
};
