// Makes Embree's search trees, or takes them from the cache.
#include "geometry/embree.h"

#include "base/map.h"
#include "base/text.h"

// Past these, Embree reads points from our buffers and keeps no copy.
enum { COMPACT_ABOVE_TRIANGLES = 4000000, COMPACT_ABOVE_SPANS = 1 << 16 };

// What one tree holds: an object, and for the world the instances too.
typedef struct Tree {
    RTCDevice device;
    const Aggregate *aggregate;
    const Object *object;
    bool takes_spheres;
    const struct Tree *const *instanced; // by object; NULL but for the world
    const char *key;                     // NULL if it is not cached
    RTCScene scene;
} Tree;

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

// A cached tree outlasts the scene, so it has its own copy.
static void set_buffer(const Tree *tree, RTCGeometry shape, enum RTCBufferType type, enum RTCFormat format,
                       const void *items, size_t size, size_t count) {
    if (!tree->key) {
        rtcSetSharedGeometryBuffer(shape, type, 0, format, items, 0, size, count);
        return;
    }
    void *copy = rtcSetNewGeometryBuffer(shape, type, 0, format, size, count);
    if (!copy) {
        memory_exhausted();
    }
    memcpy(copy, items, size * count);
}

static RTCGeometry mesh_shape(const Tree *tree, const Geometry *geometry) {
    const Mesh *mesh = geometry->mesh;
    RTCGeometry shape = rtcNewGeometry(tree->device, RTC_GEOMETRY_TYPE_TRIANGLE);
    set_buffer(tree, shape, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, mesh->positions, 3 * sizeof(float),
               mesh->vertex_count);
    set_buffer(tree, shape, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, mesh->indices, 3 * sizeof(uint32_t),
               mesh->triangle_count);
    return with_cutouts(shape, geometry);
}

static RTCGeometry curves_shape(const Tree *tree, const Geometry *geometry) {
    const Curves *curves = geometry->curves;
    RTCGeometry shape = rtcNewGeometry(tree->device, RTC_GEOMETRY_TYPE_FLAT_BEZIER_CURVE);
    set_buffer(tree, shape, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT4, curves->points, sizeof(Vec4),
               curves->point_count);
    set_buffer(tree, shape, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT, curves->starts, sizeof(uint32_t),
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
static RTCScene object_scene(const Tree *tree, Arena *arena) {
    const Object *object = tree->object;
    RTCScene scene = rtcNewScene(tree->device);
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
        if (geometry->kind == GEOMETRY_SPHERE && tree->takes_spheres) {
            attach(scene, sphere_shape(tree->device, geometry), i);
        } else if (geometry->kind == GEOMETRY_MESH && geometry->mesh->triangle_count > 0) {
            attach(scene, mesh_shape(tree, geometry), i);
            triangles += geometry->mesh->triangle_count;
        } else if (geometry->kind == GEOMETRY_CURVES) {
            attach(scene, curves_shape(tree, geometry), i);
            spans += geometry->curves->span_count;
        }
    }

    // Without the robust flag, rays slip through the edges that triangles share. With it, Embree has one quality of
    // tree.
    bool is_compact = triangles > COMPACT_ABOVE_TRIANGLES || spans > COMPACT_ABOVE_SPANS;
    rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST | (is_compact ? RTC_SCENE_FLAG_COMPACT : 0));
    return scene;
}

// Our own threads do the building, so Embree makes none: it would abort if it could not, and they would outlast the
// call.
static void commit_scene(RTCScene scene) {
#pragma omp parallel
    rtcJoinCommitScene(scene);
}

static void *make_scene(const void *data, Arena *arena) {
    const Tree *tree = data;
    const Aggregate *aggregate = tree->aggregate;
    RTCScene scene = object_scene(tree, arena);
    for (uint32_t i = 1; tree->instanced && i < aggregate->instance_count; i++) {
        const Instance *instance = &aggregate->instances[i];
        attach(scene, instance_shape(tree->device, instance, tree->instanced[instance->object]->scene),
               tree->object->geometry_count + i - 1);
    }
    commit_scene(scene);
    return scene;
}

static void add_to_key(Text *key, const void *bytes, size_t size) {
    text_add(key, digest_of(bytes, size).text);
}

// A sphere's callbacks point at its geometry, so a tree that has one cannot outlast that.
static const char *key_of(const Tree *tree, Arena *arena) {
    Text key = text_start(arena);
    for (uint32_t i = 0; i < tree->object->geometry_count; i++) {
        const Geometry *geometry = &tree->object->geometries[i];
        if (geometry->kind == GEOMETRY_SPHERE && tree->takes_spheres) {
            return NULL;
        }
        text_format(&key, " %d %d %d ", geometry->kind, geometry->has_cutouts, geometry->is_invisible);
        if (geometry->mesh) {
            add_to_key(&key, geometry->mesh->positions, 3 * sizeof(float) * geometry->mesh->vertex_count);
            add_to_key(&key, geometry->mesh->indices, 3 * sizeof(uint32_t) * geometry->mesh->triangle_count);
        } else if (geometry->curves) {
            add_to_key(&key, geometry->curves->points, sizeof(Vec4) * geometry->curves->point_count);
            add_to_key(&key, geometry->curves->starts, sizeof(uint32_t) * geometry->curves->span_count);
            add_to_key(&key, &geometry->curves->steps, sizeof geometry->curves->steps);
        }
    }
    for (uint32_t i = 1; tree->instanced && i < tree->aggregate->instance_count; i++) {
        const Instance *instance = &tree->aggregate->instances[i];
        if (!tree->instanced[instance->object]->key) {
            return NULL;
        }
        text_add(&key, tree->instanced[instance->object]->key);
        add_to_key(&key, instance->steps ? instance->steps : &instance->to_world,
                   (instance->steps ? MOTION_STEPS : 1) * sizeof(Transform));
    }
    return arena_format(arena, "tree %s", digest_of(key.chars, key.length).text);
}

static const Tree *grow(Tree wanted, Arena *arena) {
    Tree *tree = arena_copy(arena, &wanted, sizeof wanted);
    tree->key = tree->aggregate->cache ? key_of(tree, arena) : NULL;
    tree->scene = cache_fetch(tree->aggregate->cache, tree->key, arena, make_scene, tree);
    return tree;
}

// Objects that are one and the same mesh share a tree, however they look.
static const Tree *instanced_tree(Tree wanted, Map *by_mesh, Arena *arena) {
    const Object *object = wanted.object;
    const Geometry *only = object->geometry_count == 1 && object->geometries->mesh ? object->geometries : NULL;
    const char *key =
        only ? arena_format(arena, "%p %d %d", (const void *)only->mesh, only->has_cutouts, only->is_invisible) : NULL;
    const Tree *tree = key ? map_get(by_mesh, key) : NULL;
    tree = tree ? tree : grow(wanted, arena);
    if (key) {
        map_put(by_mesh, arena, key, (void *)tree);
    }
    return tree;
}

RTCScene embree_build_world(RTCDevice device, const Aggregate *aggregate, bool takes_spheres, Arena *arena) {
    Map by_mesh = {0};
    const Tree **trees = ARENA_ARRAY(arena, const Tree *, aggregate->object_count);
    for (uint32_t i = 1; i < aggregate->instance_count; i++) {
        uint32_t object = aggregate->instances[i].object;
        if (!trees[object]) {
            trees[object] =
                instanced_tree((Tree){device, aggregate, &aggregate->objects[object], true}, &by_mesh, arena);
        }
    }
    return grow((Tree){device, aggregate, aggregate->objects, takes_spheres, trees}, arena)->scene;
}
