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

// `varying` has the values of the inputs that vary.
static void prepare(const MaterialProgram *program, const Float3 *varying, Bsdf *bsdf) {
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
    bsdf->scattering = types[program->type_index]->prepare(inputs, program->tables, &bsdf->storage);
    bsdf->data = &bsdf->storage;
    bsdf->prepared = program->varying_count == 0 ? program : NULL;
}

// Returns the shading normal.
static Float3 run_shader(const MaterialProgram *program, const Surface *surface, Mask active, Bsdf *bsdf) {
    Float3 outputs[PROGRAM_MAX_OUTPUTS];
    shader_run(program->shader, surface, NULL, active, outputs);
    if (program->varying_count > 0) {
        prepare(program, outputs, bsdf);
    }
    const Float3 *rest = outputs + program->varying_count;
    if (program->has_normal_map) {
        return normal_mapped(surface, rest[0]);
    }
    return program->height_shader ? normal_bumped(surface, program->height_shader, vx(rest[0]), active)
                                  : surface->normal;
}

void material_shade(const Material *material, const Surface *surface, Mask active, Bsdf *bsdf) {
    const MaterialProgram *program = material->program;
    if (LANES == 1) {
        bsdf->scattering = program->prepared->scattering;
        bsdf->data = &program->prepared->storage;
    } else if (program->varying_count == 0 && bsdf->prepared != program) {
        prepare(program, NULL, bsdf);
    }
    Float3 normal = program->shader ? run_shader(program, surface, active, bsdf) : surface->normal;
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
}
