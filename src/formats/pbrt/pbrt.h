// formats/pbrt/pbrt.h: reads pbrt-v4 and pbrt-v3 scene files, with Shoal's additions.
#pragma once

#include "formats/input.h"

// Whether a file whose first word, after any comments, is this one is a scene.
bool pbrt_recognise(const char *first_word);

// Describes the scene at `path` to the builder, and names its dialect in `info`; or reports and returns false.
MUST_USE bool pbrt_load_file(const char *path, const InputOptions *options, Builder *builder, InputInfo *info);

// The same for text that lives in the load's arena.
MUST_USE bool pbrt_load_source(const SourceFile *source, const InputOptions *options, Builder *builder,
                               InputInfo *info);

// The materials that a scene can name: the registered ones, and `mix`.
const Registry *pbrt_materials(Arena *arena);
