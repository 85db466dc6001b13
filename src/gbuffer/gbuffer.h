// gbuffer/gbuffer.h: traces the guide buffers that styles read.
#pragma once

#include "base/halt.h"
#include "image/guides.h"
#include "scene/scene.h"

// The part of the picture to trace, in pixels.
typedef struct GuideWindow {
    int x0, y0, width, height;
    bool is_animation;   // points then note where they lie on their objects
    GuideParts parts;    // that are wanted
    Halt halt;           // makes it fail, without a word
    const Guides *whole; // of the same picture without its crop, at any size, to frame the shadow map by; or NULL
} GuideWindow;

// Runs on OpenMP's threads. Nothing is chosen at random, so the result depends on the scene alone. It lives in
// `arena` and keeps no pointer into the scene. On failure, reports and returns false.
MUST_USE bool gbuffer_trace(const Scene *scene, GuideWindow window, Arena *arena, Diag *diag, Guides *guides);

// Guides with only the table of materials.
Guides gbuffer_list_materials(const Scene *scene, Arena *arena);

// Makes the flattened bitmaps that the guides' `filtered` reads. With `for_good`, all later renders read them too.
void gbuffer_flatten_textures(const Scene *scene, bool for_good, Arena *arena);
