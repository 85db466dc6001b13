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
