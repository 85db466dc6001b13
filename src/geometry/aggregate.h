// geometry/aggregate.h: all of a scene's surfaces, and the rays traced against them.
//
// A geometry is one shape with one appearance. An object is a list of geometries, and an instance puts an object in the
// world. Instance 0 is the world itself: its transform is the identity. Once built, safe from any thread.
#pragma once

#include "base/cache.h"
#include "geometry/curves.h"
#include "geometry/height_field.h"
#include "geometry/mesh.h"
#include "geometry/surface.h"
#include "math/transform64.h"

typedef enum GeometryKind { GEOMETRY_MESH, GEOMETRY_SPHERE, GEOMETRY_HEIGHT_FIELD, GEOMETRY_CURVES } GeometryKind;

typedef struct Geometry {
    GeometryKind kind;
    bool flipped;            // the outside is opposite to the shape's own normal
    bool needs_detail;       // see Surface
    bool has_cutouts;        // hits are put to the aggregate's `is_solid`; on a height field, by whoever traces
    bool is_invisible;       // its alpha is 0 everywhere: no ray hits it, but it may still shine
    bool is_clear;           // it only parts two media
    const UserValue *values; // or NULL
    const float *curvatures; // at each vertex of the mesh, in the object's space; NULL unless a program asks
    const Mesh *mesh;        // already in the object's space
    const Curves *curves;    // likewise
    const Mesh *rest;        // if the mesh changes with time: as it was given; else NULL
    const void *user;        // for the folders above: see lights/appearance.h
    const HeightField *field;
    uint32_t id; // counts through the scene's geometries
    // Those of one group can be shaded side by side: they differ only in their form and place, and not in which arrays
    // their meshes have.
    uint32_t group;
    // Between the space that the shape was given in and the object's. A sphere has radius `radius` about the origin.
    float radius;
    Transform to_object, to_shape;
    // Points of a sphere are measured from `pole_position`, which is its centre moved by `pole` times its radius.
    Vec3 pole, pole_position;
} Geometry;

// Triangles, or spans of curves; 1 for anything else.
static inline uint32_t geometry_primitive_count(const Geometry *geometry) {
    return geometry->mesh ? geometry->mesh->triangle_count : geometry->curves ? geometry->curves->span_count : 1;
}

typedef struct Object {
    Geometry *geometries;
    uint32_t geometry_count;
} Object;

typedef struct Instance {
    Transform to_world, to_object; // when the shutter opens
    uint32_t object;
    const UserValue *values; // or NULL
    const char *name;        // or NULL
    const Transform *steps;  // if it moves while the shutter is open: MOTION_STEPS transforms, evenly spaced
} Instance;

enum { MOTION_STEPS = 9, VAST_RADIUS = 256 };

// How far from the world's origin a ray may start and still be traced in the instance's own space. Rays that start
// beyond the reach of any instance meet nothing. Not positive if the instance is flat at some time of the exposure.
float instance_reach(const Instance *instance);

// Where rays met a surface.
typedef struct STORED_IN_ROWS Hit {
    Float distance; // INFINITY for a miss
    Float u, v; // on a triangle, the weights of corners 1 and 2; see `hit_set_sphere_direction`; on a field, x and z;
                // on a curve, along its span and, from -1 to 1, across
    Bits instance, geometry, primitive; // `geometry` counts within the instance's object
} Hit;

typedef struct Aggregate {
    const Object *objects; // object 0 belongs to instance 0; only it may hold a height field, and at most one
    const Instance *instances;
    uint32_t object_count, instance_count;
    float shutter_open, shutter_close;
    // Whether one hit on a geometry with cut-outs counts. `u` is uniform, and fixed for one ray and one surface.
    bool (*is_solid)(const struct Surface *one_lane, float u);
    Cache *cache; // for the search trees, and whatever else is slow to make of it; or NULL

    // Set by `aggregate_build`.
    Bounds bounds;                  // leaves out the height field, which has none
    const Geometry *field_geometry; // or NULL
    bool has_clear;                 // geometries
    struct Accelerator *accelerator;
} Aggregate;

// Builds the search trees, which share the meshes' buffers and live as long as `arena`.
MUST_USE bool aggregate_build(Aggregate *aggregate, Arena *arena, Diag *diag);

// Sets the processor to flush tiny numbers to zero. Call it on every thread that traces.
void geometry_prepare_thread(void);

// These pass over a ray whose length is not positive; see `ray_where`.
Mask aggregate_intersect(const Aggregate *aggregate, const Ray *ray, Hit *hit) PER_WIDTH(aggregate_intersect);
Mask aggregate_occluded(const Aggregate *aggregate, const Ray *ray) PER_WIDTH(aggregate_occluded);

