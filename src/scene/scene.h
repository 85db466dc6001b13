// scene/scene.h: a frozen scene: one frame, ready to trace from any thread.
#pragma once

#include "camera/camera.h"
#include "scene/builder.h"

struct Scene {
    Geometry geometry;
    const LightSet *lights;
    const struct SeaLight *sea; // sunlight under the ocean, or NULL
    const Camera *camera;
    Settings settings;
    float time;
    bool has_interfaces; // some material `is_interface`
    bool has_media;
    bool has_lamps; // there may be lights other than suns and skies

    // For `shoal info`. Instances count as often as they appear.
    uint64_t triangle_count;
    size_t shape_count, light_count;
};

// The medium beyond a surface, for a ray that was in `current` and leaves along `direction`.
static inline const Medium *scene_medium_beyond(const Surface *surface, Vec3 direction, const Medium *current) {
    const Part *part = surface->part;
    if (part->inside == part->outside) {
        return current;
    }
    return vec3_dot(direction, surface->geom_normal) > 0 ? part->outside : part->inside;
}
