// shaderlang/texture_types.h: what the files of pbrt's textures share.
#pragma once

#include "shaderlang/nodes.h"
#include "shaderlang/texture.h"

typedef struct TextureSetup {
    Load *load;
    Graph *graph;
    const Params *params; // bound
    bool is_color;
    const Transform *to_world;
    bool failed; // an error has been reported, and whatever is returned is thrown away
} TextureSetup;

typedef struct TextureType {
    TypeInfo info;
    Node (*make)(TextureSetup *setup);
} TextureType;

// A parameter that may be a texture: of the kind that is being made, or always a scalar. On failure they give 0.
Node texture_operand(TextureSetup *setup, const char *name);
Node texture_scalar_operand(TextureSetup *setup, const char *name);

// A PARAM_FLOAT or PARAM_INT as a node.
Node texture_number(const TextureSetup *setup, const char *name);

// The point in the texture's own space, and the coordinates (s, t, 0) that the mapping parameters give.
Node texture_point(TextureSetup *setup);
Node texture_coordinates(TextureSetup *setup);

extern const ParamSpec texture_mapping_params[];

extern const TextureType texture_constant, texture_scale, texture_mix, texture_directionmix, texture_shader;
extern const TextureType texture_imagemap, texture_ptex;
extern const TextureType texture_bilerp, texture_checkerboard, texture_dots, texture_uv;
extern const TextureType texture_fbm, texture_wrinkled, texture_windy, texture_marble;
