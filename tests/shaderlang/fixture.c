#include "shaderlang/fixture.h"

void fixture_open(void) {
    workspace_open();
    workspace.load.graph = graph_create(workspace.arena);
}

Place program_text(const char *text) {
    return source_from_text("program", text, workspace.arena);
}

Node try_parse(const char *text) {
    return graph_parse(&workspace.load, program_text(text));
}

Node parse(const char *text) {
    Node node = try_parse(text);
    cr_assert(node, "%s", workspace.messages);
    return node;
}

const Shader *compile_node(Node node) {
    const Shader *shader = shader_compile(&workspace.load, &node, 1, NO_PLACE);
    cr_assert(shader && texture_load_images(&workspace.load), "%s", workspace.messages);
    return shader;
}

const Shader *compile(const char *text) {
    return compile_node(parse(text));
}

Vec3 value_at(const char *text, Surface surface) {
    return shader_eval(compile(text), &surface);
}

Node define_texture(const char *name, bool is_color, const char *type, const char *params, const Transform *to_world) {
    Params list = {0};
    cr_assert(params_from_text(params, workspace.arena, &workspace.diag, &list), "%s", workspace.messages);
    Node node = texture_create(&workspace.load, type, is_color, &list, to_world);
    texture_name(workspace.load.graph, name, is_color, node);
    return node;
}

Surface floor_at(float x, float z, float footprint) {
    Surface surface = {.uv = {x, z}, .footprint = footprint, .color = vec3_splat(1)};
    surface.position = surface.object_position = vec3(x, 0, z);
    surface.normal = surface.geom_normal = surface.view = vec3(0, 1, 0);
    surface.dpdu = surface.object_dpdu = vec3(1, 0, 0);
    surface.dpdv = surface.object_dpdv = vec3(0, 0, 1);
    return surface;
}
