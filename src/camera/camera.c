#include "camera/camera.h"

#include "camera/filter.h"
#include "camera/optics.h"

enum { POSE_STEPS = 32 };

struct Camera {
    Optics optics;
    float width, spread; // as in CameraRay, at the picture's centre
    float open_time, open_seconds;
    bool moves;
    Transform to_camera;
    Transform poses[POSE_STEPS + 1]; // evenly spaced while the shutter is open
    Filter filter;
};

static void measure_pixel(Camera *camera) {
    float side = sqrtf(fabsf(camera->optics.pixel.x * camera->optics.pixel.y));
    if (camera->optics.projection == PROJECTION_ORTHOGRAPHIC) {
        camera->width = side * vec3_length(camera->poses[0].x);
    } else {
        camera->spread = camera->optics.projection == PROJECTION_PERSPECTIVE ? side : side * sqrtf(4 * PI);
    }
}

const Camera *camera_create(const View *view, float time, Arena *arena) {
    Camera *camera = ARENA_NEW(arena, Camera);
    camera->optics = view_optics(view);
    camera->open_time = time + view->shutter_open;
    camera->open_seconds = view->shutter_close - view->shutter_open;
    for (int i = 0; i <= POSE_STEPS; i++) {
        float moment = camera->open_time + camera->open_seconds * (float)i / POSE_STEPS;
        camera->poses[i] = motion_at(&view->camera_to_world, moment);
        camera->moves |= !transform_equal(&camera->poses[i], &camera->poses[0]);
    }
    transform_invert(&camera->poses[0], &camera->to_camera);
    measure_pixel(camera);
    filter_tabulate(view, &camera->filter);
    return camera;
}

static Transform pose_at(const Camera *camera, float shutter) {
    float position = shutter * POSE_STEPS;
    int step = clampi((int)position, 0, POSE_STEPS - 1);
    const Transform *a = &camera->poses[step];
    const Transform *b = a + 1;
    float t = position - (float)step;
    return (Transform){vec3_lerp(a->x, b->x, t), vec3_lerp(a->y, b->y, t), vec3_lerp(a->z, b->z, t),
                       vec3_lerp(a->origin, b->origin, t)};
}

// Clarberg's 2008 octahedral map, with +z at the centre. The square is mirrored beyond its sides.
static Vec3 equal_area_direction(Vec2 point) {
    Vec2 p = {2 * point.x - 1, 2 * point.y - 1};
    if (fabsf(p.x) > 1) {
        p = (Vec2){copysignf(2, p.x) - p.x, -p.y};
    }
    if (fabsf(p.y) > 1) {
        p = (Vec2){-p.x, copysignf(2, p.y) - p.y};
    }
    float inside = 1 - fabsf(p.x) - fabsf(p.y);
    float radius = 1 - fabsf(inside);
    float angle = radius > 0 ? ((fabsf(p.y) - fabsf(p.x)) / radius + 1) * (PI / 4) : 0;
    float sine = radius * safe_sqrt(2 - radius * radius);
    return vec3(copysignf(sine * cosf(angle), p.x), copysignf(sine * sinf(angle), p.y),
                copysignf(1 - radius * radius, inside));
}

static Vec2 equal_area_point(Vec3 direction) {
    float radius = safe_sqrt(1 - fabsf(direction[2]));
    float y = radius * atan2f(fabsf(direction[1]), fabsf(direction[0])) * (2 / PI);
    Vec2 p = direction[2] >= 0 ? (Vec2){radius - y, y} : (Vec2){1 - y, 1 - radius + y};
    return (Vec2){0.5f + 0.5f * copysignf(p.x, direction[0]), 0.5f + 0.5f * copysignf(p.y, direction[1])};
}

// Both spherical maps have their pole along the camera's y.
static Vec3 swap_y_and_z(Vec3 v) {
    return vec3(v[0], v[2], v[1]);
}

static Vec3 spherical_direction(Projection projection, Vec2 screen) {
    if (projection == PROJECTION_EQUAL_AREA) {
        return swap_y_and_z(equal_area_direction(screen));
    }
    float polar = PI * screen.y;
    float around = 2 * PI * screen.x;
    return vec3(sinf(polar) * cosf(around), cosf(polar), sinf(polar) * sinf(around));
}

static Vec2 spherical_point(Projection projection, Vec3 direction) {
    if (projection == PROJECTION_EQUAL_AREA) {
        return equal_area_point(swap_y_and_z(direction));
    }
    float turns = atan2f(direction[2], direction[0]) / (2 * PI);
    return (Vec2){turns - floorf(turns), acosf(clampf(direction[1], -1, 1)) / PI};
}

CameraRay camera_ray(const Camera *camera, Vec2 raster, Vec2 lens, float shutter) {
    const Optics *optics = &camera->optics;
    Vec2 screen = {optics->corner.x + raster.x * optics->pixel.x, optics->corner.y + raster.y * optics->pixel.y};
    Vec3 origin = vec3_splat(0);
    Vec3 direction = vec3(screen.x, screen.y, 1);
    if (optics->projection == PROJECTION_ORTHOGRAPHIC) {
        origin = vec3(screen.x, screen.y, 0);
        direction = vec3(0, 0, 1);
    } else if (optics->projection != PROJECTION_PERSPECTIVE) {
        direction = spherical_direction(optics->projection, screen);
    }
    if (optics->lens_radius > 0 && optics->focus_distance > 0) {
        Vec3 shift = vec3(lens.x, lens.y, 0) * optics->lens_radius;
        origin += shift;
        direction -= shift / optics->focus_distance;
    }
    Transform pose = camera->moves ? pose_at(camera, shutter) : camera->poses[0];
    Ray ray = {transform_point(&pose, origin), vec3_normalize(transform_vector(&pose, direction)), INFINITY,
               camera->open_time + shutter * camera->open_seconds};
    ray.origin += ray.direction * optics->port;
    return (CameraRay){ray, camera->width + camera->spread * optics->port, camera->spread};
}

bool camera_project(const Camera *camera, Vec3 point, Vec2 *raster) {
    const Optics *optics = &camera->optics;
    Vec3 local = transform_point(&camera->to_camera, point);
    Vec2 screen = {local[0], local[1]};
    bool in_front = local[2] > 0;
    if (optics->projection == PROJECTION_PERSPECTIVE) {
        screen = (Vec2){local[0] / local[2], local[1] / local[2]};
    } else if (optics->projection != PROJECTION_ORTHOGRAPHIC) {
        screen = spherical_point(optics->projection, vec3_normalize_or(local, vec3(0, 0, 1)));
        in_front = true;
    }
    *raster = (Vec2){(screen.x - optics->corner.x) / optics->pixel.x, (screen.y - optics->corner.y) / optics->pixel.y};
    return in_front;
}

FilterSample camera_sample_filter(const Camera *camera, float u, float v) {
    FilterSample sample = {.weight = 1};
    sample.offset.x = filter_sample_axis(&camera->filter.x, u, &sample.weight);
    sample.offset.y = filter_sample_axis(&camera->filter.y, v, &sample.weight);
    return sample;
}

void camera_splat_weights(const Camera *camera, Vec2 offset, Vec3 *across, Vec3 *down) {
    *across = camera->filter.x.splats[MIN((int)((offset.x + 0.5f) * SPLAT_CELLS), SPLAT_CELLS - 1)];
    *down = camera->filter.y.splats[MIN((int)((offset.y + 0.5f) * SPLAT_CELLS), SPLAT_CELLS - 1)];
}
