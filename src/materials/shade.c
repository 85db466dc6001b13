// From surface points to their Bsdf: the part of a material that runs while tracing.
#include "materials/normals.h"
#include "materials/plugin.h"
#include "materials/program.h"

const Material *material_choose(MaterialChoice *choice, const Surface *surface) {
    while (vany(choice->left)) {
        const Material *material = LANE(choice->materials, first_lane(choice->left));
        Mask lanes = choice->left & GATHER_MASK(i, LANE(choice->materials, i) == material);
        const MaterialProgram *mix = material->program;
        if (!mix->choices[0]) {
            choice->lanes = lanes;
            choice->left &= vnot(lanes);
            return material;
        }
        Float amount = mix->shader ? vsaturate(vx(shader_eval_where(lanes, mix->shader, surface))) : splat(mix->amount);
        Float u = choice->u;
        Int which = one_where(u < amount);
        FOR_LANES (i, lanes) {
            LANE(choice->materials, i) = mix->choices[LANE(which, i)];
        }
        choice->u = vselect(lanes, vmin(vselect(u < amount, u / amount, (u - amount) / (1 - amount)), ONE_BELOW), u);
    }
    return NULL;
}

static void adjust_indices(const MaterialProgram *program, const Surface *surface, Float3 *inputs) {
    if (program->dispersive_index != NO_OUTPUT) {
        Float3 *index = &inputs[program->dispersive_index];
        *index = madd3(inputs[program->input_count - 1], surface->spectral_shift, *index);
    }
    for (uint64_t left = program->relative_indices; left; left &= left - 1) {
        Float3 *index = &inputs[__builtin_ctzll(left)];
        *index = mul3(*index, vselect(surface->outer_index > 0, 1 / surface->outer_index, 1));
    }
}

// `varying` has the values of the inputs that vary.
static void prepare(const MaterialProgram *program, const Surface *surface, const Float3 *varying, Bsdf *bsdf) {
#define POINT_TO(name) &material_##name,
    static const MaterialType plugin = {.prepare = plugin_prepare};
    static const MaterialType *const types[] = {MATERIALS(POINT_TO) & plugin};
    Float3 inputs[MATERIAL_MAX_INPUTS];
    for (int i = 0; i < program->input_count; i++) {
        inputs[i] = splat3(program->inputs[i]);
    }
    for (int i = 0; i < program->varying_count; i++) {
        inputs[program->varying[i]] = varying[i];
    }
    adjust_indices(program, surface, inputs);
    bsdf->scattering = types[program->type_index]->prepare(inputs, program->tables, &bsdf->storage);
    bsdf->data = &bsdf->storage;
    bsdf->prepared = program->is_constant ? program : NULL;
}

// `output` is the shader's last.
static Float3 shading_normal(const MaterialProgram *program, const Surface *surface, const Float3 *output,
                             Mask active) {
    if (program->has_normal_map) {
        return normal_mapped(surface, program->bumps.frame, *output);
    }
    return program->height_shader ? normal_bumped(surface, program->bumps, program->height_shader, vx(*output), active)
                                  : surface->normal;
}

void material_shade(const Material *material, const Surface *surface, Mask active, Bsdf *bsdf) {
    const MaterialProgram *program = material->program;
    Float3 outputs[PROGRAM_MAX_OUTPUTS];
    if (program->shader) {
        shader_run(program->shader, surface, NULL, active, outputs);
    }
    if (LANES == 1 && program->is_constant) {
        bsdf->scattering = program->prepared->scattering;
        bsdf->data = &program->prepared->storage;
    } else if (!program->is_constant || bsdf->prepared != program) {
        prepare(program, surface, outputs, bsdf);
    }
    Float3 bumped = shading_normal(program, surface, outputs + program->varying_count, active);
    Float3 normal = program->is_tilted ? surface->normal : bumped;
    bsdf->lobes = iselect(active, bsdf->scattering.lobes, 0);
    bsdf->side = vcopysign(1, dot3(surface->view, surface->geom_normal));
    bsdf->geom_above = mul3(surface->geom_normal, bsdf->side);
    Mask shines = active & vnot(bsdf->scattering.is_matte);
    if (vany(shines)) {
        normal = normal_toward_view(normal, surface->view, bsdf->geom_above, bsdf->side, shines);
    }
    bsdf->frame = program->is_anisotropic ? frame_along(normal, surface->dpdu) : frame_about(normal);

    const float least_cosine = 1e-6f;
    Float3 view = frame_to_local(&bsdf->frame, surface->view);
    bsdf->view_above = float3(vx(view), vy(view), vclamp(vabs(vz(view)), least_cosine, 1));
    bsdf->is_tilted = program->is_tilted;
    if (program->is_tilted) {
        tilt_layers(program, surface, bumped, active, bsdf);
    }
}
