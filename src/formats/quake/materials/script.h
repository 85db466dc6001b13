// formats/quake/materials/script.h: Quake III's shader scripts, as far as a path tracer has a use for them.
#pragma once

#include "formats/quake/materials/description.h"
#include "formats/quake/vfs/words.h"

enum { MOST_STAGES = 8, MOST_STAGE_IMAGES = 8, MOST_MOVES = 4 };

// What a blend multiplies the stage by, or what lies under it. The screen's alpha counts as 1.
typedef enum Factor {
    BY_ONE,
    BY_ZERO,
    BY_COLOR,
    BY_INVERSE_COLOR,
    BY_ALPHA,
    BY_INVERSE_ALPHA,
    BY_UNDER,
    BY_INVERSE_UNDER
} Factor;

// The usual pairs of factors, which have a meaning of their own in a path tracer; and all the others.
typedef enum Blend { BLEND_REPLACE, BLEND_ADD, BLEND_MULTIPLY, BLEND_ALPHA, BLEND_UNDER, BLEND_OTHER } Blend;

// A `tcMod` or a `deformVertexes`, as it is written.
typedef struct ScriptMove {
    Word words[10];
} ScriptMove;

// One picture of a shader, drawn over those before it.
typedef struct ScriptStage {
    const char *images[MOST_STAGE_IMAGES]; // the first is NULL for plain white
    float images_a_second;
    Blend blend;
    Factor own_factor, under_factor;
    bool is_lightmap, is_reflection, is_detail, is_clamped;
    bool is_lit;        // by vertex colours or the light grid
    bool adds_by_alpha; // of BLEND_ADD
    bool alpha_by_vertex, alpha_by_highlight, alpha_by_distance;
    float alpha_test; // pixels with less alpha are left out; if negative, those with more than its size; 0 for none
    float alpha;
    Vec3 tint;                    // as displayed
    ScriptMove moves[MOST_MOVES]; // of the texture coordinates
    int move_count;
} ScriptStage;

typedef struct Script {
    DescriptionKind kind; // from its surface parameters
    bool is_lava, is_fog, is_unlit, is_decal;
    bool is_portal; // a mirror, or a window on another place
    float surface_light;
    const char *light_image, *editor_image, *sky_box;
    MapSun sun;
    Vec4 fog; // as in MaterialDescription
    ScriptMove deforms[MOST_MOVES];
    int deform_count;
    ScriptStage stages[MOST_STAGES];
    int stage_count;
} Script;

// `name` is plain and has no extension. False if no script defines it.
bool script_find(Assets *assets, const char *name, Script *script);

// script_moves.c. `uv` may be NO_NODE, for the surface's own, and then so is the result if nothing moves it.
Node script_move_uv(Graph *graph, const ScriptStage *stage, Node uv);

// Sets the description's `deform` and `facing`.
void script_deform(Graph *graph, const Script *script, MaterialDescription *description);
