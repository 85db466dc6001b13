// Names each geometry's material for the styles, and tells models, walls and water apart where no loader has.
#include "gbuffer/probe.h"

#include "base/map.h"
#include "materials/material.h"

static const float WATER_ETA = 1.333f, WATER_ETA_RANGE = 0.02f;
static const float WALL_LEAST_WIDTH = 0.5f;     // as a fraction of its distance from the camera
static const float WALL_MOST_THICKNESS = 0.12f; // as a fraction of its width

static Bounds geometry_bounds(const Geometry *geometry) {
    if (geometry->kind == GEOMETRY_MESH) {
        return mesh_bounds(geometry->mesh);
    }
    if (geometry->kind == GEOMETRY_CURVES) {
        return curves_bounds(geometry->curves);
    }
    if (geometry->kind == GEOMETRY_SPHERE) {
        return transform_bounds(&geometry->to_object,
                                (Bounds){vec3_splat(-geometry->radius), vec3_splat(geometry->radius)});
    }
    return bounds_empty();
}

// A wall or floor looks large and is flat, or else it surrounds the camera.
static bool looks_like_wall(Bounds bounds, Vec3 eye) {
    if (mask_all(eye > bounds.low) && mask_all(eye < bounds.high)) {
        return true;
    }
    Vec3 size = bounds.high - bounds.low;
    float width = vec3_sum(size) - vec3_largest(size) - vec3_smallest(size);
    float distance = vec3_length(vec3_max(bounds.low, vec3_min(eye, bounds.high)) - eye);
    return width > WALL_LEAST_WIDTH * distance && vec3_smallest(size) < WALL_MOST_THICKNESS * width;
}

static const char *geometry_group(const Geometry *geometry, bool is_in_world, Bounds bounds, Vec3 eye) {
    const Material *material = appearance_of(geometry)->material;
    if (material->group) {
        return material->group;
    }
    bool is_watery = material->lobes & LOBE_TRANSMIT && fabsf(material->eta - WATER_ETA) < WATER_ETA_RANGE;
    if (geometry->kind == GEOMETRY_HEIGHT_FIELD || is_watery) {
        return "water";
    }
    return is_in_world && looks_like_wall(bounds, eye) ? "wall" : "model";
}

static void note_bitmap(void *has_bitmaps, struct TexturePicture *picture) {
    (void)picture;
    *(bool *)has_bitmaps = true;
}

// A pose may carry the model's scale. Rounding to a power of two keeps it the same in every frame.
static float rest_scale_of(const Geometry *geometry, float radius) {
    float at_rest = geometry->rest ? bounds_radius(mesh_bounds(geometry->rest)) : 0;
    return at_rest > 0 && radius > 0 ? exp2f(roundf(log2f(radius / at_rest))) : vec3_length(geometry->to_object.x);
}

typedef struct Listing {
    Vec3 eye; // at the start, so that no wall becomes a model during a shot
    ARRAY(GuideMaterial) materials;
    Map first_users;
    Arena *arena, *scratch;
} Listing;

static GuideGeometry describe(Listing *listing, const Geometry *geometry, const Instance *instance) {
    const Appearance *look = appearance_of(geometry);
    Bounds bounds = geometry_bounds(geometry);
    const char *group = geometry_group(geometry, instance->object == 0, bounds, listing->eye);
    GuideGeometry entry = {.is_wall = strcmp(group, "wall") == 0,
                           .is_model = strcmp(group, "model") == 0 && !look->material->is_interface,
                           .radius = bounds_radius(bounds),
                           .rest_scale = rest_scale_of(geometry, bounds_radius(bounds))};
    material_each_picture(look->material, note_bitmap, &entry.has_bitmaps);
    const char *shape = look->name ? look->name : "", *outer = instance->name ? instance->name : "";
    const char *key = arena_format(listing->scratch, "%p %s %s\n%s", (const void *)look->material, group, shape, outer);
    const uint32_t *known = map_get(&listing->first_users, key);
    entry.material = known ? *known : listing->materials.count;
    if (!known) {
        Arena *arena = listing->arena;
        map_put(&listing->first_users, listing->scratch, key,
                arena_copy(listing->scratch, &entry.material, sizeof *known));
        ARRAY_PUSH(arena, &listing->materials,
                   (GuideMaterial){arena_format(arena, "%s", look->material->name ? look->material->name : ""),
                                   arena_format(arena, "%s", group), arena_format(arena, "%s", shape),
                                   arena_format(arena, "%s", outer)});
    }
    return entry;
}

// Instances of one object that have one name share their entries.
const GuideGeometry *const *guide_list_geometries(const Scene *scene, Guides *guides, Arena *arena, Arena *scratch) {
    const Aggregate *aggregate = &scene->aggregate;
    Listing listing = {motion_at(&scene->settings.view.camera_to_world, 0).origin, .arena = arena, scratch};
    ARRAY_PUSH(arena, &listing.materials, (GuideMaterial){"background", "background", "", ""});
    const GuideGeometry **by_instance = ARENA_ARRAY(scratch, const GuideGeometry *, aggregate->instance_count);
    Map kinds = {0};
    for (uint32_t i = 0; i < aggregate->instance_count; i++) {
        const Instance *instance = &aggregate->instances[i];
        const Object *object = &aggregate->objects[instance->object];
        const char *key = arena_format(scratch, "%u %s", instance->object, instance->name ? instance->name : "");
        GuideGeometry *entries = map_get(&kinds, key);
        if (!entries) {
            entries = ARENA_ARRAY(scratch, GuideGeometry, object->geometry_count);
            map_put(&kinds, scratch, key, entries);
            for (uint32_t k = 0; k < object->geometry_count; k++) {
                entries[k] = describe(&listing, &object->geometries[k], instance);
            }
        }
        by_instance[i] = entries;
    }
    guides->materials = listing.materials.items;
    guides->material_count = listing.materials.count;
    return by_instance;
}

Guides gbuffer_list_materials(const Scene *scene, Arena *arena) {
    Guides guides = {0};
    guide_list_geometries(scene, &guides, arena, arena);
    return guides;
}
