// scene/records.h: what a builder has been told. Private to this folder.
#pragma once

#include "base/map.h"
#include "scene/builder.h"

typedef struct ShapeRecord {
    GeometryKind kind;
    uint32_t object;
    ShapeSetup setup;
    Mesh *mesh;
    Curves *curves;
    MeshPose pose;
    const void *pose_data;
    float radius;
    const Mover *places; // of a shared mesh, until it is settled
    size_t place_count;
    const Transform *to_model; // if its mesh is shared: from that to the space that the shape was given in
    const float *curvatures;   // once they are known for good
    bool is_placed;            // the mesh has been deformed and moved into its object's space, for good
} ShapeRecord;

typedef struct InstanceRecord {
    uint32_t object;
    uint32_t parent; // the object that it lies in, whose instances carry it along; 0 for the world
    Motion to_world;
    const Mover *inner; // comes before that; or NULL
    const UserValue *values;
    const char *name;
    Place place;
    Facing facing;
} InstanceRecord;

typedef struct LightRecord {
    const char *type;
    Params params;
    Mover place;
    ShapeSetup import;
} LightRecord;

struct Builder {
    Load *load;
    Settings settings;
    ARRAY(ShapeRecord) shapes;
    ARRAY(InstanceRecord) instances; // without the world itself
    ARRAY(Light *) lights;
    ARRAY(LightRecord) import_lights;
    ARRAY(LightShow) shows;
    ARRAY(LateWork) late_work;
    Mover camera; // if it has a function
    uint32_t object_count, open_object;
    bool is_settled, has_ocean, needs_right_handed_camera;
    Ocean ocean;
    Map shaders, emitters[2]; // by the number of the node that they were compiled from; the second have two sides
};

// A moving shape becomes an object of its own, with a moving instance.
void builder_add_record(Builder *builder, ShapeRecord shape);

// settle.c: what waits until all is read, and is done once. Shared meshes become copies or instances, meshes are
// refined, and the pictures that no shape shows are released.
MUST_USE bool builder_settle(Builder *builder);

// instances.c: lists those of one picture. The aggregate has its objects and its shutter.
void instances_place(const Builder *builder, Moment moment, const View *view, Aggregate *aggregate, Arena *arena);

// The node's shader, which is compiled once. On failure, reports and returns NULL.
const Shader *builder_shader(Builder *builder, Node node, Place place);

// deform.c. On failure, reports and returns false.
MUST_USE bool mesh_deform(Builder *builder, const ShapeSetup *setup, Mesh *mesh, float time, Arena *arena);

// Makes a geometry of each record, grouped by object.
MUST_USE bool geometries_build(Builder *builder, Moment moment, Arena *arena, Object *objects);

// Sets each geometry's `group`, and returns their number.
uint32_t geometries_group(Object *objects, uint32_t object_count, Arena *arena);

// Sets the media of the materials that have a `filling`. The images must be loaded.
void fillings_measure(const Load *load, const Aggregate *aggregate, Arena *arena);

// Reports, and returns false, if single precision cannot hold what the camera sees.
MUST_USE bool scene_check_precision(const Scene *scene, Diag *diag);
