#include "scene/media.h"

#include "math/warp.h"

enum { PROBES = 96, MOST_CROSSINGS = 256 };

// Finds the next surface, and moves the ray's start past it.
static bool cross(const Scene *scene, Ray *ray, bool sees_ocean, Surface *surface) {
    Hit hit;
    if (!(sees_ocean ? aggregate_intersect : aggregate_intersect_solids)(&scene->aggregate, ray, &hit)) {
        return false;
    }
    aggregate_surface_on_ray(&scene->aggregate, &hit, ray, surface);
    float remaining = maxf(ray->length - hit.distance, 0);
    *ray = surface_ray(surface, ray->direction);
    ray->length = remaining;
    return true;
}

static bool ocean_parts_media(const Scene *scene) {
    const Geometry *ocean = scene->aggregate.field_geometry;
    return ocean && appearance_is_boundary(appearance_of(ocean));
}

// The sea's water, unless the way up leads out of a boundary that it did not enter, such as a diving bell's.
static const Medium *medium_under_ocean(const Scene *scene, Vec3 position) {
    const Geometry *ocean = scene->aggregate.field_geometry;
    Ray ray = {position, vec3_normalize(ocean->to_object.y), INFINITY, scene->aggregate.shutter_open};
    Surface surface;
    int entered = 0;
    for (int i = 0; i < MOST_CROSSINGS && cross(scene, &ray, true, &surface) && surface.geometry != ocean; i++) {
        const Appearance *appearance = appearance_of(surface.geometry);
        if (appearance_is_boundary(appearance)) {
            entered += vec3_dot(ray.direction, surface.geom_normal) < 0 ? 1 : -1;
        }
        if (entered < 0) {
            return appearance->inside;
        }
    }
    return ocean_medium(ocean, true);
}

// What the first surface along a ray that names any medium says of its near side.
typedef struct Vote {
    const Medium *medium;
    bool is_direct; // nothing lay between
} Vote;

static Vote probe(const Scene *scene, Ray ray) {
    Surface surface;
    for (int i = 0; i < MOST_CROSSINGS && cross(scene, &ray, true, &surface); i++) {
        const Appearance *appearance = appearance_of(surface.geometry);
        const Medium *near = vec3_dot(surface.view, surface.geom_normal) > 0 ? appearance->outside : appearance->inside;
        if (surface.geometry->kind == GEOMETRY_HEIGHT_FIELD && !near) {
            break; // a bank of mist may stand on a sea that does not know of it
        }
        if (appearance_is_boundary(appearance) || (near && i == 0)) {
            return (Vote){near, i == 0};
        }
    }
    return (Vote){0};
}

// If the scene's boundaries agree, any surface in plain view tells the medium. Some meshes are wound both ways, so it
// takes two thirds of those. Boundaries behind walls count if they are on most sides, as round a room in a bank of fog.
static const Medium *medium_by_votes(const Scene *scene, Vec3 position) {
    const float golden_ratio = 0.618034f;
    Vote votes[PROBES];
    int direct = 0;
    for (int i = 0; i < PROBES; i++) {
        Vec3 direction = warp_sphere(((float)i + 0.5f) / PROBES, fmodf(((float)i + 0.5f) * golden_ratio, 1));
        votes[i] = probe(scene, (Ray){position, direction, INFINITY, scene->aggregate.shutter_open});
        direct += votes[i].is_direct;
    }
    for (int i = 0; i < PROBES; i++) {
        int agree = 0;
        int agree_directly = 0;
        for (int j = 0; j < PROBES && votes[i].medium; j++) {
            agree += votes[j].medium == votes[i].medium;
            agree_directly += votes[j].medium == votes[i].medium && votes[j].is_direct;
        }
        if (3 * agree_directly > 2 * direct || 3 * agree > 2 * PROBES) {
            return votes[i].medium;
        }
    }
    return NULL;
}

static bool is_in_ocean(const Scene *scene, Vec3 position) {
    return ocean_parts_media(scene) && aggregate_is_under_field(&scene->aggregate, position);
}

const Medium *scene_medium_about(const Scene *scene, Vec3 position) {
    if (is_in_ocean(scene, position)) {
        return medium_under_ocean(scene, position);
    }
    return scene->has_media ? medium_by_votes(scene, position) : NULL;
}

const Medium *scene_medium_at(const Scene *scene, Vec3 position) {
    return scene->settings.finds_media || is_in_ocean(scene, position) ? scene_medium_about(scene, position) : NULL;
}

CameraMedia scene_camera_media(const Scene *scene) {
    const View *view = &scene->settings.view;
    if (view->states_medium || view->medium) {
        return (CameraMedia){.at_center = view->medium};
    }
    Vec3 center = motion_at(&view->camera_to_world, scene->aggregate.shutter_open).origin;
    bool is_under = is_in_ocean(scene, center);
    return (CameraMedia){.center = center,
                         .at_center = scene_medium_at(scene, center),
                         .is_under_ocean = is_under,
                         .minds_ocean = ocean_parts_media(scene),
                         .minds_solids = scene->has_solid_boundaries && (is_under || scene->settings.finds_media)};
}

const Medium *scene_camera_medium(const Scene *scene, const SingleRay *ray) {
    const CameraMedia *media = &scene->camera_media;
    const Medium *medium = media->at_center;
    Vec3 offset = ray->origin - media->center;
    if (!(media->minds_ocean || media->minds_solids) || vec3_is_zero(offset)) {
        return medium;
    }
    if (media->minds_ocean && aggregate_is_under_field(&scene->aggregate, ray->origin) != media->is_under_ocean) {
        bool stays_in_vacuum = media->is_under_ocean && !scene->settings.finds_media;
        return stays_in_vacuum ? NULL : ocean_medium(scene->aggregate.field_geometry, !media->is_under_ocean);
    }
    Ray way = {media->center, vec3_normalize(offset), vec3_length(offset), ray->time};
    Surface surface;
    for (int i = 0; i < MOST_CROSSINGS && media->minds_solids && cross(scene, &way, false, &surface); i++) {
        medium = scene_medium_beyond(scene, &surface, way.direction, medium);
    }
    return medium;
}
