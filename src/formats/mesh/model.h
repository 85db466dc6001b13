// formats/mesh/model.h: model files: PLY, and through Assimp glTF, OBJ, FBX, STL and more.
#pragma once

#include "formats/shape_request.h"

extern const FileShapeType shape_model;

// One mesh of a model, and everywhere that it appears.
typedef struct ModelPart {
    Mesh *mesh;
    const Material *material;
    const char *material_name; // in the file; NULL if it has none, and `material` is plain or shows vertex colours
    ARRAY(Transform) places;   // to the model's space
    bool has_twin;             // another lies in the very same place, and each is meant to show only its front
} ModelPart;

// Lives in the load's arena.
typedef struct Model {
    const char *format;
    Vec3 up, front; // by the format's custom
    ARRAY(ModelPart) parts;
    uint64_t triangle_count; // the file's own, as often as they appear
    Bounds bounds;           // the same
} Model;

// `start` is the file's first bytes, and `first_word` what they hold after any comments.
bool model_recognise(const char *path, Bytes start, const char *first_word);

// Each fills a zeroed model, or reports and returns false. A model with no surface gets its lines and points as sticks.
MUST_USE bool model_read(const char *path, Load *load, Place place, Model *model);
MUST_USE bool model_import(const char *path, Load *load, Place place, Model *model); // through Assimp

// Widens the model's bounds to hold the mesh's vertices at `place`.
void model_include_vertices(Model *model, const Mesh *mesh, const Transform *place);

// Light grey clay, or the vertices' colours.
MUST_USE const Material *model_plain_material(Load *load, bool has_colors);

// Describes a model by itself to the builder, in a studio.
MUST_USE bool model_load_alone(const char *path, const InputOptions *options, Builder *builder, InputInfo *info);
