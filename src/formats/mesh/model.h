// formats/mesh/model.h: model files: glTF, OBJ, PLY and STL, and through Assimp FBX and more.
//
// Every function that returns false or NULL has reported why.
#pragma once

#include "formats/shape_request.h"
#include "shaderlang/texture.h"

extern const FileShapeType shape_model;

typedef struct ModelLook {
    const Material *material;
    const Emitter *emitter; // or NULL
    const char *name;       // in the file; NULL if it has none, and `material` is plain or shows the mesh's colours
    ModelNodes nodes;
    bool is_single_sided, needs_tangents;
} ModelLook;

// One mesh of a model, and everywhere that it appears.
typedef struct ModelPart {
    Mesh *mesh; // other parts may have it too
    ModelLook look;
    const char *name;    // or NULL
    ARRAY(Mover) places; // to the model's space
    MeshPose pose;       // or NULL. It takes the mesh to the model's space itself
    const void *pose_data;
    bool is_inside_out;
    bool is_sticks; // the file has lines or points
    bool has_twin;  // another lies in the very same place, and each is meant to show only its front
} ModelPart;

// It looks along its -z, with +y up.
typedef struct ModelCamera {
    const char *name;
    Mover place;
    bool is_orthographic;
    float half_height; // of what it sees, at a distance of 1 unless it is orthographic
    float aspect;      // 0 if it has none
} ModelCamera;

typedef struct ModelLight {
    const char *type;
    Params params;
    Mover place;
} ModelLight;

typedef ARRAY(const char *) ModelNames;

// Lives in the load's arena.
typedef struct Model {
    const char *format;
    Vec3 up, front; // by the format's custom
    ARRAY(ModelPart) parts;
    ARRAY(ModelCamera) cameras;
    ARRAY(ModelLight) lights;
    ModelNames animations, skins;
    float duration;          // of its animation, in seconds
    uint64_t triangle_count; // the file's own, as often as they appear
    Bounds bounds;           // the same, in a still, and from the meshes' `origin`, which they all share
} Model;

typedef struct ModelRequest {
    Load *load;
    const char *path; // admitted
    Place place;
    const char *pose; // or NULL
    int skin;
    const char *picture_folder; // where to look first; or NULL
} ModelRequest;

// ---- model_read.c

// `start` is the file's first bytes, and `first_word` what they hold after any comments.
bool model_recognise(const char *path, Bytes start, const char *first_word);

// A file is read once, however often it is asked for. A model with no surface gets its lines and points as sticks.
MUST_USE const Model *model_read(const ModelRequest *request);

Bounds model_bounds(const Model *model, Moment moment, Arena *arena);

// Reports "cannot read the model" with this reason.
bool model_error(const ModelRequest *request, const char *format, ...) PRINTF_LIKE(2);

// Adds a part that appears once, where it is.
void model_add_part(Model *model, Mesh *mesh, ModelLook look, const char *name, Arena *arena);

// ---- One for each format. They fill in the parts, and whatever else the format has.

MUST_USE bool gltf_read(const ModelRequest *request, Model *model);
MUST_USE bool obj_read(const ModelRequest *request, Model *model);
MUST_USE bool ply_read_model(const ModelRequest *request, Model *model);
MUST_USE bool stl_read(const ModelRequest *request, Model *model);
MUST_USE bool assimp_read(const ModelRequest *request, Model *model);

// ---- looks.c

// The parameters of an "openpbr" material.
typedef struct Recipe {
    Load *load;
    Params params;
} Recipe;

void recipe_set(Recipe *recipe, const char *name, Node node); // NO_NODE leaves it out

// Sets the look's material, which takes the look's name, and `needs_tangents`.
MUST_USE Material *recipe_make(Recipe *recipe, ModelLook *look);

// Light grey clay; or the vertices' colours, or a picture, which may be NULL.
MUST_USE bool model_plain_look(Load *load, bool has_colors, PictureFile *picture, ModelLook *look);

// The node for `map` of the first two components of `uv`.
Node model_mapped_uv(Graph *graph, Node uv, const Transform *map);

// A picture that is missing is a warning, and leaves `*file` NULL. One outside the scope is an error.
MUST_USE bool model_find_picture(const ModelRequest *request, const char *name, PictureFile **file);

// The same for any file beside the model, but without the warning. `folder` is tried first, unless it is NULL.
MUST_USE bool model_find_file(const ModelRequest *request, const char *folder, const char *name, const char **path);

// ---- model_alone.c

// Describes a model by itself to the builder, with its own camera and lights or in a studio.
MUST_USE bool model_load_alone(const char *path, const InputOptions *options, Builder *builder, InputInfo *info);

// ---- model.c

// `setup` has the part's material.
void model_stage_part(const ModelPart *part, Builder *builder, ShapeSetup setup);
