#include "scene/records.h"

Builder *builder_create(Load *load) {
    Builder *builder = ARENA_NEW(load->arena, Builder);
    *builder = (Builder){.load = load, .settings = settings_default(load), .object_count = 1};
    return builder;
}

Load *builder_load(Builder *builder) {
    return builder->load;
}
Settings *builder_settings(Builder *builder) {
    return &builder->settings;
}

void builder_add_record(Builder *builder, ShapeRecord shape) {
    assert(shape.setup.material);
    if (shape.setup.to_world.key_count > 0 && shape.kind != GEOMETRY_HEIGHT_FIELD && !shape.places) {
        InstanceRecord instance = {builder->object_count++, shape.object, shape.setup.to_world,
                                   .place = shape.setup.place};
        ARRAY_PUSH(builder->load->arena, &builder->instances, instance);
        shape.object = instance.object;
        shape.setup.to_world = motion_still(transform_identity());
    }
    ARRAY_PUSH(builder->load->arena, &builder->shapes, shape);
}

static void add_shape(Builder *builder, ShapeRecord shape) {
    shape.object = builder->open_object;
    builder_add_record(builder, shape);
}

void builder_add_shared_mesh(Builder *builder, Mesh *mesh, const Mover *places, size_t count, const ShapeSetup *setup) {
    add_shape(
        builder,
        (ShapeRecord){.kind = GEOMETRY_MESH, .setup = *setup, .mesh = mesh, .places = places, .place_count = count});
}

void builder_add_mesh(Builder *builder, Mesh *mesh, const ShapeSetup *setup) {
    builder_add_posed_mesh(builder, mesh, NULL, NULL, setup);
}

void builder_add_posed_mesh(Builder *builder, Mesh *mesh, MeshPose pose, const void *data, const ShapeSetup *setup) {
    add_shape(builder,
              (ShapeRecord){.kind = GEOMETRY_MESH, .setup = *setup, .mesh = mesh, .pose = pose, .pose_data = data});
}

void builder_add_curves(Builder *builder, Curves *curves, const ShapeSetup *setup) {
    add_shape(builder, (ShapeRecord){.kind = GEOMETRY_CURVES, .setup = *setup, .curves = curves});
}

static bool is_invertible(const Motion *motion) {
    Transform at_start = motion_at(motion, 0);
    Transform inverse;
    return transform_invert(&at_start, &inverse);
}

void builder_add_sphere(Builder *builder, float radius, const ShapeSetup *setup) {
    if (radius == 0 || !is_invertible(&setup->to_world)) {
        diag_warning(builder->load->diag, setup->place, "this sphere has no volume, and is left out");
        return;
    }
    add_shape(builder, (ShapeRecord){.kind = GEOMETRY_SPHERE, .setup = *setup, .radius = fabsf(radius)});
}

// Whether the transform keeps angles, as the sunlight baked for the waves needs.
static bool keeps_angles(const Transform *t) {
    Vec3 lengths2 = vec3(vec3_dot(t->x, t->x), vec3_dot(t->y, t->y), vec3_dot(t->z, t->z));
    Vec3 shears = vec3(vec3_dot(t->x, t->y), vec3_dot(t->y, t->z), vec3_dot(t->z, t->x));
    return mask_all(vec3_abs(lengths2 - lengths2[0]) + vec3_abs(shears) < 1e-3f * lengths2[0]);
}

bool builder_add_ocean(Builder *builder, const Ocean *ocean, const ShapeSetup *setup) {
    Diag *diag = builder->load->diag;
    Transform to_world = motion_at(&setup->to_world, 0);
    if (builder->has_ocean || builder->open_object != 0) {
        return diag_error(diag, setup->place, "a scene can have one ocean, outside any ObjectBegin");
    }
    if (!keeps_angles(&to_world) || !is_invertible(&setup->to_world)) {
        return diag_error(diag, setup->place,
                          "an ocean can be moved, turned and scaled evenly, but not stretched; "
                          "change its \"slope\" and \"wavelengths\" instead");
    }
    builder->has_ocean = true;
    builder->ocean = *ocean;
    add_shape(builder, (ShapeRecord){.kind = GEOMETRY_HEIGHT_FIELD, .setup = *setup});
    return true;
}

