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
    bool is_placed; // the mesh has been deformed and moved into its object's space, for good
} ShapeRecord;

typedef struct InstanceRecord {
    uint32_t object;
    Motion to_world;
    Place place;
    const Transform *mirrored; // for a part of an import: `to_world` if that is mirrored
} InstanceRecord;

struct Builder {
    Load *load;
    Settings settings;
    ARRAY(ShapeRecord) shapes;
    ARRAY(InstanceRecord) instances; // without the world itself
    ARRAY(Light *) lights;
    uint32_t object_count, open_object;
    bool has_ocean, needs_right_handed_camera;
    Ocean ocean;
    Map shaders, emitters[2]; // by the number of the node that they were compiled from; the second have two sides
};

// Makes a geometry of each record, grouped by object, as they are at `time`.
MUST_USE bool geometries_build(Builder *builder, float time, Arena *arena, Object *objects);

// Sets each geometry's `group`, and returns their number.
uint32_t geometries_group(Object *objects, uint32_t object_count, Arena *arena);

// Sets the media of the materials that have a `filling`. The images must be loaded.
void fillings_measure(const Load *load, const Aggregate *aggregate, Arena *arena);

// Reports, and returns false, if single precision cannot hold what the camera sees.
MUST_USE bool scene_check_precision(const Scene *scene, Diag *diag);
