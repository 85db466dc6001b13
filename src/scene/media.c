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

static const Medium *medium_about(const Scene *scene, Vec3 position) {
    if (is_in_ocean(scene, position)) {
        return medium_under_ocean(scene, position);
    }
    const MediumMap *map = &scene->settings.medium_map;
    const Medium *mapped = map->at ? map->at(map->data, position) : NULL;
    if (mapped && scene->media[mapped->id]) {
        return mapped;
    }
    return scene->has_media ? medium_by_votes(scene, position) : NULL;
}

static int32_t region_in(const Scene *scene, const Medium *ambient, Vec3 position, const Geometry *on) {
    return scene->regions
               ? region_at(scene->regions, &scene->aggregate, ambient, position, on ? appearance_of(on)->boundary : 0)
               : medium_id(ambient);
}

int32_t scene_camera_ambient(const Scene *scene) {
    int32_t region = scene->camera_media.at_center;
    return scene->regions ? region_ambient(scene->regions, region) : region;
}

// With no boundary to cross, camera paths take all of space to hold the camera's medium, whatever a light states.
int32_t scene_lamp_region(const Scene *scene, const Medium *stated, Vec3 position, const Geometry *on) {
    if (!scene->has_solid_boundaries && !ocean_parts_media(scene)) {
        stated = scene->media[scene_camera_ambient(scene)];
    } else if (!stated && !(on && appearance_is_boundary(appearance_of(on)))) {
        stated = medium_about(scene, position);
    }
    return region_in(scene, stated, position, on);
}

CameraMedia scene_camera_media(const Scene *scene) {
    const View *view = &scene->settings.view;
    Vec3 center = motion_at(&view->camera_to_world, scene->aggregate.shutter_open).origin;
    if (view->states_medium || view->medium) {
        return (CameraMedia){center, region_in(scene, view->medium, center, NULL),
                             .minds_solids = scene->regions != NULL};
    }
    bool finds_medium = scene->settings.finds_media || scene->settings.medium_map.at || is_in_ocean(scene, center);
    const Geometry *ocean = scene->aggregate.field_geometry;
    return (CameraMedia){.center = center,
                         .at_center = region_in(scene, finds_medium ? medium_about(scene, center) : NULL, center, NULL),
                         .is_under_ocean = aggregate_is_under_field(&scene->aggregate, center),
                         .minds_ocean = ocean_parts_media(scene) || (ocean && appearance_of(ocean)->boundary),
                         .minds_solids = scene->regions || (scene->has_solid_boundaries && finds_medium)};
}

static int32_t beyond_ocean(const Scene *scene) {
    const CameraMedia *media = &scene->camera_media;
    const Geometry *ocean = scene->aggregate.field_geometry;
    if (scene->regions) {
        return region_beyond(scene->regions, media->at_center, appearance_of(ocean)->boundary,
                             media->is_under_ocean == ocean->flipped, true);
    }
    bool stays_in_vacuum = media->is_under_ocean && !scene->settings.finds_media;
    return stays_in_vacuum ? 0 : medium_id(ocean_medium(ocean, !media->is_under_ocean));
}

int32_t scene_camera_region(const Scene *scene, const SingleRay *ray) {
    const CameraMedia *media = &scene->camera_media;
    int32_t region = media->at_center;
    Vec3 offset = ray->origin - media->center;
    if (!(media->minds_ocean || media->minds_solids) || vec3_is_zero(offset)) {
        return region;
    }
    if (media->minds_ocean && aggregate_is_under_field(&scene->aggregate, ray->origin) != media->is_under_ocean) {
        region = beyond_ocean(scene);
        if (!scene->regions) {
            return region;
        }
    }
    Ray way = {media->center, vec3_normalize(offset), vec3_length(offset), ray->time};
    Surface surface;
    for (int i = 0; i < MOST_CROSSINGS && media->minds_solids && cross(scene, &way, false, &surface); i++) {
        region = scene_region_beyond(scene, &surface, way.direction, region, true);
    }
    return region;
}
