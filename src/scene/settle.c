// What waits until the whole scene is read.
#include "scene/records.h"

#include "shaderlang/texture.h"
#include "shapes/refine.h"

#include <stdio.h>

// Rays find copies sooner than instances, so a mesh is copied until its copies have so many triangles.
enum { MOST_COPIED_TRIANGLES = 1 << 16 };

static size_t *uses_of(Map *uses, const Mesh *mesh, Arena *arena) {
    char key[24];
    (void)snprintf(key, sizeof key, "%p", (const void *)mesh);
    if (!map_get(uses, key)) {
        map_put(uses, arena, key, ARENA_NEW(arena, size_t));
    }
    return map_get(uses, key);
}

// Map coordinates and the transform that brings them back cancel before either is rounded.
static void restore_origin(ShapeSetup *setup, Point64 origin, Arena *arena) {
    Transform64 shift = transform64_translate(origin);
    setup->anchor = transform64_about(&shift, vec3_splat(0)).origin;
    Motion *motion = &setup->to_world;
    MotionKey *keys = ARENA_ARRAY(arena, MotionKey, motion->key_count);
    for (int i = 0; i < motion->key_count; i++) {
        keys[i] = motion->keys[i];
        keys[i].transform.origin = transform_point(&keys[i].transform, setup->anchor);
    }
    Transform64 precise = setup->precise ? *setup->precise : transform64_from(motion->still);
    precise = transform64_compose(&precise, &shift);
    *motion = (Motion){transform64_about(&precise, vec3_splat(0)), keys, motion->key_count};
}

// The shape becomes an object of its own, in the mesh's space.
static void add_instances(Builder *builder, ShapeRecord shape, const Mover *places, size_t count) {
    InstanceRecord instance = {builder->object_count++, shape.object, shape.setup.to_world, .place = shape.setup.place};
    for (size_t i = 0; i < count; i++) {
        instance.inner = &places[i];
        ARRAY_PUSH(builder->load->arena, &builder->instances, instance);
    }
    shape.object = instance.object;
    shape.setup.to_world = motion_still(transform_identity());
    shape.to_model = count == 1 && !places->at ? &places->still : NULL;
    builder_add_record(builder, shape);
}

static void add_copy(Builder *builder, ShapeRecord shape, const Mover *place, bool is_last_use) {
    shape.mesh = is_last_use ? shape.mesh : mesh_clone(shape.mesh, builder->load->arena);
    if (place->at) {
        add_instances(builder, shape, place, 1);
        return;
    }
    mesh_transform(shape.mesh, &place->still);
    shape.setup.reversed ^= transform_determinant(&place->still) < 0 && !shape.mesh->normals;
    builder_add_record(builder, shape);
}

static void share_or_copy(Builder *builder, ShapeRecord shape, size_t uses) {
    const Mover *places = shape.places;
    shape.places = NULL;
    Transform inverse, start = motion_at(&shape.setup.to_world, 0);
    bool is_much = shape.place_count > 1 || (uses - 1) * shape.mesh->triangle_count > MOST_COPIED_TRIANGLES;
    if (is_much && shape.setup.deform == NO_NODE && transform_invert(&start, &inverse)) {
        add_instances(builder, shape, places, shape.place_count);
        return;
    }
    for (size_t i = 0; i < shape.place_count; i++) {
        add_copy(builder, shape, &places[i], uses == 1);
    }
}

static void settle_meshes(Builder *builder) {
    Arena *scratch = arena_create(builder->load->arena);
    ShapeRecord *shapes = builder->shapes.items;
    size_t count = builder->shapes.count;
    Map uses = {0};
    for (ShapeRecord *shape = shapes; shape < shapes + count; shape++) {
        const double *origin = shape->mesh ? shape->mesh->origin.at : NULL;
        if (origin && (origin[0] != 0 || origin[1] != 0 || origin[2] != 0)) {
            restore_origin(&shape->setup, shape->mesh->origin, builder->load->arena);
        }
        if (shape->places) {
            *uses_of(&uses, shape->mesh, scratch) += shape->place_count;
        }
    }
    if (uses.entries.count > 0) {
        shapes = arena_copy(scratch, shapes, count * sizeof *shapes);
        builder->shapes.count = 0;
    }
    for (size_t i = 0; i < count && uses.entries.count > 0; i++) {
        if (shapes[i].places) {
            share_or_copy(builder, shapes[i], *uses_of(&uses, shapes[i].mesh, scratch));
        } else {
            ARRAY_PUSH(builder->load->arena, &builder->shapes, shapes[i]);
        }
    }
    arena_destroy(scratch);
}

bool builder_settle(Builder *builder) {
    if (builder->is_settled) {
        return true;
    }
    builder->is_settled = true;
    Load *load = builder->load;
    settle_meshes(builder);
    for (ShapeRecord *shape = builder->shapes.items; shape < builder->shapes.items + builder->shapes.count; shape++) {
        const ShapeSetup *setup = &shape->setup;
        material_mark_used(setup->material);
        texture_mark_cutouts(load->graph, setup->alpha);
        texture_mark_cutouts(load->graph, setup->material->opacity);
        if (setup->deform != NO_NODE && !builder_shader(builder, setup->deform, setup->place)) {
            return false;
        }
        if (setup->edge_length > 0 && shape->mesh && !shape->pose &&
            !mesh_refine(shape->mesh, &setup->to_world.still, setup->edge_length, load->arena)) {
            return diag_error(load->diag, setup->place,
                              "deforming this shape takes too many triangles; raise 'edgelength'");
        }
    }
    materials_release_unused(load);
    return true;
}
