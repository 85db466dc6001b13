// Which materials a scene's shapes have.
#include "materials/program.h"

void material_mark_used(const Material *material) {
    MaterialProgram *program = (MaterialProgram *)material->program;
    for (int i = 0; i < 2 && program->choices[i] && !program->is_used; i++) {
        material_mark_used(program->choices[i]);
    }
    program->is_used = true;
}

void materials_release_unused(Load *load) {
    for (size_t i = 0; i < load->programs.count; i++) {
        const MaterialProgram *program = load->programs.items[i];
        if (!program->is_used) {
            shader_release(program->shader);
            shader_release(program->height_shader);
            shader_release(program->turn_shader);
        }
    }
    load->programs.count = 0;
}

// Mixes may share their parts, and a walk of them all would then take for ever.
static void visit_pictures(const Material *material, int levels, void (*each)(void *, struct TexturePicture *),
                           void *user) {
    shader_each_picture(material->program->shader, each, user);
    for (int i = 0; i < 2 && material->program->choices[i] && levels > 0; i++) {
        visit_pictures(material->program->choices[i], levels - 1, each, user);
    }
}

void material_each_picture(const Material *material, void (*each)(void *user, struct TexturePicture *picture),
                           void *user) {
    const int most_levels = 8;
    visit_pictures(material, most_levels, each, user);
}
