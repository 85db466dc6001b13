// formats/gltf/gltf.h: a glTF file while it becomes a Model. Private to this folder.
//
// Every function that returns false or NULL has reported why.
#pragma once

#include "formats/gltf/document.h"
#include "formats/mesh/model.h"

typedef struct Rig Rig;

typedef struct Gltf {
    const ModelRequest *request;
    Load *load;
    const GltfDocument *document;
    Arena *scratch;      // goes, with the document, once the model is read
    const void **values; // of each accessor, as floats, once it is read
    size_t room;         // bytes that may still be made of accessors
    PictureFile **images;
    Map looks;
    const Rig *rig;
} Gltf;

#define GLTF_ERROR(gltf, ...) model_error((gltf)->request, __VA_ARGS__)

// Whether `index` is one of the list's; if not, reports it.
#define GLTF_HAS(gltf, list, index)                                                                                    \
    ((size_t)(index) < (gltf)->document->list.count ||                                                                 \
     GLTF_ERROR(gltf, "it names %s[%d], which is not there", #list, index))

// ---- accessors.c

typedef struct Floats {
    const float *values;
    size_t count; // of items
    int width;
} Floats;

// The items must have from `least` to `most` numbers. They are in the scratch arena.
MUST_USE bool gltf_floats(Gltf *gltf, int accessor, int least, int most, Floats *floats);
MUST_USE uint32_t *gltf_indices(Gltf *gltf, int accessor, size_t *count);

// The accessor of that name, or -1.
int gltf_attribute(GltfAttributes attributes, const char *name);

// Takes these from what may still be made.
MUST_USE bool gltf_spend(Gltf *gltf, size_t bytes);

// ---- rig.c: where the nodes are at any moment. It lives in the load's arena, and is safe from any thread.

MUST_USE Rig *rig_create(Gltf *gltf);
bool rig_shows(const Rig *rig, int node); // it is in the scene, and visible
bool rig_moves(const Rig *rig, int node); // it or one above it is animated
bool rig_morphs(const Rig *rig, int node);
float rig_duration(const Rig *rig);
Transform rig_transform(const Rig *rig, int node, Moment moment);
float rig_weight(const Rig *rig, int node, size_t target, Moment moment);
Mover rig_mover(const Rig *rig, int node, const Transform *inner, Arena *arena);
Transform transform_from_parts(Vec3 translation, Vec4 rotation, Vec3 scale);

// ---- primitives.c

// A primitive's mesh, and which of the file's vertices each of its own is.
typedef struct Piece {
    Mesh *mesh; // NULL if there is nothing to draw
    const uint32_t *sources;
    size_t source_count;
    ModelLook look;
    bool is_sticks;
} Piece;

MUST_USE bool gltf_piece(Gltf *gltf, const GltfPrimitive *primitive, Piece *piece);

// The values of an accessor for the piece's vertices, `width` for each, in the load's arena.
MUST_USE float *gltf_vertex_values(Gltf *gltf, const Piece *piece, int accessor, int least, int width);

// ---- skins.c

// Gives the part a mesh of its own, in the model's space, or a pose.
MUST_USE bool gltf_pose_part(Gltf *gltf, const GltfPrimitive *primitive, const Piece *piece, int node, ModelPart *part);

// ---- materials.c

typedef struct LookRequest {
    int material;
    int uv_set; // that is the mesh's own uv
    bool has_colors, has_alphas;
    bool is_solid; // its glass is, though it has no volume
} LookRequest;

MUST_USE bool gltf_look(Gltf *gltf, LookRequest request, ModelLook *look);

// ---- textures.c

// One material's properties.
typedef struct MaterialDescription {
    Gltf *gltf;
    Graph *graph;
    const GltfMaterial *material;
    LookRequest request;
    bool failed;
} MaterialDescription;

bool description_has(const MaterialDescription *description, const char *path);
float description_number(const MaterialDescription *description, const char *path, size_t place, float fallback);

// The picture of the texture at `path`, or 1 if there is none.
Node description_picture(MaterialDescription *description, const char *path, TextureChannel channel, bool is_data);
bool description_has_picture(const MaterialDescription *description, const char *path);

// The set of uvs that the material's normal map has, or else its first picture. Tangents follow it.
int description_uv_set(const MaterialDescription *description);
