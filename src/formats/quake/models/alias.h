// formats/quake/models/alias.h: an MDL or MD3 model, which the games call an alias model, or a sprite; and its shape at
// any moment.
//
// A pose is one set of vertices. A frame is one pose, or in an MDL a group of poses that plays by itself.
// A model points into its file's bytes, and all of it lives in the load's arena. Posing is safe from any thread.
#pragma once

#include "formats/quake/materials/description.h"

typedef struct AliasFrame {
    const char *name;
    int first_pose, pose_count;
    const float *ends; // of a group: the time at which each pose gives way
} AliasFrame;

typedef struct AliasSurface {
    const char *name;
    Mesh *mesh;              // its positions and normals are not set
    const uint32_t *sources; // for an MDL: the file's vertex behind each of the mesh's
    const uint8_t **poses;   // the packed vertices of each pose
    Names shaders;           // for an MD3: what it wears in each skin, if there is no .skin file
} AliasSurface;

typedef struct AliasSkin {
    const Texels *frames;
    const float *ends;
    int frame_count;
} AliasSkin;

enum { ALIAS_ROCKET = 1, ALIAS_SPINS = 8 };

typedef struct AliasModel {
    GameFile file;
    bool is_md3;
    bool is_sprite; // one square, whose frames are its skins
    Facing facing;
    uint32_t flags; // an MDL's, of which two are above
    AliasFrame *frames;
    int frame_count;
    AliasSurface *surfaces;
    int surface_count;

    Vec3 scale, offset; // of an MDL's vertices
    AliasSkin *skins;   // an MDL's
    int skin_count;

    const char **tag_names; // an MD3's
    Transform *tags;        // for each frame, `tag_count` of them
    int tag_count;
} AliasModel;

bool alias_recognise(Bytes start);

// On failure, these report the field at fault and return NULL.
MUST_USE const AliasModel *alias_read(const GameFile *file, Load *load);
MUST_USE const AliasModel *mdl_read(const GameFile *file, Load *load);
MUST_USE const AliasModel *md3_read(const GameFile *file, Load *load);
MUST_USE const AliasModel *sprite_read(const GameFile *file, Load *load);

// A run of frames. Zeroed, it is the first frame, standing still.
typedef struct Animation {
    int first, count;
    int loop_count; // the last so many repeat; with 0 it stops at the end
    float start;    // frames into the run at time 0
    float rate;     // frames a second
    bool backward;
} Animation;

// A frame's number, which may lie between two; a frame's name; or the name that a run of frames share before their
// numbers. NULL is the first frame. On failure, reports at `place` and returns false.
MUST_USE bool alias_animation(const AliasModel *model, const char *pose, Load *load, Place place, Animation *animation);

// The same without a word.
bool alias_find_animation(const AliasModel *model, const char *pose, Animation *animation);

// The names that `alias_animation` takes for runs, and for frames that are in none.
Names alias_animation_names(const AliasModel *model, Arena *arena);

// Two poses, and the fraction of the second.
typedef struct PoseBlend {
    int from, to;
    float fraction;
} PoseBlend;

PoseBlend alias_blend_at(const AliasModel *model, const Animation *animation, float time);

// Between two frames, either of which may be a group. One that the model lacks is the first, as in the game.
PoseBlend alias_blend_between(const AliasModel *model, int from, int to, float fraction, float time);

// Whether `alias_blend_at` depends on time.
bool alias_moves(const AliasModel *model, const Animation *animation);

// Sets the positions and normals of `mesh`, a clone of the surface's.
void alias_pose(const AliasModel *model, const AliasSurface *surface, PoseBlend blend, Mesh *mesh);

// The identity if the model has no such tag.
Transform alias_tag(const AliasModel *model, const char *name, PoseBlend blend);
