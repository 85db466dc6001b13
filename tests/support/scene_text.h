// support/scene_text.h: loads scenes in the test's workspace, and measures their geometry.
//
// In all scene text here, ' stands for ", so that it reads well in C.
#pragma once

#include "formats/input.h"
#include "scene/scene.h"
#include "support/near.h"
#include "support/workspace.h"

const char *with_double_quotes(const char *text);

// The scene at `time`, or NULL if it is refused. `options` and `info` may be NULL.
const Scene *try_scene_file(const char *path, const InputOptions *options, float time, InputInfo *info);

// These write the text to "scene.pbrt", and fail the test unless it loads; or unless it is refused with `words`.
const Scene *load_scene(const char *text);
const Scene *load_scene_at(const char *text, float time);
void expect_scene_refused(const char *text, const char *words);

// The first surface along a ray, with its details. Fails the test if there is none.
Surface surface_along(const Scene *scene, Vec3 origin, Vec3 direction);

// The area of a mesh, and the volume between it and the origin, which is positive if it faces away.
double mesh_area(const Mesh *mesh);
double mesh_volume(const Mesh *mesh);
