// Gives the base and the coat of a layered material their own normals and tangents.
#include "geometry/queries.h"
#include "materials/program.h"

static Float3 normal_of(const MaterialProgram *program, int turn, const Float3 *outputs, const Surface *surface,
                        Float3 fallback) {
    if (program->turns[turn].output == NO_OUTPUT) {
        return fallback;
    }
    Float3 given = outputs[program->turns[turn].output];
    return program->turns[turn].is_map ? normal_mapped(surface, BUMPS_TRUE, given)
                                       : facing3(normalize3_or(given, fallback), surface->normal);
}

static Float3 tangent_of(const MaterialProgram *program, int turn, const Float3 *outputs, const Surface *surface) {
    if (program->turns[turn].output == NO_OUTPUT) {
        Float3 tangent, bitangent;
        surface_tangents(surface, &tangent, &bitangent);
        return tangent;
    }
    Float3 given = outputs[program->turns[turn].output];
    return program->turns[turn].is_map ? normal_mapped(surface, BUMPS_TRUE, float3(vx(given), vy(given), 0)) : given;
}

static ALWAYS_INLINE Float3 to_above(const Bsdf *bsdf, Float3 direction) {
    return mul3(frame_to_local(&bsdf->frame, direction), float3(1, 1, bsdf->side));
}

static Frame layer_frame(const Bsdf *bsdf, Float3 normal, Float3 tangent, Mask active) {
    normal = to_above(bsdf, mul3(normal, bsdf->side));
    normal = normal_toward_view(normal, bsdf->view_above, float3(0, 0, 1), splat(1), active);
    return frame_along(normal, to_above(bsdf, tangent));
}

void tilt_layers(const MaterialProgram *program, const Surface *surface, Float3 bumped, Mask active, Bsdf *bsdf) {
    Float3 outputs[TURNS];
    if (program->turn_shader) {
        shader_run(program->turn_shader, surface, NULL, active, outputs);
    }
    bsdf->base = layer_frame(bsdf, normal_of(program, TURN_NORMAL, outputs, surface, bumped),
                             tangent_of(program, TURN_TANGENT, outputs, surface), active);
    bsdf->coat = layer_frame(bsdf, normal_of(program, TURN_COAT_NORMAL, outputs, surface, surface->normal),
                             tangent_of(program, TURN_COAT_TANGENT, outputs, surface), active);
}
