// formats/mesh/studio.h: a camera, lights and a floor for a model that comes without a scene.
#pragma once

#include "formats/input.h"

// A model in right-handed coordinates.
typedef struct StudioSubject {
    Bounds bounds;  // not empty; of all its poses, if it moves
    Vec3 up, front; // two of the axes, either way; the camera looks at the front from a little above and aside
} StudioSubject;

// Frames and lights the subject. Add the model afterwards with `to_world`, which turns if the options ask for a
// turntable. The floor counts among the scene's shapes, so give the InputInfo figures of its own.
MUST_USE bool studio_set_up(Builder *builder, const InputOptions *options, StudioSubject subject, Motion *to_world);
