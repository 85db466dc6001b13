#include "gbuffer/sight.h"

#include "math/random.h"
#include "scene/media.h"

bool sight_find(const Scene *scene, Ray ray, uint32_t seed, Hit *hit, Surface *surface) {
    enum { MOST_INTERFACES = 64 };
    Rng rng = rng_seeded(seed, 0);
    int32_t region = scene_camera_region(scene, &ray);
    for (int i = 0; i < MOST_INTERFACES && aggregate_intersect(&scene->aggregate, &ray, hit); i++) {
        aggregate_surface_on_ray(&scene->aggregate, hit, &ray, surface);
        surface->footprint = 0;
        if (!surface_is_passed(scene, surface, region, rng_float(&rng), true) && !surface_is_unseen(surface)) {
            return true;
        }
        region = scene_region_beyond(scene, surface, ray.direction, region, true);
        ray = surface_ray(surface, ray.direction);
    }
    return false;
}

// Where the same point of the same shape is in the other frame. The sky keeps its direction.
static Vec3 point_in_next(const Scene *scene, const Scene *next, const Ray *ray, uint32_t seed) {
    const float far_away = 1e7f;
    Hit hit;
    Surface now, then;
    if (!sight_find(scene, *ray, seed, &hit, &now)) {
        return ray->origin + ray->direction * (far_away * (1 + vec3_length(ray->origin)));
    }
    const Aggregate *from = &scene->aggregate, *to = &next->aggregate;
    if (from->instance_count != to->instance_count ||
        from->instances[hit.instance].object != to->instances[hit.instance].object) {
        return now.position;
    }
    if (!now.geometry->mesh) {
        return transform_point(&to->instances[hit.instance].to_world,
                               transform_point(&from->instances[hit.instance].to_object, now.position));
    }
    Vec3 position = now.position;
    aggregate_surface(from, &hit, ray->direction, from->shutter_open, &now);
    aggregate_surface(to, &hit, ray->direction, to->shutter_open, &then);
    return position + (then.position - now.position);
}

void motion_trace(const Scene *scene, const Scene *next, ExrPart *part, Arena *arena) {
    Image motion = image_create(arena, part->width, part->height, 2);
#pragma omp parallel for schedule(dynamic)
    for (int y = 0; y < (next ? part->height : 0); y++) {
        geometry_prepare_thread();
        for (int x = 0; x < part->width; x++) {
            Vec2 raster = {(float)(part->x0 + x) + 0.5f, (float)(part->y0 + y) + 0.5f}, later;
            Ray ray = camera_ray(scene->camera, raster, (Vec2){0}, 0).ray;
            if (camera_project(next->camera, point_in_next(scene, next, &ray, hash_pair(x, y)), &later)) {
                memcpy(image_pixel(&motion, x, y), (const float[]){later.x - raster.x, later.y - raster.y},
                       2 * sizeof(float));
            }
        }
    }
    exr_add_image(part, arena, "motion", "XY", EXR_FLOAT, &motion);
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

bool sight_is_in(const ExrPart *part) {
    return exr_find_channel(part, "motion.X", false) || exr_find_channel(part, "CryptoObject00.R", false);
}

void sight_copy(const ExrPart *from, ExrPart *to, Arena *arena) {
    for (size_t i = 0; from->width == to->width && from->height == to->height && i < from->channels.count; i++) {
        if (starts_with(from->channels.items[i].name, "Crypto") ||
            starts_with(from->channels.items[i].name, "motion.")) {
            ARRAY_PUSH(arena, &to->channels, from->channels.items[i]);
        }
    }
    for (size_t i = 0; i < from->attributes.count; i++) {
        if (starts_with(from->attributes.items[i].name, "cryptomatte/")) {
            ARRAY_PUSH(arena, &to->attributes, from->attributes.items[i]);
        }
    }
}
