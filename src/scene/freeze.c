// Makes the scene of one frame from what a builder has been told.
#include "math/widths.h"
#include "scene/media.h"
#include "scene/records.h"

#include "shaderlang/texture.h"

static bool is_solid(const Surface *surface, float u) {
    return u < vec3_mean(shader_eval(appearance_of(surface->geometry)->alpha, surface));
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
            const Appearance *look = appearance_of(geometry);
            scene->has_catcher |= look->material->stands_for == STANDS_FOR_GROUND;
            scene->minds_ray_kinds |= (look->hidden | (look->emitter ? appearance_light_traits(look).hidden : 0)) &
                                      (HIDDEN_FROM_REFLECTIONS | HIDDEN_FROM_SHADOWS);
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

static bool gather_lights(const Builder *builder, Moment moment, Arena *arena, Lights *lights) {
    for (size_t i = 0; i < builder->lights.count; i++) {
        ARRAY_PUSH(arena, lights, builder->lights.items[i]);
    }
    for (size_t i = 0; i < builder->import_lights.count; i++) {
        const LightRecord *record = &builder->import_lights.items[i];
        Transform inner = mover_at(&record->place, moment), to_world = motion_at(&record->import.to_world, moment.time);
        to_world = transform_compose(&to_world, &inner);
        Params params = params_copy(&record->params, arena);
        Light *light = light_create(builder->load, record->type, &params, &to_world, record->import.outside);
        if (!light) {
            return false;
        }
        ARRAY_PUSH(arena, lights, light);
    }
    Load passing = *builder->load;
    passing.arena = arena;
    for (size_t i = 0; i < builder->shows.count; i++) {
        if (!builder->shows.items[i].add(builder->shows.items[i].data, moment, &passing, lights)) {
            return false;
        }
    }
    return true;
}

static void list_light_traits(Scene *scene, const Load *load, const Lights *lights, Arena *arena) {
    const char **names = ARENA_ARRAY(arena, const char *, load->light_groups.count + 1);
    names[0] = "default";
    for (size_t i = 0; i < load->light_groups.count; i++) {
        names[i + 1] = load->light_groups.items[i];
    }
    scene->light_groups = names;
    scene->light_group_count = (int)load->light_groups.count + 1;
    for (size_t i = 0; i < lights->count; i++) {
        scene->minds_ray_kinds |= light_traits(lights->items[i]).hidden != 0;
    }
}

bool builder_is_animated(const Builder *builder) {
    bool moves = builder->camera.at || builder->settings.view.camera_to_world.key_count > 0;
    for (size_t i = 0; i < builder->instances.count; i++) {
        const InstanceRecord *record = &builder->instances.items[i];
        moves |= record->to_world.key_count > 0 || (record->inner && record->inner->at);
    }
    for (size_t i = 0; i < builder->shapes.count; i++) {
        const ShapeRecord *shape = &builder->shapes.items[i];
        moves |= shape->pose || (shape->setup.deform && graph_is_animated(builder->load->graph, shape->setup.deform));
    }
    return moves;
}

static void move_camera(const Mover *camera, Moment moment, View *view, Arena *arena) {
    MotionKey *keys = ARENA_ARRAY(arena, MotionKey, MOTION_STEPS);
    for (int i = 0; i < MOTION_STEPS; i++) {
        keys[i].time = moment.time + lerp(view->shutter_open, view->shutter_close, (float)i / (MOTION_STEPS - 1));
        keys[i].transform = mover_at(camera, moment.is_frame ? (Moment){keys[i].time, true} : moment);
    }
    bool blurs = moment.is_frame && view->shutter_close > view->shutter_open;
    view->camera_to_world = (Motion){keys[0].transform, keys, blurs ? MOTION_STEPS : 0};
}

static bool find_regions(Scene *scene, const Builder *builder, const Lights *lights, Arena *arena) {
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
    for (size_t i = 0; i < lights->count; i++) {
        list_medium(scene, light_medium(lights->items[i]));
    }
    return true;
}

const Scene *builder_freeze(Builder *builder, float time, bool is_animation, Arena *arena) {
    if (!widths_check(builder->load->diag) || !builder_settle(builder)) {
        return NULL;
    }
    Object *objects = ARENA_ARRAY(arena, Object, builder->object_count);
    Moment moment = {time, is_animation};
    Lights lights = {0};
    // Deforming needs its pictures, and making the geometries compiles more programs.
    if (!texture_load_images(builder->load) || !geometries_build(builder, moment, arena, objects) ||
        !texture_load_images(builder->load) || !gather_lights(builder, moment, arena, &lights)) {
        return NULL;
    }
    Scene *scene = ARENA_NEW(arena, Scene);
    *scene = (Scene){.settings = builder->settings, .time = time, .light_count = lights.count};
    View *view = &scene->settings.view;
    *view = is_animation ? view_for_animation(*view) : *view;
    if (builder->camera.at) {
        move_camera(&builder->camera, moment, view, arena);
    }
    scene->aggregate = (Aggregate){
        .objects = objects,
        .object_count = builder->object_count,
        .shutter_open = time + view->shutter_open,
        .shutter_close = time + view->shutter_close,
        .is_solid = is_solid,
        .cache = builder->load->cache,
    };
    instances_place(builder, moment, view, &scene->aggregate, arena);
    if (!aggregate_build(&scene->aggregate, arena, builder->load->diag) ||
        !find_regions(scene, builder, &lights, arena)) {
        return NULL;
    }
    scene->group_count = geometries_group(objects, builder->object_count, arena);
    take_stock(scene, arena);
    list_light_traits(scene, builder->load, &lights, arena);
    scene->has_media &= scene->settings.simplified.occlusion.rays == 0;
    scene->camera_media = scene_camera_media(scene);
    // Only photons start at a lamp, so only they need its region.
    RegionFinder finder = {scene->settings.photons && (scene->has_media || scene->regions) ? region_at_lamp : NULL,
                           scene};
    scene->lights = lights_build(lights.items, lights.count, &scene->aggregate, finder, arena);
    scene->camera = camera_create(view, time, arena);
    return scene_check_precision(scene, builder->load->diag) ? scene : NULL;
}

Scene *scene_with_view(const Scene *scene, const View *view, Arena *arena) {
    Scene *other = arena_copy(arena, scene, sizeof *scene);
    other->settings.view = *view;
    other->camera_media = scene_camera_media(other);
    other->camera = camera_create(view, scene->time, arena);
    return other;
}