void builder_add_light(Builder *builder, Light *light) {
    for (; light; light = light_companion(light)) {
        ARRAY_PUSH(builder->load->arena, &builder->lights, light);
    }
}

bool builder_has_infinite_light(const Builder *builder) {
    for (size_t i = 0; i < builder->lights.count; i++) {
        if (light_is_infinite(builder->lights.items[i])) {
            return true;
        }
    }
    return false;
}

void builder_add_import_light(Builder *builder, const char *type, Params params, Mover place,
                              const ShapeSetup *import) {
    ARRAY_PUSH(builder->load->arena, &builder->import_lights, (LightRecord){type, params, place, *import});
}

Place builder_shape_place(const Builder *builder, uint32_t id) {
    return builder->shapes.items[id].setup.place;
}

void builder_move_camera(Builder *builder, Mover to_world) {
    builder->camera = to_world;
}

uint32_t builder_begin_object(Builder *builder) {
    assert(builder->open_object == 0);
    builder->open_object = builder->object_count++;
    return builder->open_object;
}

void builder_end_object(Builder *builder) {
    builder->open_object = 0;
}

bool builder_is_in_object(const Builder *builder) {
    return builder->open_object != 0;
}

void builder_add_instance(Builder *builder, uint32_t object, const ShapeSetup *setup) {
    builder_add_moving_instance(builder, object, NULL, setup);
}

void builder_add_moving_instance(Builder *builder, uint32_t object, const Mover *place, const ShapeSetup *setup) {
    assert(object > 0 && object < builder->object_count);
    ARRAY_PUSH(
        builder->load->arena, &builder->instances,
        (InstanceRecord){object, 0, setup->to_world, place, setup->values, setup->name, setup->place, setup->facing});
}

void builder_add_light_show(Builder *builder, LightShow show) {
    ARRAY_PUSH(builder->load->arena, &builder->shows, show);
}

void builder_put_off(Builder *builder, LateWork work) {
    ARRAY_PUSH(builder->load->arena, &builder->late_work, work);
}

bool builder_catch_up(Builder *builder) {
    bool ok = true;
    for (size_t i = 0; ok && i < builder->late_work.count; i++) {
        ok = builder->late_work.items[i].run(builder->late_work.items[i].data);
    }
    builder->late_work.count = 0;
    return ok;
}

void builder_need_right_handed_camera(Builder *builder) {
    builder->needs_right_handed_camera = true;
}

static void mirror_motion(Motion *motion, Arena *arena) {
    Transform mirror = transform_scale(vec3(-1, 1, 1));
    MotionKey *keys = ARENA_ARRAY(arena, MotionKey, motion->key_count);
    for (int i = 0; i < motion->key_count; i++) {
        keys[i] = (MotionKey){transform_compose(&motion->keys[i].transform, &mirror), motion->keys[i].time};
    }
    *motion = (Motion){transform_compose(&motion->still, &mirror), keys, motion->key_count};
}

static void mirror_import(ShapeSetup *setup, Arena *arena) {
    if (setup->is_import) {
        mirror_motion(&setup->to_world, arena);
    }
    if (setup->is_import && setup->precise) {
        Transform64 mirror = transform64_from(transform_scale(vec3(-1, 1, 1)));
        mirror = transform64_compose(setup->precise, &mirror);
        setup->precise = arena_copy(arena, &mirror, sizeof mirror);
    }
}

void builder_settle_handedness(Builder *builder) {
    View *view = &builder->settings.view;
    if (view_is_right_handed(view)) {
        return;
    }
    if (builder->needs_right_handed_camera) {
        mirror_motion(&view->camera_to_world, builder->load->arena);
        return;
    }
    for (size_t i = 0; i < builder->shapes.count; i++) {
        mirror_import(&builder->shapes.items[i].setup, builder->load->arena);
    }
    for (size_t i = 0; i < builder->import_lights.count; i++) {
        mirror_import(&builder->import_lights.items[i].import, builder->load->arena);
    }
}
