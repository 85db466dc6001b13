// From a surface point to its Bsdf: the part of a material that runs while tracing.
#include "materials/normals.h"
#include "materials/program.h"

static const Material *choose_within_mixes(const Material *material, const Surface *surface, float u) {
    while (material->program->choices[0]) {
        const MaterialProgram *mix = material->program;
        float amount = mix->shader ? saturate(shader_eval(mix->shader, surface)[0]) : mix->amount;
        bool is_second = u < amount;
        material = mix->choices[is_second];
        u = minf(is_second ? u / amount : (u - amount) / (1 - amount), ONE_BELOW);
    }
    return material;
}

static void set_scattering(Bsdf *bsdf, Scattering scattering, const void *data) {
    bsdf->model = scattering.model;
    bsdf->lobes = scattering.lobes;
    bsdf->data = data;
    bsdf->interior = scattering.lobes & LOBE_SUBSURFACE ? model_interior(data) : NULL;
}

// Returns the shading normal.
static Vec3 run_shader(const Material *material, const Surface *surface, Bsdf *bsdf) {
    const MaterialProgram *program = material->program;
    Vec3 outputs[PROGRAM_MAX_OUTPUTS];
    shader_eval_all(program->shader, surface, outputs);
    if (program->varying_count > 0) {
        Vec3 inputs[MATERIAL_MAX_INPUTS];
        memcpy(inputs, program->inputs, (size_t)program->input_count * sizeof *inputs);
        for (int i = 0; i < program->varying_count; i++) {
            inputs[program->varying[i]] = outputs[i];
        }
        set_scattering(bsdf, material->type->prepare(inputs, program->tables, bsdf->storage), bsdf->storage);
    }
    const Vec3 *rest = outputs + program->varying_count;
    if (program->has_normal_map) {
        return normal_mapped(surface, rest[0]);
    }
    if (program->height_shader) {
        return normal_bumped(surface, surface->normal, program->height_shader, rest[0][0]);
    }
    return surface->normal;
}

void material_bsdf(const Material *material, const Surface *surface, float u, Bsdf *bsdf) {
    material = choose_within_mixes(material, surface, u);
    const MaterialProgram *program = material->program;
    set_scattering(bsdf, program->scattering, program->storage);
    Vec3 normal = program->shader ? run_shader(material, surface, bsdf) : surface->normal;

    bsdf->side = copysignf(1, vec3_dot(surface->view, surface->geom_normal));
    bsdf->geom_above = surface->geom_normal * bsdf->side;
    if (!bsdf->model->is_matte) {
        normal = normal_toward_view(normal, surface->view, bsdf->geom_above, bsdf->side);
    }
    bsdf->frame = program->is_anisotropic ? frame_along(normal, surface->dpdu) : frame_about(normal);

    const float least_cosine = 1e-6f;
    Vec3 view = frame_to_local(&bsdf->frame, surface->view);
    float cosine = clampf(fabsf(view[2]), least_cosine, 1);
    bsdf->view_above = vec3(view[0], view[1], cosine);
    bsdf->view_local = vec3(view[0], view[1], cosine * bsdf->side);
}
