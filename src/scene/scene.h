// scene/scene.h: a frozen scene: one frame, ready to trace from any thread.
#pragma once

#include "camera/camera.h"
#include "math/wavelengths.h"
#include "scene/builder.h"
#include "scene/regions.h"

// Where camera rays start; see scene/media.h.
typedef struct CameraMedia {
    Vec3 center;
    int32_t at_center;              // a region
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
    bool has_interfaces;       // some surface may be one, if only to shadow rays; see `surface_is_passed`
    bool ocean_is_interface;   // somewhere
    bool has_solid_boundaries; // between two media, besides the ocean
    bool has_media;
    bool has_catcher;
    bool minds_ray_kinds;            // something is hidden from reflections or shadows
    const char *const *light_groups; // the first is "default"
    int light_group_count;
    Regions *regions;               // or NULL
    const Medium **media;           // by the id of a region; NULL for vacuum, and for those that nothing uses
    int medium_count;               // with vacuum, and all the regions that there may come to be
    const Wavelengths *wavelengths; // NULL unless something disperses light
    uint32_t group_count;           // see `Geometry.group`

    // For `shoal info`. Instances count as often as they appear.
    uint64_t triangle_count;
    size_t shape_count, light_count;
};

// The same scene through another camera, or on another film. It shares all else with the first.
MUST_USE Scene *scene_with_view(const Scene *scene, const View *view, Arena *arena);

static inline const Medium *scene_medium(const Scene *scene, int32_t region) {
    return scene->media[MAX(region, 0)];
}

// The region of a ray that came to a surface in `current`, and leaves along `direction`.
static ALWAYS_INLINE Int scene_region_beyond(const Scene *scene, const Surface *surface, Float3 direction, Int current,
                                             Mask active) {
    const Appearance *appearance = appearance_of(surface_geometry(surface));
    if (!appearance->boundary && !appearance_is_boundary(appearance)) {
        return current;
    }
    Mask goes_out = dot3(direction, surface->geom_normal) > 0;
    if (!appearance->boundary) {
        return iselect(goes_out, medium_id(appearance->outside), medium_id(appearance->inside));
    }
    Mask crosses = goes_out != (dot3(surface->view, surface->geom_normal) > 0);
    FOR_LANES (i, active) {
        LANE(current, i) =
            region_beyond(scene->regions, LANE(current, i), appearance->boundary, !LANE(goes_out, i), LANE(crosses, i));
    }
    return current;
}

static inline bool may_be_passed(const Geometry *geometry) {
    const Appearance *appearance = appearance_of(geometry);
    return appearance->material->is_interface || appearance->may_be_absent ||
           (geometry->has_cutouts && geometry->kind == GEOMETRY_HEIGHT_FIELD);
}

// Whether a ray goes straight on here, and only changes its region: at an interface, at a face within a higher solid,
// and at a hole in the ocean, whose water has no other boundary. Sets the surface's `outer_index`, for its
// `spectral_shift`. `u` is uniform.
static inline Mask surface_is_passed(const Scene *scene, Surface *surface, Int region, Float u, Mask active) {
    const Geometry *geometry = surface_geometry(surface);
    const Appearance *appearance = appearance_of(geometry);
    if (appearance->material->is_interface) {
        return active;
    }
    Int is_absent = isplat(0);
    Mask from_inside = dot3(surface->view, surface->geom_normal) < 0;
    FOR_LANES (i, active & mask_if(appearance->may_be_absent)) {
        Face face = region_face(scene->regions, LANE(region, i), appearance->boundary, LANE(from_inside, i));
        LANE(is_absent, i) = !face.is_there;
        LANE(surface->outer_index, i) = face.outer_eta + face.outer_dispersion * LANE(surface->spectral_shift, i);
    }
    bool has_holes = geometry->has_cutouts && geometry->kind == GEOMETRY_HEIGHT_FIELD;
    return (is_absent != 0) | (has_holes ? active & (u >= mean3(shader_eval(appearance->alpha, surface))) : NO_LANES);
}

// Whether a ray that the camera has sent, and nothing has turned, goes on as if the surface were not there.
static inline Mask surface_is_unseen(const Surface *surface) {
    unsigned hidden = appearance_of(surface_geometry(surface))->hidden;
    return mask_if(hidden & HIDDEN_FROM_CAMERA) |
           (mask_if(hidden & HIDDEN_FROM_BEHIND) & (dot3(surface->view, surface->geom_normal) < 0));
}

// Whether a transparent picture is clear where the camera sees it.
static inline bool material_is_backdrop(const Material *material) {
    return material->stands_for == STANDS_FOR_HOLE || (material->group && strcmp(material->group, "sky") == 0);
}

// A path stays in RGB until it first meets dispersion. It then takes one wavelength, and returns that one's weight.
static inline Float3 scene_choose_wavelength(const Scene *scene, Float u, Mask active, Float *spectral_shift) {
    Float3 weight;
    *spectral_shift = vselect(active, wavelength_sample(scene->wavelengths, u, &weight), *spectral_shift);
    return select3(active, weight, 1.0f);
}
