// Turns a builder's shapes into the geometries of one frame.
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

static bool set_alpha(Builder *builder, const ShapeSetup *setup, Geometry *geometry, Appearance *appearance) {
    Graph *graph = builder->load->graph;
    Node alpha = setup->alpha;
    Node opacity = setup->material->opacity;
    Node both = alpha && opacity ? GRAPH_APPLY(graph, "*", alpha, opacity) : MAX(alpha, opacity);
    Vec3 constant = vec3_splat(1);
    bool is_constant = both == NO_NODE || graph_constant(graph, both, &constant);
    if (is_constant && constant[0] >= 1) {
        return true;
    }
    geometry->is_invisible = is_constant && constant[0] <= 0;
    geometry->has_cutouts = true;
    appearance->alpha = shader_of(builder, both, setup->place);
    return appearance->alpha != NULL;
}

static bool set_emitter(Builder *builder, const ShapeSetup *setup, Appearance *appearance) {
    Node emission = setup->material->emission;
    appearance->emitter = setup->emitter;
    if (appearance->emitter || emission == NO_NODE) {
        return true;
    }
    NodeName name = name_of(emission);
    bool two_sided = !setup->material->emits_outward;
    Map *emitters = &builder->emitters[two_sided];
    appearance->emitter = map_get(emitters, name.text);
    if (!appearance->emitter && (appearance->emitter = emitter_from_node(builder->load, emission, two_sided))) {
        map_put(emitters, builder->load->arena, name.text, (void *)appearance->emitter);
    }
    return appearance->emitter != NULL;
}

static Surface vertex_surface(const Mesh *mesh, uint32_t vertex, const ShapeSetup *setup, float time) {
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
        Surface surface = vertex_surface(before, i, setup, time);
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

// A mesh that changes with time is cloned for the frame. Any other is changed in place, once.
static bool set_mesh(Builder *builder, ShapeRecord *shape, float time, Arena *arena, Geometry *geometry,
                     Mesh **to_move) {
    const ShapeSetup *setup = &shape->setup;
    bool is_animated = shape->pose || (setup->deform && graph_is_animated(builder->load->graph, setup->deform));
    Mesh *mesh = is_animated ? mesh_clone(shape->mesh, arena) : shape->mesh;
    geometry->mesh = mesh;
    geometry->flipped ^= !mesh->normals && transform_determinant(&geometry->to_object) < 0;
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

// The waves repeat, so their origin may move by whole tiles, to where the camera is and precision is best.
static void bring_waves_near(Geometry *ocean) {
    float tile = ocean->field->tile;
    Vec3 tiles = vec3_floor(ocean->to_shape.origin / tile) * vec3(1, 0, 1);
    ocean->to_object.origin = transform_point(&ocean->to_object, tiles * tile);
    transform_invert(&ocean->to_object, &ocean->to_shape);
}

// This waits for the frame, because a material may be made after the shape that has it.
static bool check_ocean(Diag *diag, const ShapeSetup *setup) {
    if (setup->deform != NO_NODE) {
        return diag_error(diag, setup->place,
                          "an ocean has no vertices for \"deform\" to move; shape its waves with \"slope\", \"swell\" "
                          "and \"wavelengths\"");
    }
    if (setup->emitter && emitter_states_power(setup->emitter)) {
        return diag_error(diag, setup->place, "an ocean is endless, so its light can have no \"power\"; give \"L\"");
    }
    return !(setup->material->lobes & LOBE_SUBSURFACE) ||
           diag_error(diag, setup->place,
                      "an ocean cannot have a subsurface material; give it a medium with MediumInterface");
}

static bool make_geometry(Builder *builder, ShapeRecord *shape, float time, Arena *arena, Geometry *geometry,
                          Mesh **to_move) {
    const ShapeSetup *setup = &shape->setup;
    Appearance *appearance = ARENA_NEW(arena, Appearance);
    *appearance = (Appearance){setup->material, .inside = setup->inside, .outside = setup->outside};
    *geometry = (Geometry){
        .kind = shape->kind,
        .flipped = setup->reversed,
        .user = appearance,
        .id = (uint32_t)(shape - builder->shapes.items),
        .curves = shape->curves,
        .radius = shape->radius,
        .to_object = motion_at(&setup->to_world, time),
    };
    transform_invert(&geometry->to_object, &geometry->to_shape);
    geometry->to_shape.origin += setup->anchor;
    if (!set_alpha(builder, setup, geometry, appearance) || !set_emitter(builder, setup, appearance)) {
        return false;
    }
    if (setup->shadow_alpha != NO_NODE &&
        !(appearance->shadow_alpha = shader_of(builder, setup->shadow_alpha, setup->place))) {
        return false;
    }
    geometry->needs_detail = setup->material->needs_detail || appearance->shadow_alpha ||
                             (shape->kind == GEOMETRY_HEIGHT_FIELD && geometry->has_cutouts) ||
                             (appearance->emitter && emitter_needs_detail(appearance->emitter));
    if (shape->kind == GEOMETRY_HEIGHT_FIELD) {
        if (setup->material->filling && !appearance_is_boundary(appearance)) {
            appearance->inside = setup->material->filling->medium;
        }
        geometry->field = ocean_waves(&builder->ocean, time, arena);
        if (!vec3_is_zero(builder->settings.origin)) {
            bring_waves_near(geometry);
        }
        return check_ocean(builder->load->diag, setup);
    }
    if (shape->curves && !shape->is_placed) {
        curves_transform(shape->curves, &setup->to_world.still);
        shape->is_placed = true;
    }
    if (shape->kind == GEOMETRY_SPHERE) {
        geometry_set_sphere_pole(geometry, setup->precise);
    }
    return shape->kind != GEOMETRY_MESH || set_mesh(builder, shape, time, arena, geometry, to_move);
}

bool geometries_build(Builder *builder, float time, Arena *arena, Object *objects) {
    ShapeRecord *shapes = builder->shapes.items;
    size_t count = builder->shapes.count;
    for (size_t i = 0; i < count; i++) {
        objects[shapes[i].object].geometry_count++;
    }
    for (uint32_t i = 0; i < builder->object_count; i++) {
        objects[i].geometries = ARENA_ARRAY(arena, Geometry, objects[i].geometry_count);
        objects[i].geometry_count = 0;
    }
    Mesh **to_move = ARENA_ARRAY(arena, Mesh *, count);
    for (size_t i = 0; i < count; i++) {
        Object *object = &objects[shapes[i].object];
        if (!make_geometry(builder, &shapes[i], time, arena, &object->geometries[object->geometry_count++],
                           &to_move[i])) {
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
