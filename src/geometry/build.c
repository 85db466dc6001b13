// Hands the geometry to Embree.
#include "geometry/embree.h"

#include "base/map.h"

#include <omp.h>
#include <stdio.h>

// Past these, Embree reads points from our buffers and keeps no copy.
enum { COMPACT_ABOVE_TRIANGLES = 4000000, COMPACT_ABOVE_SPANS = 1 << 16 };

void geometry_prepare_thread(void) {
#ifdef __SSE2__
    enum { FLUSH_TO_ZERO = 0x8000, DENORMALS_ARE_ZERO = 0x40 };
    _mm_setcsr(_mm_getcsr() | FLUSH_TO_ZERO | DENORMALS_ARE_ZERO);
#endif
}

static void release_device(void *device) {
    rtcReleaseDevice(device);
}
static void release_scene(void *scene) {
    rtcReleaseScene(scene);
}

static void attach(RTCScene scene, RTCGeometry shape, uint32_t id) {
    rtcCommitGeometry(shape);
    rtcAttachGeometryByID(scene, shape, id);
    rtcReleaseGeometry(shape);
}

static RTCGeometry with_cutouts(RTCGeometry shape, const Geometry *geometry) {
    if (geometry->has_cutouts) {
        rtcSetGeometryIntersectFilterFunction(shape, embree_filter_cutouts);
        rtcSetGeometryOccludedFilterFunction(shape, embree_filter_cutouts);
    }
    return shape;
}

static RTCGeometry mesh_shape(RTCDevice device, const Geometry *geometry) {
    const Mesh *mesh = geometry->mesh;
    RTCGeometry shape = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(shape, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, mesh->positions, 0,
                               3 * sizeof(float), mesh->vertex_count);
    rtcSetSharedGeometryBuffer(shape, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, mesh->indices, 0,
                               3 * sizeof(uint32_t), mesh->triangle_count);
    return with_cutouts(shape, geometry);
}

static RTCGeometry curves_shape(RTCDevice device, const Geometry *geometry) {
    const Curves *curves = geometry->curves;
    RTCGeometry shape = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_FLAT_BEZIER_CURVE);
    rtcSetSharedGeometryBuffer(shape, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT4, curves->points, 0, sizeof(Vec4),
                               curves->point_count);
    rtcSetSharedGeometryBuffer(shape, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT, curves->starts, 0, sizeof(uint32_t),
                               curves->span_count);
    rtcSetGeometryTessellationRate(shape, (float)curves->steps);
    return with_cutouts(shape, geometry);
}

static RTCGeometry sphere_shape(RTCDevice device, Geometry *geometry) {
    RTCGeometry shape = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_USER);
    rtcSetGeometryUserPrimitiveCount(shape, 1);
    rtcSetGeometryUserData(shape, geometry);
    rtcSetGeometryBoundsFunction(shape, embree_bound_sphere, NULL);
    rtcSetGeometryIntersectFunction(shape, embree_intersect_sphere);
    rtcSetGeometryOccludedFunction(shape, embree_occlude_sphere);
    return shape;
}

static RTCGeometry instance_shape(RTCDevice device, const Instance *instance, RTCScene object) {
    RTCGeometry shape = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_INSTANCE);
    rtcSetGeometryInstancedScene(shape, object);
    unsigned step_count = instance->steps ? MOTION_STEPS : 1;
    rtcSetGeometryTimeStepCount(shape, step_count);
    for (unsigned i = 0; i < step_count; i++) {
        const Transform *step = instance->steps ? &instance->steps[i] : &instance->to_world;
        float columns[12];
        vec3_store(columns, step->x);
        vec3_store(columns + 3, step->y);
        vec3_store(columns + 6, step->z);
        vec3_store(columns + 9, step->origin);
        rtcSetGeometryTransform(shape, i, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR, columns);
    }
    return shape;
}

