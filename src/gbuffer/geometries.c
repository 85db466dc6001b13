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

static size_t count_geometry_ids(const Aggregate *aggregate) {
    size_t count = 0;
    for (uint32_t i = 0; i < aggregate->object_count; i++) {
        for (uint32_t k = 0; k < aggregate->objects[i].geometry_count; k++) {
            count = MAX(count, (size_t)aggregate->objects[i].geometries[k].id + 1);
        }
    }
    return count;
}

const GuideGeometry *guide_list_geometries(const Scene *scene, Guides *guides, Arena *arena, Arena *scratch) {
    const Aggregate *aggregate = &scene->aggregate;

    GuideGeometry *geometries = ARENA_ARRAY(scratch, GuideGeometry, count_geometry_ids(aggregate));
    ARRAY(GuideMaterial) materials = {0};
    ARRAY_PUSH(arena, &materials, (GuideMaterial){"background", "background"});
    Map first_users = {0};
    for (uint32_t i = 0; i < aggregate->object_count; i++) {
        for (uint32_t k = 0; k < aggregate->objects[i].geometry_count; k++) {
            const Geometry *geometry = &aggregate->objects[i].geometries[k];
            Bounds bounds = geometry_bounds(geometry);
            const char *group = geometry_group(geometry, i == 0, bounds, guides->origin);
            GuideGeometry *entry = &geometries[geometry->id];
            entry->is_wall = strcmp(group, "wall") == 0;
            entry->is_model = strcmp(group, "model") == 0 && !appearance_of(geometry)->material->is_interface;
            entry->radius = bounds_radius(bounds);

            const char *shape = appearance_of(geometry)->name ? appearance_of(geometry)->name : "";
            const char *key =
                arena_format(scratch, "%p %s %s", (const void *)appearance_of(geometry)->material, group, shape);
            const GuideGeometry *first_user = map_get(&first_users, key);
            entry->material = first_user ? first_user->material : materials.count;
            if (!first_user) {
                map_put(&first_users, scratch, key, entry);
                const char *name =
                    appearance_of(geometry)->material->name ? appearance_of(geometry)->material->name : "";
                ARRAY_PUSH(arena, &materials,
                           (GuideMaterial){arena_format(arena, "%s", name), arena_format(arena, "%s", group),
                                           arena_format(arena, "%s", shape)});
            }
        }
    }
    guides->materials = materials.items;
    guides->material_count = materials.count;
    return geometries;
}
