// scene/scene.h: a frozen scene: one frame, ready to trace from any thread.
#pragma once

#include "camera/camera.h"
#include "scene/builder.h"

// Where camera rays start; see scene/media.h.
typedef struct CameraMedia {
    Vec3 center;
    const Medium *at_center;
    bool is_under_ocean;            // the centre
    bool minds_ocean, minds_solids; // a ray may start beyond such a boundary
} CameraMedia;

struct Scene {
    Aggregate aggregate;
    const LightSet *lights;

    const Camera *camera;
    CameraMedia camera_media;
    Settings settings;
    float time;
    bool has_interfaces;       // some surface may be one; see `scene_is_interface`
    bool ocean_is_interface;   // somewhere
    bool has_solid_boundaries; // between two media, besides the ocean
    bool has_media;

    // For `shoal info`. Instances count as often as they appear.
    uint64_t triangle_count;
    size_t shape_count, light_count;
};

// The medium beyond a surface, for a ray that was in `current` and leaves along `direction`.
static inline const Medium *scene_medium_beyond(const Surface *surface, Vec3 direction, const Medium *current) {
    const Geometry *geometry = surface->geometry;
    if (appearance_of(geometry)->inside == appearance_of(geometry)->outside) {
        return current;
    }
    return vec3_dot(direction, surface->geom_normal) > 0 ? appearance_of(geometry)->outside
                                                         : appearance_of(geometry)->inside;
}

// Whether a ray goes straight on here, and only changes its medium. A hole in the ocean is such a place: the water has
// no other boundary, and must not spill into the air.
static inline bool scene_is_interface(const Scene *scene, const Surface *surface, Rng *rng) {
    const Geometry *geometry = surface->geometry;
    return appearance_of(geometry)->material->is_interface ||
           (geometry->has_cutouts && geometry->kind == GEOMETRY_HEIGHT_FIELD &&
            !scene->aggregate.is_solid(surface, rng_float(rng)));
}
