// Makes the scene of one frame from what a builder has been told.
#include "math/widths.h"
#include "scene/media.h"
#include "scene/records.h"

#include "shaderlang/texture.h"

static bool is_solid(const Surface *surface, float u) {
    return u < vec3_mean(shader_eval(appearance_of(surface->geometry)->alpha, surface));
}

// NULL if it stands still while the shutter is open.
static const Transform *motion_steps(const Motion *motion, const Aggregate *aggregate, Arena *arena) {
    if (motion->key_count == 0 || aggregate->shutter_close <= aggregate->shutter_open) {
        return NULL;
    }
    Transform steps[MOTION_STEPS];
    bool moves = false;
    for (int i = 0; i < MOTION_STEPS; i++) {
        steps[i] =
            motion_at(motion, lerp(aggregate->shutter_open, aggregate->shutter_close, (float)i / (MOTION_STEPS - 1)));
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

static void place_instances(const Builder *builder, Aggregate *aggregate, Arena *arena) {
    Instance *instances = ARENA_ARRAY(arena, Instance, builder->instances.count + 1);
    uint32_t count = 0;
    bool any_moves = false;
    instances[count++] = (Instance){.to_world = transform_identity(), .to_object = transform_identity()};
    for (size_t i = 0; i < builder->instances.count; i++) {
        const InstanceRecord *record = &builder->instances.items[i];
        Instance instance = {
            .to_world = motion_at(&record->to_world, aggregate->shutter_open),
            .object = record->object,
            .steps = motion_steps(&record->to_world, aggregate, arena),
        };
        if (fit_instance(&instance, builder->load->diag, record->place)) {
            instances[count++] = instance;
            any_moves |= instance.steps != NULL;
        }
    }
    aggregate->instances = instances;
    aggregate->instance_count = count;
    if (!any_moves) { // pbrt's shutter is open for a second by default, which must not smear programs that read `time`
        aggregate->shutter_close = aggregate->shutter_open;
    }
}

static void list_medium(Scene *scene, const Medium *medium) {
    for (; medium; medium = medium->similar) {
        scene->media[medium->id] = medium;
    }
}

static void take_stock(Scene *scene, Arena *arena) {
    const Aggregate *aggregate = &scene->aggregate;
    uint64_t *triangles = ARENA_ARRAY(arena, uint64_t, aggregate->object_count);
    size_t *emitters = ARENA_ARRAY(arena, size_t, aggregate->object_count);
    scene->has_media = scene->settings.view.medium || (scene->regions && regions_hold_media(scene->regions));
    list_medium(scene, scene->settings.view.medium);
    for (uint32_t i = 0; i < aggregate->object_count; i++) {
        for (uint32_t j = 0; j < aggregate->objects[i].geometry_count; j++) {
            const Geometry *geometry = &aggregate->objects[i].geometries[j];
            triangles[i] += geometry->mesh ? geometry->mesh->triangle_count : 0;
            emitters[i] += appearance_of(geometry)->emitter != NULL;
            bool is_ocean = geometry->kind == GEOMETRY_HEIGHT_FIELD;
            bool is_interface = may_be_passed(geometry) || appearance_of(geometry)->shadow_alpha;
            if (appearance_of(geometry)->material->dispersion != 0 && !scene->wavelengths) {
                scene->wavelengths = wavelengths_create(arena);
            }
            list_medium(scene, appearance_of(geometry)->inside);
            list_medium(scene, appearance_of(geometry)->outside);
            scene->has_interfaces |= is_interface;
            scene->ocean_is_interface |= is_ocean && is_interface;
            scene->has_solid_boundaries |= !is_ocean && appearance_is_boundary(appearance_of(geometry));
            scene->has_media |= appearance_of(geometry)->inside || appearance_of(geometry)->outside;
        }
    }
    for (uint32_t i = 0; i < aggregate->instance_count; i++) {
        uint32_t object = aggregate->instances[i].object;
        scene->triangle_count += triangles[object];
        scene->shape_count += aggregate->objects[object].geometry_count;
        scene->light_count += emitters[object];
    }
}

static int32_t region_at_lamp(const void *scene, const Medium *stated, Vec3 position, const Geometry *on) {
    return scene_lamp_region(scene, stated, position, on);
}

static bool find_regions(Scene *scene, const Builder *builder, Arena *arena) {
    Load *load = builder->load;
    fillings_measure(load, &scene->aggregate, arena);
    if (!regions_create(&scene->aggregate, arena, load->diag, &scene->regions)) {
        return false;
    }
    scene->medium_count = load->medium_count + 1 + (scene->regions ? regions_capacity(scene->regions) : 0);
    scene->media = ARENA_ARRAY(arena, const Medium *, scene->medium_count);
    if (scene->regions) {
        regions_start(scene->regions, scene->media, load->medium_count + 1, arena);
    }
    for (size_t i = 0; i < builder->lights.count; i++) {
        list_medium(scene, light_medium(builder->lights.items[i]));
    }
    return true;
}

const Scene *builder_freeze(Builder *builder, float time, bool is_animation, Arena *arena) {
    if (!widths_check(builder->load->diag)) {
        return NULL;
    }
    Object *objects = ARENA_ARRAY(arena, Object, builder->object_count);
    if (!texture_load_images(builder->load) || !geometries_build(builder, time, arena, objects)) {
        return NULL;
    }
    Scene *scene = ARENA_NEW(arena, Scene);
    *scene = (Scene){.settings = builder->settings, .time = time, .light_count = builder->lights.count};
    View *view = &scene->settings.view;
    *view = is_animation ? view_for_animation(*view) : *view;
    scene->aggregate = (Aggregate){
        .objects = objects,
        .object_count = builder->object_count,
        .shutter_open = time + view->shutter_open,
        .shutter_close = time + view->shutter_close,
        .is_solid = is_solid,
    };
    place_instances(builder, &scene->aggregate, arena);
    if (!aggregate_build(&scene->aggregate, arena, builder->load->diag) || !find_regions(scene, builder, arena)) {
        return NULL;
    }
    scene->group_count = geometries_group(objects, builder->object_count, arena);
    take_stock(scene, arena);
    scene->has_media &= scene->settings.simplified.occlusion.rays == 0;
    scene->camera_media = scene_camera_media(scene);
    // Only photons start at a lamp, so only they need its region.
    RegionFinder finder = {scene->settings.photons && (scene->has_media || scene->regions) ? region_at_lamp : NULL,
                           scene};
    scene->lights = lights_build(builder->lights.items, builder->lights.count, &scene->aggregate, finder, arena);
    scene->camera = camera_create(view, time, arena);
    return scene_check_precision(scene, builder->load->diag) ? scene : NULL;
}
