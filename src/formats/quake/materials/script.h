// formats/quake/materials/script.h: Quake III's shader scripts, as far as a path tracer has a use for them.
#pragma once

#include "formats/quake/materials/finish.h"

enum { MOST_STAGES = 8 };

typedef enum Blend { BLEND_REPLACE, BLEND_ADD, BLEND_MULTIPLY, BLEND_ALPHA, BLEND_UNDER } Blend;

// One picture of a shader, drawn over those before it.
typedef struct ScriptStage {
    const char *image; // NULL for plain white
    Blend blend;
    bool is_lightmap, is_reflection, is_detail, is_clamped;
    bool is_lit;        // by vertex colours or the light grid
    bool adds_by_alpha; // of BLEND_ADD
    bool alpha_by_vertex, alpha_by_highlight, alpha_by_distance;
    float alpha_test; // pixels with less alpha are left out; if negative, those with more than its size; 0 for none
    float alpha;
    Vec3 tint;          // as displayed
    Vec3 scale, scroll; // of the texture coordinates; the second by the second
} ScriptStage;

typedef struct Script {
    FinishKind kind; // from its surface parameters
    bool is_lava, is_fog, is_unlit, is_decal;
    bool is_portal; // a mirror, or a window on another place
    float surface_light;
    const char *light_image, *editor_image, *sky_box;
    MapSun sun;
    ScriptStage stages[MOST_STAGES];
    int stage_count;
} Script;

// `name` is plain and has no extension. False if no script defines it.
bool script_find(Assets *assets, const char *name, Script *script);
