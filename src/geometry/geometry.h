// geometry/geometry.h: all of a scene's surfaces, and the rays traced against them.
//
// A part is one shape with one appearance. An object is a list of parts, and an instance puts an object in the
// world. Instance 0 is the world itself: its transform is the identity. Once built, safe from any thread.
#pragma once

#include "geometry/height_field.h"
#include "geometry/mesh.h"
#include "geometry/surface.h"

typedef enum PartKind { PART_MESH, PART_SPHERE, PART_HEIGHT_FIELD } PartKind;

typedef struct Part {
    PartKind kind;
    bool flipped;      // the outside is opposite to the shape's own normal
    bool needs_detail; // see Surface
    bool has_cutouts;  // hits are put to the geometry's `is_solid`
    bool is_invisible; // its alpha is 0 everywhere: no ray hits it, but it may still shine
    const Mesh *mesh;  // already in the object's space
    const struct Material *material;
    const struct Emitter *emitter; // or NULL
    const struct Medium *inside, *outside;
    const struct Shader *alpha; // or NULL
    const HeightField *field;
    uint32_t id; // counts through the scene's parts
    // Between the space that the shape was given in and the object's. A sphere has radius `radius` about the origin.
    float radius;
    Transform to_object, to_shape;
} Part;

typedef struct Object {
    Part *parts;
    uint32_t part_count;
} Object;

typedef struct Instance {
    Transform to_world, to_object; // when the shutter opens
    uint32_t object;
    const Transform *steps; // if it moves while the shutter is open: MOTION_STEPS transforms, evenly spaced
} Instance;

enum { MOTION_STEPS = 9 };

// How far from the world's origin a ray may start and still be traced in the instance's own space. Rays that start
// beyond the reach of any instance meet nothing. Not positive if the instance is flat at some time of the exposure.
float instance_reach(const Instance *instance);

// Where a ray met a surface.
typedef struct Hit {
    float distance;
    float u, v; // on a triangle, the weights of corners 1 and 2; see `geometry_sphere_direction`; on a field, x and z
    uint32_t instance, part, primitive; // `part` counts within the instance's object
} Hit;

typedef struct Geometry {
    const Object *objects; // object 0 belongs to instance 0; only it may hold a height field, and at most one
    const Instance *instances;
    uint32_t object_count, instance_count;
    float shutter_open, shutter_close;
    // Whether a hit on a part with cut-outs counts. `u` is uniform, and fixed for one ray and one surface.
    bool (*is_solid)(const Surface *surface, float u);

    // Set by `geometry_build`.
    Bounds bounds;          // leaves out the height field, which has none
    const Part *field_part; // or NULL
    struct Accelerator *accelerator;
} Geometry;

// Builds the search trees, which share the meshes' buffers and live as long as `arena`.
MUST_USE bool geometry_build(Geometry *geometry, Arena *arena, Diag *diag);

// Sets the processor to flush tiny numbers to zero. Call it on every thread that traces.
void geometry_prepare_thread(void);

bool geometry_intersect(const Geometry *geometry, const Ray *ray, Hit *hit);
bool geometry_occluded(const Geometry *geometry, const Ray *ray);

// The same, as if the height field were not there.
bool geometry_intersect_solids(const Geometry *geometry, const Ray *ray, Hit *hit);
bool geometry_occluded_by_solids(const Geometry *geometry, const Ray *ray);

// The height field alone. The first, for which there must be one, replaces those hits that it comes before.
void geometry_intersect_field(const Geometry *geometry, const Ray *const *rays, int count, Hit *hits);
bool geometry_occluded_by_field(const Geometry *geometry, const Ray *ray);

// Many rays at once, which is several times faster if they run side by side, and no slower if not. A miss has a
// distance of INFINITY. `coherent` promises rays such as a camera's.
void geometry_intersect_many(const Geometry *geometry, const Ray *const *rays, int count, bool coherent, Hit *hits);
void geometry_occluded_by_solids_many(const Geometry *geometry, const Ray *const *rays, int count, bool *occluded);

static inline const Part *geometry_part(const Geometry *geometry, uint32_t instance, uint32_t part) {
    return &geometry->objects[geometry->instances[instance].object].parts[part];
}

// The point that `hit` names, which need not come from a ray. `direction` is the way that the ray went.
// The footprint is left 0. The second form sets the details whether or not the part needs them.
void geometry_surface(const Geometry *geometry, const Hit *hit, Vec3 direction, float time, Surface *surface);
void geometry_surface_detail(const Geometry *geometry, const Hit *hit, Vec3 direction, float time, Surface *surface);

Transform geometry_instance_transform(const Geometry *geometry, uint32_t instance, float time);

// A triangle's corners in world space.
void geometry_triangle(const Geometry *geometry, const Hit *hit, float time, Vec3 corners[3]);

// A point on a sphere is named by a unit vector in the shape's own space, kept in a hit's `u`, `v` and `primitive`.
Vec3 geometry_sphere_direction(const Hit *hit);
void geometry_set_sphere_direction(Hit *hit, Vec3 direction);
