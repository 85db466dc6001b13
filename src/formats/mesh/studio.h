// formats/mesh/studio.h: a camera, lights and a floor for a model that comes without a scene.
#pragma once

#include "formats/input.h"

// A model in right-handed coordinates.
typedef struct StudioSubject {
    Bounds bounds;  // not empty; of all its poses, if it moves
    Vec3 up, front; // two of the axes, either way; the camera looks at the front from a little above and aside
    bool has_camera, has_lights; // of its own, which then take the place of the studio's, and of its floor
} StudioSubject;

// For a picture so many times as wide as it is high.
MUST_USE bool studio_set_film(Builder *builder, float aspect);

// Frames and lights the subject. Add the model afterwards with `to_world`, which turns if the options ask for a
// turntable. The floor counts among the scene's shapes, so give the InputInfo figures of its own.
MUST_USE bool studio_set_up(Builder *builder, const InputOptions *options, StudioSubject subject, Motion *to_world);
