// Pieces of scene text that this folder's tests share.
#pragma once

#include "support/near.h"
#include "support/render.h"
#include "support/workspace.h"

#define FILM(side)                                                                                                     \
    "Film \"rgb\" \"integer xresolution\" " #side " \"integer yresolution\" " #side " PixelFilter \"box\"\n"

// A level square that faces up.
#define LEVEL(y, reach)                                                                                                \
    "Shape \"trianglemesh\" \"integer indices\" [0 1 2 0 2 3] \"point3 P\" [-" #reach " " #y " -" #reach " -" #reach   \
    " " #y " " #reach " " #reach " " #y " " #reach " " #reach " " #y " -" #reach "]\n"

#define WATER_SURFACE(shape)                                                                                           \
    "AttributeBegin MediumInterface \"sea\" \"\" Material \"dielectric\" \"float eta\" 1.33\n" shape "AttributeEnd\n"

#define TEXT(...) arena_format(workspace.arena, __VA_ARGS__)

static inline Vec3 mean_of(const char *text, int samples) {
    Trace trace = render_text(workspace.arena, text, samples);
    return picture_mean(&trace.picture.color);
}
