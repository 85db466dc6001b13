// Names each part's material for the styles, and tells models, walls and water apart where no loader has.
#include "integrators/guide_probe.h"

#include "base/map.h"
#include "materials/material.h"

static const float WATER_ETA = 1.333f, WATER_ETA_RANGE = 0.02f;
static const float WALL_LEAST_WIDTH = 0.5f;     // as a share of its distance from the camera
static const float WALL_MOST_THICKNESS = 0.12f; // as a share of its width

static Bounds part_bounds(const Part *part) {
    if (part->kind == PART_MESH) {
        return mesh_bounds(part->mesh);
    }
    if (part->kind == PART_SPHERE) {
        return transform_bounds(&part->to_object, (Bounds){vec3_splat(-part->radius), vec3_splat(part->radius)});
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

static const char *part_group(const Part *part, bool is_in_world, Bounds bounds, Vec3 eye) {
    const Material *material = part->material;
    if (material->group) {
        return material->group;
    }
    bool is_watery = material->lobes & LOBE_TRANSMIT && fabsf(material->eta - WATER_ETA) < WATER_ETA_RANGE;
    if (part->kind == PART_HEIGHT_FIELD || is_watery) {
        return "water";
    }
    return is_in_world && looks_like_wall(bounds, eye) ? "wall" : "model";
}

static size_t count_part_ids(const Geometry *geometry) {
    size_t count = 0;
    for (uint32_t i = 0; i < geometry->object_count; i++) {
        for (uint32_t k = 0; k < geometry->objects[i].part_count; k++) {
            count = MAX(count, (size_t)geometry->objects[i].parts[k].id + 1);
        }
    }
    return count;
}

const GuidePart *guide_list_parts(const Scene *scene, Guides *guides, Arena *arena, Arena *scratch) {
    const Geometry *geometry = &scene->geometry;

    GuidePart *parts = ARENA_ARRAY(scratch, GuidePart, count_part_ids(geometry));
    ARRAY(GuideMaterial) materials = {0};
    ARRAY_PUSH(arena, &materials, (GuideMaterial){"background", "background"});
    Map first_users = {0};
    for (uint32_t i = 0; i < geometry->object_count; i++) {
        for (uint32_t k = 0; k < geometry->objects[i].part_count; k++) {
            const Part *part = &geometry->objects[i].parts[k];
            Bounds bounds = part_bounds(part);
            const char *group = part_group(part, i == 0, bounds, guides->origin);
            GuidePart *entry = &parts[part->id];
            entry->is_wall = strcmp(group, "wall") == 0;
            entry->is_model = strcmp(group, "model") == 0 && !part->material->is_interface;
            entry->radius = bounds_radius(bounds);

            const char *key = arena_format(scratch, "%p %s", (const void *)part->material, group);
            const GuidePart *first_user = map_get(&first_users, key);
            entry->material = first_user ? first_user->material : materials.count;
            if (!first_user) {
                map_put(&first_users, scratch, key, entry);
                const char *name = part->material->name ? part->material->name : "";
                ARRAY_PUSH(arena, &materials,
                           (GuideMaterial){arena_format(arena, "%s", name), arena_format(arena, "%s", group)});
            }
        }
    }
    guides->materials = materials.items;
    guides->material_count = materials.count;
    return parts;
}
