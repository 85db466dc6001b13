// gbuffer/sight.h: layers that need no light, and so no passes: Cryptomatte and motion vectors.
//
// They depend on the scene alone. Each adds channels to the part, for its window of the picture, on OpenMP's threads.
#pragma once

#include "image/exr.h"
#include "scene/scene.h"

// CryptoObject and CryptoMaterial, to version 1.2 of Psyop's specification.
void cryptomatte_trace(const Scene *scene, ExrPart *part, Arena *arena);

// motion.X and .Y: how many pixels to the right and down each surface moves on the way to `next`, the same scene a
// frame later; or NULL if nothing moves.
void motion_trace(const Scene *scene, const Scene *next, ExrPart *part, Arena *arena);

bool sight_is_in(const ExrPart *part);

// Copies these layers from a loaded part of the same size.
void sight_copy(const ExrPart *from, ExrPart *to, Arena *arena);

// The first surface that a camera's ray stops at, be it glass. False if there is none.
bool sight_find(const Scene *scene, Ray ray, uint32_t seed, Hit *hit, Surface *surface);