// The scene is not yet committed.
static RTCScene object_scene(RTCDevice device, const Object *object, bool takes_spheres, Arena *arena) {
    RTCScene scene = rtcNewScene(device);
    if (!scene) {
        memory_exhausted();
    }
    arena_defer(arena, release_scene, scene);
    size_t triangles = 0, spans = 0;
    for (uint32_t i = 0; i < object->geometry_count; i++) {
        Geometry *geometry = &object->geometries[i];
        if (geometry->is_invisible) {
            continue;
        }
        if (geometry->kind == GEOMETRY_SPHERE && takes_spheres) {
            attach(scene, sphere_shape(device, geometry), i);
        } else if (geometry->kind == GEOMETRY_MESH && geometry->mesh->triangle_count > 0) {
            attach(scene, mesh_shape(device, geometry), i);
            triangles += geometry->mesh->triangle_count;
        } else if (geometry->kind == GEOMETRY_CURVES) {
            attach(scene, curves_shape(device, geometry), i);
            spans += geometry->curves->span_count;
        }
    }

    // Without the robust flag, rays slip through the edges that triangles share. With it, Embree has one quality of
    // tree.
    bool is_compact = triangles > COMPACT_ABOVE_TRIANGLES || spans > COMPACT_ABOVE_SPANS;
    rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST | (is_compact ? RTC_SCENE_FLAG_COMPACT : 0));
    return scene;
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

// Our own threads do the building, so Embree makes none: it would abort if it could not, and they would outlast the
// call.
static void commit_scene(RTCScene scene) {
#pragma omp parallel
    rtcJoinCommitScene(scene);
}

// Objects that are one and the same mesh share a tree, however they look.
static RTCScene instanced_scene(RTCDevice device, const Object *object, Map *by_mesh, Arena *arena) {
    const Geometry *only = object->geometry_count == 1 && object->geometries->mesh ? object->geometries : NULL;
    const char *key =
        only ? arena_format(arena, "%p %d %d", (const void *)only->mesh, only->has_cutouts, only->is_invisible) : NULL;
    RTCScene scene = key ? map_get(by_mesh, key) : NULL;
    if (!scene) {
        scene = object_scene(device, object, true, arena);
        commit_scene(scene);
    }
    if (key) {
        map_put(by_mesh, arena, key, scene);
    }
    return scene;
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

bool aggregate_build(Aggregate *aggregate, Arena *arena, Diag *diag) {
    int threads = omp_get_max_threads();
    RTCDevice device = rtcNewDevice(arena_format(arena, "threads=%d,user_threads=%d", threads, threads));
    if (!device) {
        enum RTCError error = rtcGetDeviceError(NULL);
        if (error == RTC_ERROR_OUT_OF_MEMORY) {
            memory_exhausted();
        }
        return diag_error(diag, NO_PLACE, "Embree cannot start (error %d)", error);
    }
    arena_defer(arena, release_device, device);

    Map by_mesh = {0};
    RTCScene *scenes = ARENA_ARRAY(arena, RTCScene, aggregate->object_count);
    uint32_t world_geometries = aggregate->objects[0].geometry_count;
    Accelerator *accelerator = ARENA_NEW(arena, Accelerator);
    find_loose_spheres(&aggregate->objects[0], accelerator);
    scenes[0] = object_scene(device, &aggregate->objects[0], accelerator->loose_count == 0, arena);
    float reach = EMBREE_REACH;
    for (uint32_t i = 1; i < aggregate->instance_count; i++) {
        reach = minf(reach, instance_reach(&aggregate->instances[i]));
        uint32_t object = aggregate->instances[i].object;
        if (!scenes[object]) {
            scenes[object] = instanced_scene(device, &aggregate->objects[object], &by_mesh, arena);
        }
        attach(scenes[0], instance_shape(device, &aggregate->instances[i], scenes[object]), world_geometries + i - 1);
    }
    commit_scene(scenes[0]);

    enum RTCError error = rtcGetDeviceError(device);
    if (error == RTC_ERROR_OUT_OF_MEMORY) {
        memory_exhausted();
    }
    if (error != RTC_ERROR_NONE) {
        return diag_error(diag, NO_PLACE, "Embree cannot build the scene (error %d)", error);
    }
    accelerator->world = scenes[0];
    accelerator->world_geometries = world_geometries;
    accelerator->reach = reach;
    accelerator->short_list = short_list_create(aggregate, accelerator->loose_count > 0, arena);
    aggregate->accelerator = accelerator;
    aggregate->bounds = scene_bounds(scenes[0]);
    for (int i = 0; i < accelerator->loose_count; i++) {
        aggregate->bounds = bounds_union(aggregate->bounds, geometry_sphere_bounds(accelerator->loose_spheres[i]));
    }
    aggregate->has_clear = any_is_clear(aggregate);
    aggregate->field_geometry = find_field(&aggregate->objects[0]);
    return true;
}
