#include "media/program_density.h"

static const float HORIZON = 1e9f; // an endless ray is in the clear beyond this

bool program_density_set(Medium *medium, Load *load, Node node, const Bounds *extent, Place place) {
    Vec3 constant;
    if (!extent && graph_constant(load->graph, node, &constant)) {
        medium->sigma_a *= maxf(constant[0], 0);
        medium->sigma_s *= maxf(constant[0], 0);
        return true;
    }
    medium->density = shader_compile(load, &node, 1, place);
    medium->extent = extent ? *extent : (Bounds){vec3_splat(-HORIZON), vec3_splat(HORIZON)};
    return medium->density != NULL;
}
