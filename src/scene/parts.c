// Turns a builder's shapes into the parts of one frame.
#include "scene/records.h"

#include <stdio.h>

typedef struct NodeName {
    char text[12];
} NodeName;

static NodeName name_of(Node node) {
    NodeName name;
    (void)snprintf(name.text, sizeof name.text, "%u", node);
    return name;
}

static const Shader *shader_of(Builder *builder, Node node, Place place) {
    NodeName name = name_of(node);
    const Shader *shader = map_get(&builder->shaders, name.text);
    if (!shader && (shader = shader_compile(builder->load, &node, 1, place))) {
        map_put(&builder->shaders, builder->load->arena, name.text, (void *)shader);
    }
    return shader;
}

static bool set_alpha(Builder *builder, const ShapeSetup *setup, Part *part) {
    Graph *graph = builder->load->graph;
    Node alpha = setup->alpha;
    Node opacity = setup->material->opacity;
    Node both = alpha && opacity ? GRAPH_APPLY(graph, "*", alpha, opacity) : MAX(alpha, opacity);
    Vec3 constant = vec3_splat(1);
    bool is_constant = both == NO_NODE || graph_constant(graph, both, &constant);
    if (is_constant && constant[0] >= 1) {
        return true;
    }
    part->is_invisible = is_constant && constant[0] <= 0;
    part->has_cutouts = true;
    part->alpha = shader_of(builder, both, setup->place);
    return part->alpha != NULL;
}

static bool set_emitter(Builder *builder, const ShapeSetup *setup, Part *part) {
    Node emission = setup->material->emission;
    part->emitter = setup->emitter;
    if (part->emitter || emission == NO_NODE) {
        return true;
    }
    NodeName name = name_of(emission);
    part->emitter = map_get(&builder->emitters, name.text);
    if (!part->emitter && (part->emitter = emitter_from_node(builder->load, emission, true))) {
        map_put(&builder->emitters, builder->load->arena, name.text, (void *)part->emitter);
    }
    return part->emitter != NULL;
}

static Surface vertex_surface(const Mesh *mesh, uint32_t vertex, const Transform *to_world, float time) {
    Vec3 position = mesh_position(mesh, vertex);
    Vec3 normal = vec3_normalize_or(vec3_load(mesh->normals + 3 * (size_t)vertex), vec3_splat(0));
    return (Surface){
        .position = transform_point(to_world, position),
        .object_position = position,
        .normal = normal,
        .geom_normal = normal,
        .uv = mesh->uvs ? (Vec2){mesh->uvs[2 * (size_t)vertex], mesh->uvs[2 * (size_t)vertex + 1]} : (Vec2){0, 0},
        .color = mesh->colors ? vec3_load(mesh->colors + 3 * (size_t)vertex) : vec3_splat(1),
        .time = time,
    };
}

// A smooth mesh stays smooth, with its normals on the same side, and a faceted one stays faceted.
static bool deform(Builder *builder, const ShapeSetup *setup, Mesh *mesh, float time, Arena *arena) {
    const Shader *shader = shader_of(builder, setup->deform, setup->place);
    if (!shader) {
        return false;
    }
    bool along_normal = !graph_is_vector(builder->load->graph, setup->deform);
    Arena *scratch = arena_create(arena);
    Mesh *before = mesh_clone(mesh, scratch);
    if (!before->normals) {
        mesh_smooth_normals(before, scratch);
    }
#pragma omp parallel for if (mesh->vertex_count > 4096)
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        Surface surface = vertex_surface(before, i, &setup->to_world.still, time);
        Vec3 offset = shader_eval(shader, &surface);
        vec3_store(mesh->positions + 3 * (size_t)i,
                   surface.object_position + (along_normal ? offset * surface.normal : offset));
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

// A mesh that changes with time is cloned for the frame. Any other is changed in place, once.
static bool set_mesh(Builder *builder, ShapeRecord *shape, float time, Arena *arena, Part *part, Mesh **to_move) {
    const ShapeSetup *setup = &shape->setup;
    bool is_animated = shape->pose || (setup->deform && graph_is_animated(builder->load->graph, setup->deform));
    Mesh *mesh = is_animated ? mesh_clone(shape->mesh, arena) : shape->mesh;
    part->mesh = mesh;
    part->flipped ^= !mesh->normals && transform_determinant(&part->to_object) < 0;
    if (shape->is_placed) {
        return true;
    }
    shape->is_placed = !is_animated;
    *to_move = mesh;
    if (shape->pose) {
        shape->pose(shape->pose_data, time, mesh);
    }
    return !setup->deform || deform(builder, setup, mesh, time, arena);
}

static bool make_part(Builder *builder, ShapeRecord *shape, float time, Arena *arena, Part *part, Mesh **to_move) {
    const ShapeSetup *setup = &shape->setup;
    *part = (Part){
        .kind = shape->kind,
        .flipped = setup->reversed,
        .material = setup->material,
        .inside = setup->inside,
        .outside = setup->outside,
        .id = (uint32_t)(shape - builder->shapes.items),
        .radius = shape->radius,
        .to_object = motion_at(&setup->to_world, time),
    };
    transform_invert(&part->to_object, &part->to_shape);
    if (!set_alpha(builder, setup, part) || !set_emitter(builder, setup, part)) {
        return false;
    }
    part->needs_detail = setup->material->needs_detail || (part->emitter && emitter_needs_detail(part->emitter));
    if (shape->kind == PART_HEIGHT_FIELD) {
        part->field = ocean_waves(&builder->ocean, time, arena);
    }
    return shape->kind != PART_MESH || set_mesh(builder, shape, time, arena, part, to_move);
}

bool parts_build(Builder *builder, float time, Arena *arena, Object *objects) {
    ShapeRecord *shapes = builder->shapes.items;
    size_t count = builder->shapes.count;
    for (size_t i = 0; i < count; i++) {
        objects[shapes[i].object].part_count++;
    }
    for (uint32_t i = 0; i < builder->object_count; i++) {
        objects[i].parts = ARENA_ARRAY(arena, Part, objects[i].part_count);
        objects[i].part_count = 0;
    }
    Mesh **to_move = ARENA_ARRAY(arena, Mesh *, count);
    for (size_t i = 0; i < count; i++) {
        Object *object = &objects[shapes[i].object];
        if (!make_part(builder, &shapes[i], time, arena, &object->parts[object->part_count++], &to_move[i])) {
            return false;
        }
    }
#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < count; i++) {
        if (to_move[i]) {
            mesh_transform(to_move[i], &shapes[i].setup.to_world.still);
        }
    }
    return true;
}
