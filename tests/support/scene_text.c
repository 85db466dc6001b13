#include "support/scene_text.h"

const char *with_double_quotes(const char *text) {
    char *copy = arena_string(workspace.arena, text, strlen(text));
    for (char *quote = strchr(copy, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    return copy;
}

const Scene *try_scene_file(const char *path, const InputOptions *options, float time, InputInfo *info) {
    Load *load = load_create(workspace.arena, &workspace.diag);
    load->allows_stand_ins = workspace.load.allows_stand_ins;
    workspace.diag.errors = 0;
    Builder *builder = builder_create(load);
    if (!input_load(path, options ? options : &(InputOptions){0}, builder, info ? info : &(InputInfo){0})) {
        return NULL;
    }
    return builder_freeze(builder, time, false, workspace.arena);
}

const Scene *load_scene_at(const char *text, float time) {
    const Scene *scene = try_scene_file(workspace_write("scene.pbrt", with_double_quotes(text)), NULL, time, NULL);
    cr_assert(scene, "the scene does not load: %s", workspace.messages);
    return scene;
}

const Scene *load_scene(const char *text) {
    return load_scene_at(text, 0);
}

void expect_scene_refused(const char *text, const char *words) {
    const Scene *scene = try_scene_file(workspace_write("scene.pbrt", with_double_quotes(text)), NULL, 0, NULL);
    cr_expect(!scene, "this was accepted: %s", text);
    expect_message(words);
}

Surface surface_along(const Scene *scene, Vec3 origin, Vec3 direction) {
    Ray ray = {origin, vec3_normalize(direction), INFINITY, scene->time};
    Hit hit;
    cr_assert(aggregate_intersect(&scene->aggregate, &ray, &hit), "the ray meets nothing");
    Surface surface;
    aggregate_surface_detail(&scene->aggregate, &hit, ray.direction, ray.time, &surface);
    return surface;
}

double mesh_area(const Mesh *mesh) {
    double area = 0;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        Vec3 p[3];
        mesh_corners(mesh, i, p);
        area += vec3_length(vec3_cross(p[1] - p[0], p[2] - p[0])) / 2;
    }
    return area;
}

double mesh_volume(const Mesh *mesh) {
    double volume = 0;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        Vec3 p[3];
        mesh_corners(mesh, i, p);
        volume += vec3_dot(p[0], vec3_cross(p[1], p[2])) / 6;
    }
    return volume;
}
