#include "camera/model.h"
#include "math/warp.h"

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

// Both spherical maps have their pole along the camera's y.
static Vec2 spherical_point(Projection projection, Vec3 direction) {
    if (projection == PROJECTION_EQUAL_AREA) {
        return unwarp_octahedron(vec3(direction[0], direction[2], direction[1]));
    }
    float turns = atan2f(direction[2], direction[0]) / (2 * PI);
    return (Vec2){turns - floorf(turns), acosf(clampf(direction[1], -1, 1)) / PI};
}

static bool project_ideally(const Camera *camera, Vec3 point, Vec2 *raster) {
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

// A real lens's distortion is undone step by step, for as long as the central ray gets through it.
bool camera_project(const Camera *camera, Vec3 point, Vec2 *raster) {
    enum { STEPS = 8 };
    bool in_front = project_ideally(camera, point, raster);
    Vec2 ideal = *raster, reached;
    for (int step = 0; in_front && camera->optics.lens && step < STEPS; step++) {
        CameraRay shot = camera_ray(camera, *raster, (Vec2){0}, 0);
        if (shot.weight == 0 ||
            !project_ideally(camera, ray_at(&shot.ray, vec3_length(point - shot.ray.origin)), &reached)) {
            break;
        }
        *raster = (Vec2){raster->x + ideal.x - reached.x, raster->y + ideal.y - reached.y};
    }
    return in_front;
}

void camera_splat_weights(const Camera *camera, Vec2 offset, Vec3 *across, Vec3 *down) {
    *across = camera->filter.x.splats[MIN((int)((offset.x + 0.5f) * SPLAT_CELLS), SPLAT_CELLS - 1)];
    *down = camera->filter.y.splats[MIN((int)((offset.y + 0.5f) * SPLAT_CELLS), SPLAT_CELLS - 1)];
}
