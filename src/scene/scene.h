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
    bool has_interfaces;       // some surface may be one; see `surface_is_interface`
    bool ocean_is_interface;   // somewhere
    bool has_solid_boundaries; // between two media, besides the ocean
    bool has_media;
    const Medium **media; // by id; NULL for vacuum, and for those that nothing uses
    int medium_count;     // with vacuum
    uint32_t group_count; // see `Geometry.group`

    // For `shoal info`. Instances count as often as they appear.
    uint64_t triangle_count;
    size_t shape_count, light_count;
};

// The id of the medium beyond a surface, for a ray that was in `current` and leaves along `direction`.
static ALWAYS_INLINE Int medium_id_beyond(const Surface *surface, Float3 direction, Int current) {
    const Appearance *appearance = appearance_of(surface_geometry(surface));
    if (!appearance_is_boundary(appearance)) {
        return current;
    }
    return iselect(dot3(direction, surface->geom_normal) > 0, medium_id(appearance->outside),
                   medium_id(appearance->inside));
}

#if LANES == 1
static inline const Medium *scene_medium_beyond(const Scene *scene, const Surface *surface, Vec3 direction,
                                                const Medium *current) {
    return scene->media[medium_id_beyond(surface, direction, medium_id(current))];
}
#endif

static inline bool may_be_interface(const Geometry *geometry) {
    return appearance_of(geometry)->material->is_interface ||
           (geometry->has_cutouts && geometry->kind == GEOMETRY_HEIGHT_FIELD);
}

// Whether a ray goes straight on here, and only changes its medium. A hole in the ocean is such a place: the water has
// no other boundary, and must not spill into the air. `u` is uniform.
static inline Mask surface_is_interface(const Surface *surface, Float u) {
    const Appearance *appearance = appearance_of(surface_geometry(surface));
    if (appearance->material->is_interface || !may_be_interface(surface_geometry(surface))) {
        return mask_if(appearance->material->is_interface);
    }
    return u >= mean3(shader_eval(appearance->alpha, surface));
}
