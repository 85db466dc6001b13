// For exaggerated shading: each pixel's normal as its mesh has it at coarser and coarser scales.
#include "gbuffer/cloud.h"
#include "gbuffer/probe.h"

#include "base/map.h"

enum { FEWEST_PIXELS = 64 }; // a mesh that shows less has no relief to see

typedef struct Smoothed {
    const Mesh *mesh;
    size_t pixels;
    Cloud cloud;
    Arena *arena;
} Smoothed;

static bool smooth(void *data) {
    Smoothed *smoothed = data;
    smoothed->cloud = cloud_create(smoothed->mesh, smoothed->arena);
    return true;
}

// By the geometries' ids.
static Smoothed *const *smooth_meshes(const GuideTracer *tracer, size_t area, Arena *arena) {
    size_t id_count = 0;
    for (size_t i = 0; i < area; i++) {
        id_count =
            tracer->sightings[i].geometry ? MAX(id_count, (size_t)tracer->sightings[i].geometry->id + 1) : id_count;
    }
    Smoothed **by_id = ARENA_ARRAY(arena, Smoothed *, id_count);
    Map meshes = {0};
    for (size_t i = 0; i < area; i++) {
        const Geometry *geometry = tracer->sightings[i].geometry;
        if (geometry && geometry->mesh && !by_id[geometry->id]) {
            const char *key = arena_format(arena, "%p", (const void *)geometry->mesh);
            by_id[geometry->id] = map_get(&meshes, key) ? map_get(&meshes, key)
                                                        : arena_copy(arena, &(Smoothed){geometry->mesh, .arena = arena},
                                                                     sizeof(Smoothed));
            map_put(&meshes, arena, key, by_id[geometry->id]);
        }
        if (geometry && by_id[geometry->id]) {
            by_id[geometry->id]->pixels++;
        }
    }
    bool ok = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : ok)
    for (size_t i = 0; i < meshes.entries.count; i++) {
        Smoothed *smoothed = meshes.entries.items[i].value;
        Diag silent = diag_silent();
        ok = ok && (smoothed->pixels < FEWEST_PIXELS || halt_is_due(tracer->window.halt) ||
                    memory_guard(&silent, "", smooth, smoothed));
    }
    if (!ok) {
        memory_exhausted();
    }
    return by_id;
}

static Vec3 transposed(const Transform *transform, Vec3 vector) {
    return vec3(vec3_dot(transform->x, vector), vec3_dot(transform->y, vector), vec3_dot(transform->z, vector));
}

// The side that is seen may be the mesh's back.
static Relief relief_at(const GuideTracer *tracer, const Cloud *cloud, const Instance *instance,
                        const GuidePoint *point, Nearby *nearby) {
    Vec3 position = transform_point(&instance->to_object, point->position + tracer->origin);
    Vec3 normal = vec3_normalize_or(transposed(&instance->to_world, point->normal), point->normal);
    Vec3 smoother = cloud_normal(cloud->levels, position, normal, nearby);
    float side = mask_all(smoother == normal) ? -1 : 1;
    Frame frame = relief_frame(point->normal);
    Relief relief;
    normal *= side;
    for (int i = 0; i < RELIEF_SCALES; i++) {
        normal = i == 0 && side > 0 ? smoother : cloud_normal(&cloud->levels[i], position, normal, &nearby[i]);
        Vec3 in_world = side * vec3_normalize_or(transposed(&instance->to_object, normal), normal);
        relief.turns[i] = (Vec2){vec3_dot(in_world, frame.x), vec3_dot(in_world, frame.y)};
    }
    return relief;
}

void guide_trace_relief(const GuideTracer *tracer, Guides *guides, Arena *arena, Arena *scratch) {
    size_t area = (size_t)guides->width * guides->height;
    Smoothed *const *by_id = smooth_meshes(tracer, area, scratch);
    guides->relief = ARENA_ARRAY(arena, Relief, area);
#pragma omp parallel for schedule(dynamic)
    for (int y = 0; y < guides->height; y++) {
        Nearby nearby[RELIEF_SCALES] = {0};
        for (size_t i = (size_t)y * guides->width; i < (y + 1UL) * guides->width && !halt_is_due(tracer->window.halt);
             i++) {
            Sighting seen = tracer->sightings[i];
            const Smoothed *smoothed = seen.geometry ? by_id[seen.geometry->id] : NULL;
            if (smoothed && smoothed->cloud.levels->count > 0) {
                guides->relief[i] = relief_at(tracer, &smoothed->cloud, &tracer->steady->instances[seen.instance],
                                              &guides->points[i], nearby);
            }
        }
    }
}