// Quicker for rays that run side by side, as a camera's do.
Mask aggregate_intersect_coherent(const Aggregate *aggregate, const Ray *ray, Hit *hit)
    PER_WIDTH(aggregate_intersect_coherent);

// As if the height field were not there, or as if nothing else were.
Mask aggregate_intersect_solids(const Aggregate *aggregate, const Ray *ray, Hit *hit)
    PER_WIDTH(aggregate_intersect_solids);
Mask aggregate_occluded_by_solids(const Aggregate *aggregate, const Ray *ray) PER_WIDTH(aggregate_occluded_by_solids);
Mask aggregate_occluded_by_field(const Aggregate *aggregate, const Ray *ray) PER_WIDTH(aggregate_occluded_by_field);

// Whether there is a height field, and the point lies under it.
Mask aggregate_is_under_field(const Aggregate *aggregate, Float3 position) PER_WIDTH(aggregate_is_under_field);

static inline const Geometry *aggregate_geometry(const Aggregate *aggregate, uint32_t instance, uint32_t geometry) {
    return &aggregate->objects[aggregate->instances[instance].object].geometries[geometry];
}

// The hits of the lanes that are `active`, of which there is one at least, copied into the others.
static ALWAYS_INLINE Hit hit_filled(const Hit *hit, Mask active) {
    return (Hit){hit->distance,
                 hit->u,
                 hit->v,
                 filled(hit->instance, active),
                 filled(hit->geometry, active),
                 filled(hit->primitive, active)};
}

// These two are for hits whose every lane names a geometry.
static ALWAYS_INLINE void hit_geometries(const Aggregate *aggregate, const Hit *hit,
                                         const Geometry *geometries[LANES]) {
    const Geometry *world = aggregate->objects[0].geometries;
    if (vall(hit->instance == 0)) {
#pragma GCC unroll 16
        for (int i = 0; i < LANES; i++) {
            geometries[i] = world + LANE(hit->geometry, i);
        }
        return;
    }
    for (int i = 0; i < LANES; i++) {
        geometries[i] = aggregate_geometry(aggregate, LANE(hit->instance, i), LANE(hit->geometry, i));
    }
}

static ALWAYS_INLINE Int hit_group(const Aggregate *aggregate, const Hit *hit) {
    const Geometry *geometries[LANES];
    hit_geometries(aggregate, hit, geometries);
    return GATHER(Int, i, (int32_t)geometries[i]->group);
}

// The points that `hit` names, which need not come from a ray. Every lane names a geometry, and all are of one group.
// `direction` is the way that the ray went. The footprint is left 0. The second form sets the details whether or not
// the geometry needs them.
void aggregate_surface(const Aggregate *aggregate, const Hit *hit, Float3 direction, Float time, Surface *surface)
    PER_WIDTH(aggregate_surface);
void aggregate_surface_detail(const Aggregate *aggregate, const Hit *hit, Float3 direction, Float time,
                              Surface *surface) PER_WIDTH(aggregate_surface_detail);

// As `aggregate_surface`, for the hit of `ray`. On a vast triangle the ray tells the point better than the corners do.
void aggregate_surface_on_ray(const Aggregate *aggregate, const Hit *hit, const Ray *ray, Surface *surface)
    PER_WIDTH(aggregate_surface_on_ray);

// From a point on a triangle with smooth normals out to the curved surface that they stand for, if that bulges toward
// `side`; else zero.
Float3 aggregate_smooth_lift(const Aggregate *aggregate, const Surface *surface, Float3 side)
    PER_WIDTH(aggregate_smooth_lift);

Transform aggregate_instance_transform(const Aggregate *aggregate, uint32_t instance, float time);

#if LANES == 1
// A triangle's corners in world space.
void aggregate_triangle(const Aggregate *aggregate, const Hit *hit, float time, Vec3 corners[3]);
#endif

// A point on a sphere is named by a unit vector in the shape's own space. Less the sphere's `pole`, it is kept in a
// hit's `u`, `v` and `primitive`.
static inline void hit_set_sphere_direction(Hit *hit, Float3 pole, Float3 direction) {
    Float3 from_pole = sub3(direction, pole);
    hit->u = vx(from_pole);
    hit->v = vy(from_pole);
    hit->primitive = float_bits(vz(from_pole));
}

// Call it once the sphere has its radius and transforms. The pole is zero, unless the sphere is vast and passes near
// the origin, as the ground of a planet does; then it is the point there, near which the sphere is precise.
// `precise` is its `to_object` before that was rounded, or NULL.
void geometry_set_sphere_pole(Geometry *sphere, const Transform64 *precise);
