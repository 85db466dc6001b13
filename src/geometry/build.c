// Hands the geometry to Embree.
#include "geometry/embree.h"

#include <omp.h>
#include <stdio.h>

void geometry_prepare_thread(void) {
#ifdef __SSE2__
    enum { FLUSH_TO_ZERO = 0x8000, DENORMALS_ARE_ZERO = 0x40 };
    _mm_setcsr(_mm_getcsr() | FLUSH_TO_ZERO | DENORMALS_ARE_ZERO);
#endif
}

static void release_device(void *device) {
    rtcReleaseDevice(device);
}
static Bounds scene_bounds(RTCScene scene) {
    struct RTCBounds bounds;
    rtcGetSceneBounds(scene, &bounds);
    return (Bounds){vec3(bounds.lower_x, bounds.lower_y, bounds.lower_z),
                    vec3(bounds.upper_x, bounds.upper_y, bounds.upper_z)};
}

static const Geometry *find_field(const Object *world) {
    for (uint32_t i = 0; i < world->geometry_count; i++) {
        if (world->geometries[i].kind == GEOMETRY_HEIGHT_FIELD) {
            return &world->geometries[i];
        }
    }
    return NULL;
}

// Lists all of the world's spheres, or none.
static void find_loose_spheres(const Object *world, Accelerator *accelerator) {
    for (const Geometry *geometry = world->geometries; geometry < world->geometries + world->geometry_count;
         geometry++) {
        if (geometry->kind != GEOMETRY_SPHERE || geometry->is_invisible) {
            continue;
        }
        if (geometry->has_cutouts || !vec3_is_zero(geometry->pole) || accelerator->loose_count == MOST_LOOSE_SPHERES) {
            accelerator->loose_count = 0;
            return;
        }
        accelerator->loose_spheres[accelerator->loose_count++] = geometry;
    }
}

float instance_reach(const Instance *instance) {
    const Transform *steps = instance->steps ? instance->steps : &instance->to_world;
    int last = instance->steps ? MOTION_STEPS - 1 : 0;
    float reach = EMBREE_REACH;
    for (int i = 0; i <= last; i++) {
        float gain = transform_blend_inverse_gain(&steps[i], &steps[MIN(i + 1, last)]);
        float offset = maxf(vec3_length(steps[i].origin), vec3_length(steps[MIN(i + 1, last)].origin));
        float own = 0.5f * EMBREE_REACH / gain - offset;
        reach = own > 0 ? minf(reach, own) : 0;
    }
    return reach;
}

static bool any_is_clear(const Aggregate *aggregate) {
    bool found = false;
    for (const Object *object = aggregate->objects; object < aggregate->objects + aggregate->object_count; object++) {
        for (uint32_t i = 0; i < object->geometry_count; i++) {
            found |= object->geometries[i].is_clear;
        }
    }
    return found;
}

static void *start_device(const void *settings, Arena *arena) {
    RTCDevice device = rtcNewDevice(settings);
    if (device) {
        arena_defer(arena, release_device, device);
    }
    return device;
}

bool aggregate_build(Aggregate *aggregate, Arena *arena, Diag *diag) {
    int threads = omp_get_max_threads();
    const char *settings = arena_format(arena, "threads=%d,user_threads=%d", threads, threads);
    RTCDevice device = cache_fetch(aggregate->cache, settings, arena, start_device, settings);
    if (!device) {
        enum RTCError error = rtcGetDeviceError(NULL);
        if (error == RTC_ERROR_OUT_OF_MEMORY) {
            memory_exhausted();
        }
        return diag_error(diag, NO_PLACE, "Embree cannot start (error %d)", error);
    }
    Accelerator *accelerator = ARENA_NEW(arena, Accelerator);
    find_loose_spheres(&aggregate->objects[0], accelerator);
    accelerator->world = embree_build_world(device, aggregate, accelerator->loose_count == 0, arena);
    accelerator->world_geometries = aggregate->objects[0].geometry_count;
    accelerator->reach = EMBREE_REACH;
    for (uint32_t i = 1; i < aggregate->instance_count; i++) {
        accelerator->reach = minf(accelerator->reach, instance_reach(&aggregate->instances[i]));
    }
    enum RTCError error = rtcGetDeviceError(device);
    if (error == RTC_ERROR_OUT_OF_MEMORY) {
        memory_exhausted();
    }
    if (error != RTC_ERROR_NONE) {
        return diag_error(diag, NO_PLACE, "Embree cannot build the scene (error %d)", error);
    }
    accelerator->short_list = short_list_create(aggregate, accelerator->loose_count > 0, arena);
    aggregate->accelerator = accelerator;
    aggregate->bounds = scene_bounds(accelerator->world);
    for (int i = 0; i < accelerator->loose_count; i++) {
        aggregate->bounds = bounds_union(aggregate->bounds, geometry_sphere_bounds(accelerator->loose_spheres[i]));
    }
    aggregate->has_clear = any_is_clear(aggregate);
    aggregate->field_geometry = find_field(&aggregate->objects[0]);
    return true;
}
