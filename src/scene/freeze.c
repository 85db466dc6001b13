// Makes the scene of one frame from what a builder has been told.
#include "lights/sea.h"
#include "scene/records.h"
#include "scene/scene.h"
#include "shaderlang/texture.h"

static bool is_solid(const Surface *surface, float u) {
    return u < vec3_mean(shader_eval(surface->part->alpha, surface));
}

// NULL if it stands still while the shutter is open.
static const Transform *motion_steps(const Motion *motion, const Geometry *geometry, Arena *arena) {
    if (motion->key_count == 0 || geometry->shutter_close <= geometry->shutter_open) {
        return NULL;
    }
    Transform steps[MOTION_STEPS];
    bool moves = false;
    for (int i = 0; i < MOTION_STEPS; i++) {
        steps[i] =
            motion_at(motion, lerp(geometry->shutter_open, geometry->shutter_close, (float)i / (MOTION_STEPS - 1)));
        moves |= !transform_equal(&steps[i], &steps[0]);
    }
    return moves ? arena_copy(arena, steps, sizeof steps) : NULL;
}

// False if the instance must be left out. One with too little reach would hide the whole scene from most rays.
static bool fit_instance(Instance *instance, Diag *diag, Place place) {
    const float least_reach = 1e8f;
    Instance still = {.to_world = instance->to_world};
    if (!transform_invert(&instance->to_world, &instance->to_object) || instance_reach(&still) < least_reach) {
        diag_warning(diag, place, "this instance's transform flattens it, so it is left out");
        return false;
    }
    if (instance->steps && instance_reach(instance) < least_reach) {
        diag_warning(diag, place,
                     "this flattens or spins too fast while the shutter is open, so it gets no motion blur");
        instance->steps = NULL;
    }
    return true;
}

static void place_instances(const Builder *builder, Geometry *geometry, Arena *arena) {
    Instance *instances = ARENA_ARRAY(arena, Instance, builder->instances.count + 1);
    uint32_t count = 0;
    bool any_moves = false;
    instances[count++] = (Instance){.to_world = transform_identity(), .to_object = transform_identity()};
    for (size_t i = 0; i < builder->instances.count; i++) {
        const InstanceRecord *record = &builder->instances.items[i];
        Instance instance = {
            .to_world = motion_at(&record->to_world, geometry->shutter_open),
            .object = record->object,
            .steps = motion_steps(&record->to_world, geometry, arena),
        };
        if (fit_instance(&instance, builder->load->diag, record->place)) {
            instances[count++] = instance;
            any_moves |= instance.steps != NULL;
        }
    }
    geometry->instances = instances;
    geometry->instance_count = count;
    if (!any_moves) { // pbrt's shutter is open for a second by default, which must not smear programs that read `time`
        geometry->shutter_close = geometry->shutter_open;
    }
}

static void take_stock(Scene *scene, Arena *arena) {
    const Geometry *geometry = &scene->geometry;
    uint64_t *triangles = ARENA_ARRAY(arena, uint64_t, geometry->object_count);
    size_t *emitters = ARENA_ARRAY(arena, size_t, geometry->object_count);
    scene->has_media = scene->settings.view.medium != NULL;
    for (uint32_t i = 0; i < geometry->object_count; i++) {
        for (uint32_t j = 0; j < geometry->objects[i].part_count; j++) {
            const Part *part = &geometry->objects[i].parts[j];
            triangles[i] += part->mesh ? part->mesh->triangle_count : 0;
            emitters[i] += part->emitter != NULL;
            scene->has_interfaces |= part->material->is_interface;
            scene->has_media |= part->inside || part->outside;
        }
    }
    for (uint32_t i = 0; i < geometry->instance_count; i++) {
        uint32_t object = geometry->instances[i].object;
        scene->triangle_count += triangles[object];
        scene->shape_count += geometry->objects[object].part_count;
        scene->light_count += emitters[object];
    }
}

static size_t count_far_lights(const Builder *builder) {
    size_t count = 0;
    for (size_t i = 0; i < builder->lights.count; i++) {
        count += light_is_at_infinity(builder->lights.items[i]);
    }
    return count;
}

const Scene *builder_freeze(Builder *builder, float time, Arena *arena) {
    Object *objects = ARENA_ARRAY(arena, Object, builder->object_count);
    if (!texture_load_images(builder->load) || !parts_build(builder, time, arena, objects)) {
        return NULL;
    }
    Scene *scene = ARENA_NEW(arena, Scene);
    *scene = (Scene){.settings = builder->settings, .time = time, .light_count = builder->lights.count};
    const View *view = &scene->settings.view;
    scene->geometry = (Geometry){
        .objects = objects,
        .object_count = builder->object_count,
        .shutter_open = time + view->shutter_open,
        .shutter_close = time + view->shutter_close,
        .is_solid = is_solid,
    };
    place_instances(builder, &scene->geometry, arena);
    if (!geometry_build(&scene->geometry, arena, builder->load->diag)) {
        return NULL;
    }
    take_stock(scene, arena);
    scene->lights = lights_build(builder->lights.items, builder->lights.count, &scene->geometry, arena);
    scene->has_lamps = scene->light_count > count_far_lights(builder);
    scene->sea = sea_light_create(scene->geometry.field_part, builder->lights.items, builder->lights.count, arena);
    scene->camera = camera_create(view, time, arena);
    return scene;
}
