#include "materials/lobes/lambert.h"
#include "materials/type.h"

static const ParamSpec params[] = {{0}};

static bool setup(MaterialSetup *material) {
    material->material->is_interface = true;
    return true;
}

// Integrators step through an interface without asking how it scatters.
static Scattering prepare(const Vec3 *inputs, const void *tables, void *storage) {
    (void)inputs;
    (void)tables;
    return lambert_prepare(vec3_splat(0), storage);
}

const MaterialType material_interface = {
    .info = {"interface", "An invisible boundary between two media.", params},
    .setup = setup,
    .prepare = prepare,
};
