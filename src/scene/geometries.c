// Turns a builder's shapes into the geometries of one frame.
#include "scene/records.h"

#include "shapes/corners.h"

#include <stdio.h>

typedef struct NodeName {
    char text[12];
} NodeName;

static NodeName name_of(Node node) {
    NodeName name;
    (void)snprintf(name.text, sizeof name.text, "%u", node);
    return name;
}

const Shader *builder_shader(Builder *builder, Node node, Place place) {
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
    appearance->has_even_alpha = is_constant && geometry->kind != GEOMETRY_HEIGHT_FIELD;
    appearance->alpha = builder_shader(builder, both, setup->place);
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

// A mesh that changes with time is cloned for the frame. Any other is changed in place, once.
static bool set_mesh(Builder *builder, ShapeRecord *shape, Moment moment, Arena *arena, Geometry *geometry,
                     Mesh **to_move) {
    const ShapeSetup *setup = &shape->setup;
    bool is_animated = shape->pose || (setup->deform && graph_is_animated(builder->load->graph, setup->deform));
    Mesh *mesh = is_animated ? mesh_clone(shape->mesh, arena) : shape->mesh;
    geometry->mesh = mesh;
    geometry->rest = is_animated ? shape->mesh : NULL;
    geometry->flipped ^= !mesh->normals && transform_determinant(&geometry->to_object) < 0;
    if (shape->to_model) {
        geometry->to_shape = *shape->to_model;
        geometry->to_shape.origin += setup->anchor;
        transform_invert(shape->to_model, &geometry->to_object);
    }
    if (shape->is_placed) {
        return true;
    }
    shape->is_placed = !is_animated;
    *to_move = mesh;
    if (shape->pose) {
        shape->pose(shape->pose_data, moment, mesh);
    }
    return !setup->deform || mesh_deform(builder, setup, mesh, moment.time, arena);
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

static bool make_geometry(Builder *builder, ShapeRecord *shape, Moment moment, Arena *arena, Geometry *geometry,
                          Mesh **to_move) {
    const ShapeSetup *setup = &shape->setup;
    Appearance *appearance = ARENA_NEW(arena, Appearance);
    *appearance = (Appearance){setup->material, .inside = setup->inside, .outside = setup->outside, .name = setup->name,
                               .hidden = setup->hidden};
    *geometry = (Geometry){
        .kind = shape->kind,
        .flipped = setup->reversed,
        .is_clear = setup->material->is_interface,
        .values = setup->values,
        .user = appearance,
        .id = (uint32_t)(shape - builder->shapes.items),
        .curves = shape->curves,
        .radius = shape->radius,
        .to_object = motion_at(&setup->to_world, moment.time),
    };
    transform_invert(&geometry->to_object, &geometry->to_shape);
    geometry->to_shape.origin += setup->anchor;
    if (!set_alpha(builder, setup, geometry, appearance) || !set_emitter(builder, setup, appearance)) {
        return false;
    }
    if (appearance->emitter) {
        appearance->hidden |= appearance_light_traits(appearance).hidden & ~(unsigned)HIDDEN_FROM_SHADOWS;
    }
    if (setup->shadow_alpha != NO_NODE &&
        !(appearance->shadow_alpha = builder_shader(builder, setup->shadow_alpha, setup->place))) {
        return false;
    }
    geometry->needs_detail = setup->material->needs_detail || appearance->shadow_alpha ||
                             (shape->kind == GEOMETRY_HEIGHT_FIELD && geometry->has_cutouts) ||
                             (appearance->emitter && emitter_needs_detail(appearance->emitter));
    if (shape->kind == GEOMETRY_HEIGHT_FIELD) {
        if (setup->material->filling && !appearance_is_boundary(appearance)) {
            appearance->inside = setup->material->filling->medium;
        }
        geometry->field = ocean_waves(&builder->ocean, moment.time, builder->load->cache, arena);
        if (!vec3_is_zero(builder->settings.origin)) {
            bring_waves_near(geometry);
        }
        graph_set_ocean(builder->load->graph, geometry, arena);
        return check_ocean(builder->load->diag, setup);
    }
    if (shape->curves && !shape->is_placed) {
        curves_transform(shape->curves, &setup->to_world.still);
        shape->is_placed = true;
    }
    if (shape->kind == GEOMETRY_SPHERE) {
        geometry_set_sphere_pole(geometry, setup->precise);
    }
    return shape->kind != GEOMETRY_MESH || set_mesh(builder, shape, moment, arena, geometry, to_move);
}

// Shapes that share a mesh share these.
static void find_curvatures(Builder *builder, Geometry *const *geometries, Arena *arena) {
    Map known = {0};
    for (size_t i = 0; i < builder->shapes.count; i++) {
        ShapeRecord *shape = &builder->shapes.items[i];
        const Mesh *mesh = geometries[i]->mesh;
        if (mesh && (geometries[i]->needs_detail || geometries[i]->has_cutouts)) {
            const char *key = arena_format(arena, "%p", (const void *)mesh);
            const float *found = shape->curvatures ? shape->curvatures : map_get(&known, key);
            geometries[i]->curvatures =
                found ? found : mesh_curvatures(mesh, shape->is_placed ? builder->load->arena : arena);
            shape->curvatures = shape->is_placed ? geometries[i]->curvatures : NULL;
            map_put(&known, arena, key, (void *)geometries[i]->curvatures);
        }
    }
}

bool geometries_build(Builder *builder, Moment moment, Arena *arena, Object *objects) {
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
    Geometry **geometries = ARENA_ARRAY(arena, Geometry *, count);
    for (size_t i = 0; i < count; i++) {
        geometries[i] = &objects[shapes[i].object].geometries[objects[shapes[i].object].geometry_count++];
    }
    // The ocean comes first, since a `deform` may ride on it.
    for (int is_ocean = 1; is_ocean >= 0; is_ocean--) {
        for (size_t i = 0; i < count; i++) {
            if ((shapes[i].kind == GEOMETRY_HEIGHT_FIELD) == is_ocean &&
                !make_geometry(builder, &shapes[i], moment, arena, geometries[i], &to_move[i])) {
                return false;
            }
        }
    }
#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < count; i++) {
        if (to_move[i]) {
            mesh_transform(to_move[i], &shapes[i].setup.to_world.still);
        }
    }
    if (graph_uses_word(builder->load->graph, "curvature")) {
        find_curvatures(builder, geometries, arena);
    }
    return true;
}
