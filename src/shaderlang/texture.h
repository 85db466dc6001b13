// shaderlang/texture.h: pbrt's textures, as nodes of the graph.
#pragma once

#include "base/registry.h"
#include "image/image.h"
#include "shaderlang/graph.h"

extern const Registry texture_registry;

// Binds `params` and makes the texture, or reports and returns NO_NODE. `to_world` places mappings that are not by uv.
// Image files are only found here; `texture_load_images` reads them.
MUST_USE Node texture_create(Load *load, const char *type, bool is_color, Params *params, const Transform *to_world);

// Float and colour textures have separate names. Naming replaces; NO_NODE removes. Finding gives NO_NODE if absent.
void texture_name(Graph *graph, const char *name, bool is_color, Node node);
Node texture_find(const Graph *graph, const char *name, bool is_color);

typedef enum TextureChannel { TEXTURE_COLOR, TEXTURE_ALPHA, TEXTURE_RED, TEXTURE_GREEN, TEXTURE_BLUE } TextureChannel;

typedef struct TextureOptions {
    TextureChannel channel;
    bool nearest, clamp;
    Node uv; // where to look, in place of the surface's uv; or NO_NODE
} TextureOptions;

// A picture in memory, looked up by the surface's uv with v = 0 at the bottom. The pixels must live in the scene's
// arena. Nodes made from the same pixels share one mip map.
Node texture_from_image(Graph *graph, const RawImage *image, TextureOptions options);

// Reads, in parallel, the image files that are not read yet. No shader may run before this.
MUST_USE bool texture_load_images(Load *load);
