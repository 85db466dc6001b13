#include "materials/lobes/lambert.h"
#include "materials/type.h"

static const ParamSpec params[] = {{0}};

static bool setup(MaterialSetup *material) {
    material->material->is_interface = true;
    return true;
}

// Integrators step through an interface without asking how it scatters.
static Scattering prepare(const Float3 *inputs, const void *tables, void *storage) {
    (void)inputs;
    (void)tables;
    return lambert_prepare(splat3(0.0f), storage);
}

const MaterialType material_interface = {
    .info = {"interface", "An invisible boundary between two media.", params},
    .setup = setup,
    .prepare = prepare,
};
