// scene/builder.h: collects what the file formats describe, and freezes it into a Scene for each frame.
//
// Use a builder from one thread. It and all that is handed to it live in the load's arena.
#pragma once

#include "lights/light.h"
#include "media/medium.h"
#include "scene/settings.h"
#include "shapes/ocean.h"

// How an instance turns its x axis to the camera: about its own z alone, or wholly, with z to the top of the picture.
typedef enum Facing { FACING_FIXED, FACING_UPRIGHT, FACING_CAMERA } Facing;

typedef struct Builder Builder;
typedef struct Scene Scene;

// All that is said about a shape besides its form.
typedef struct ShapeSetup {
    Motion to_world; // inside an object, to the object's space
    const Material *material;
    const Emitter *emitter; // or NULL; a material's own emission needs none
    const Medium *inside, *outside;
    Node alpha;        // the probability that a ray stops at it, or NO_NODE for always
    Node shadow_alpha; // the same for shadow rays alone
    Node
        deform; // an offset for each vertex of a mesh, in the mesh's space (a scalar goes along the normal), or NO_NODE
    float edge_length;       // that a mesh is refined to before `deform`; or 0
    const UserValue *values; // or NULL
    const char *name;        // or NULL
    unsigned hidden;         // HiddenFrom flags
    Facing facing;           // of an instance
    bool reversed;           // pbrt's ReverseOrientation
    bool is_import;          // from a right-handed format; see `builder_settle_handedness`
    Vec3 anchor; // has been taken from the mesh's positions, to keep them precise, and is part of `to_world`
    const Transform64
        *precise; // `to_world` before it was rounded, or NULL; a planet needs it, and a mesh with an `origin`
    Place place;
} ShapeSetup;

MUST_USE Builder *builder_create(Load *load);
Load *builder_load(Builder *builder);
Settings *builder_settings(Builder *builder);

// The builder takes the mesh and changes its positions and normals, so add each one once. It does not look at it before
// `builder_freeze`: it may be filled in later, on any thread.
void builder_add_mesh(Builder *builder, Mesh *mesh, const ShapeSetup *setup);

typedef struct Moment {
    float time;
    bool is_frame; // of an animation, and not a still
} Moment;

// A place within a model, which may change.
typedef struct Mover {
    Transform still; // used if there is no function
    Transform (*at)(const void *data, Moment moment);
    const void *data;
} Mover;

static inline Transform mover_at(const Mover *mover, Moment moment) {
    return mover->at ? mover->at(mover->data, moment) : mover->still;
}

// A mesh that may be added any number of times, and appears at each of these places within the setup's space. The
// builder chooses between copies and instances, and may change a mesh that is added only once. The places must last.
void builder_add_shared_mesh(Builder *builder, Mesh *mesh, const Mover *places, size_t count, const ShapeSetup *setup);

// Sets the positions, normals and tangents of `mesh`, a clone of the one that was added, for one picture.
typedef void (*MeshPose)(const void *data, Moment moment, Mesh *mesh);
void builder_add_posed_mesh(Builder *builder, Mesh *mesh, MeshPose pose, const void *data, const ShapeSetup *setup);

// It takes them as it does a mesh.
void builder_add_curves(Builder *builder, Curves *curves, const ShapeSetup *setup);

void builder_add_sphere(Builder *builder, float radius, const ShapeSetup *setup);
MUST_USE bool builder_add_ocean(Builder *builder, const Ocean *ocean, const ShapeSetup *setup);
void builder_add_light(Builder *builder, Light *light);
bool builder_has_infinite_light(const Builder *builder); // among those added so far

// A light at a place within an import, which is made for each picture. It takes the setup's transform and outer medium.
void builder_add_import_light(Builder *builder, const char *type, Params params, Mover place, const ShapeSetup *import);

// Lights that are made anew for each picture. `add` makes them with a load that lasts as long as that does.
typedef ARRAY(Light *) Lights;
typedef struct LightShow {
    bool (*add)(const void *data, Moment moment, Load *load, Lights *lights); // reports its own failure
    const void *data;
} LightShow;
void builder_add_light_show(Builder *builder, LightShow show);

// Work that must know the camera and the film. A scene's reader runs it once it has set those.
typedef struct LateWork {
    bool (*run)(void *data); // reports its own failure
    void *data;
} LateWork;
void builder_put_off(Builder *builder, LateWork work);
MUST_USE bool builder_catch_up(Builder *builder);

// Where the scene gives the shape whose geometry has this `id`.
Place builder_shape_place(const Builder *builder, uint32_t id);

// Takes the place of the camera's transform. Zeroed, it gives that back.
void builder_move_camera(Builder *builder, Mover to_world);

// Shapes added between these two form an object, which appears only where it is instanced. Objects do not nest.
uint32_t builder_begin_object(Builder *builder);
void builder_end_object(Builder *builder);
bool builder_is_in_object(const Builder *builder);
// Of the setup, only the transform, the facing, the values, the name and the place count.
void builder_add_instance(Builder *builder, uint32_t object, const ShapeSetup *setup);
// The same at a place within the setup's space, which must last. A transform of zeros hides it.
void builder_add_moving_instance(Builder *builder, uint32_t object, const Mover *place, const ShapeSetup *setup);

// For an import whose coordinates people type, and which therefore must stay as it is.
void builder_need_right_handed_camera(Builder *builder);

// Call it once, when the camera and the shapes are known. A left-handed camera, such as pbrt's, would show imports
// mirrored; so either it is mirrored, if that was asked for, or each import is, about its own x.
void builder_settle_handedness(Builder *builder);

// Whether the camera or a shape moves. Waves do not count.
bool builder_is_animated(const Builder *builder);

// Loads the images and makes the scene at `time` seconds in `arena`; on failure, reports and returns NULL. It may be
// called again for another frame, and then reads no file and keeps the meshes that do not move. For `is_animation`, see
// `view_for_animation`.
MUST_USE const Scene *builder_freeze(Builder *builder, float time, bool is_animation, Arena *arena);
