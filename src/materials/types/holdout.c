#include "materials/lobes/lambert.h"
#include "materials/type.h"

static const ParamSpec params[] = {{0}};

static bool setup(MaterialSetup *material) {
    material->material->stands_for = STANDS_FOR_HOLE;
    return true;
}

static Scattering prepare(const Float3 *inputs, const void *tables, void *storage) {
    (void)inputs;
    (void)tables;
    return lambert_prepare(splat3(0.0f), storage);
}

const MaterialType material_holdout = {
    .info = {"holdout", "Cuts a hole in a transparent picture. Otherwise it is black, and casts shadows.", params},
    .setup = setup,
    .prepare = prepare,
};
