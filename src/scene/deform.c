// Moves a mesh's vertices by a program.
#include "scene/records.h"

// `corner` is one of the triangles' that has the vertex.
static Surface vertex_surface(const Geometry *geometry, uint32_t vertex, uint32_t corner, const ShapeSetup *setup,
                              float time) {
    const Mesh *mesh = geometry->mesh;
    Vec3 position = mesh_position(mesh, vertex);
    Vec3 normal = vec3_normalize_or(vec3_load(mesh->normals + 3 * (size_t)vertex), vec3_splat(0));
    return (Surface){
        .position = transform_point(&setup->to_world.still, position),
        .object_position = position + setup->anchor,
        .normal = normal,
        .geom_normal = normal,
        .uv = mesh->uvs ? (Vec2){mesh->uvs[2 * (size_t)vertex], mesh->uvs[2 * (size_t)vertex + 1]} : (Vec2){0, 0},
        .color = mesh->colors ? vec3_load(mesh->colors + 3 * (size_t)vertex) : vec3_splat(1),
        .time = time,
        .weights = {corner % 3 == 1, corner % 3 == 2},
        .primitive = corner / 3,
        .geometry = mesh->triangle_count > 0 ? geometry : NULL,
    };
}

// A smooth mesh stays smooth, with its normals on the same side, and a faceted one stays faceted.
bool mesh_deform(Builder *builder, const ShapeSetup *setup, Mesh *mesh, float time, Arena *arena) {
    const Shader *shader = builder_shader(builder, setup->deform, setup->place);
    if (!shader) {
        return false;
    }
    bool along_normal = !graph_is_vector(builder->load->graph, setup->deform);
    Arena *scratch = arena_create(arena);
    Mesh *before = mesh_clone(mesh, scratch);
    if (!before->normals) {
        mesh_smooth_normals(before, scratch);
    }
    Geometry geometry = {GEOMETRY_MESH, .values = setup->values, .mesh = before};
    uint32_t *corners = ARENA_ARRAY(scratch, uint32_t, mesh->vertex_count);
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++) {
        corners[mesh->indices[i]] = i;
    }
#pragma omp parallel for if (mesh->vertex_count > 4096)
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        Surface surface = vertex_surface(&geometry, i, corners[i], setup, time);
        Vec3 offset = shader_eval(shader, &surface);
        vec3_store(mesh->positions + 3 * (size_t)i,
                   mesh_position(before, i) + (along_normal ? offset * surface.normal : offset));
    }
    if (mesh->normals) {
        mesh_smooth_normals(mesh, arena);
        size_t count = 3 * (size_t)mesh->vertex_count;
        float agreement = 0;
        for (size_t i = 0; i < count; i++) {
            agreement += mesh->normals[i] * before->normals[i];
        }
        for (size_t i = 0; i < count && agreement < 0; i++) {
            mesh->normals[i] = -mesh->normals[i];
        }
    }
    arena_destroy(scratch);
    return true;
}
