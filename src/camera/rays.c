// Samples the pixel filter, and turns points of the picture into rays.
#include "camera/model.h"
#include "math/warp.h"

static Affine pose_at(const Camera *camera, Float shutter) {
    Float position = shutter * (float)POSE_STEPS;
    Int step = to_index(position, POSE_STEPS - 1);
    Affine a = GATHER_AFFINE(i, &camera->poses[LANE(step, i)]);
    Affine b = GATHER_AFFINE(i, &camera->poses[LANE(step, i) + 1]);
    Float t = position - to_float(step);
    return (Affine){lerp3(a.x, b.x, t), lerp3(a.y, b.y, t), lerp3(a.z, b.z, t), lerp3(a.origin, b.origin, t)};
}

// Mirrors the square beyond two of its sides.
static void fold(Float *across, Float *along) {
    Mask is_beyond = vabs(*across) > 1;
    *across = vselect(is_beyond, vcopysign(2, *across) - *across, *across);
    *along = vselect(is_beyond, -*along, *along);
}

// Both spherical maps have their pole along the camera's y.
static Float3 spherical_direction(Projection projection, Float2 screen) {
    if (projection == PROJECTION_EQUAL_AREA) {
        Float x = 2 * screen.x - 1, y = 2 * screen.y - 1;
        fold(&x, &y);
        fold(&y, &x);
        Float3 direction = warp_octahedron(x, y);
        return float3(vx(direction), vz(direction), vy(direction));
    }
    Float polar = PI * screen.y;
    Float around = 2 * PI * screen.x;
    return float3(vsin(polar) * vcos(around), vcos(polar), vsin(polar) * vsin(around));
}

CameraRay camera_ray(const Camera *camera, Float2 raster, Float2 lens, Float shutter) {
    const Optics *optics = &camera->optics;
    Float2 screen = {optics->corner.x + raster.x * optics->pixel.x, optics->corner.y + raster.y * optics->pixel.y};
    Float3 origin = ZERO3;
    Float3 direction = float3(screen.x, screen.y, 1);
    if (optics->projection == PROJECTION_ORTHOGRAPHIC) {
        origin = float3(screen.x, screen.y, 0);
        direction = float3(0, 0, 1);
    } else if (optics->projection != PROJECTION_PERSPECTIVE) {
        direction = spherical_direction(optics->projection, screen);
    }
    if (optics->lens_radius > 0 && optics->focus_distance > 0) {
        Float3 shift = mul3(float3(lens.x, lens.y, 0), optics->lens_radius);
        origin = add3(origin, shift);
        direction = madd3(shift, -1 / optics->focus_distance, direction);
    }
    Float weight = splat(1);
    if (optics->lens) { // a blocked ray keeps the pinhole's direction
        const float metres = 1e-3f, to_film = -optics->lens->image_distance;
        Ray through;
        weight = lens_sample(optics->lens, (Float2){screen.x * to_film, screen.y * to_film}, lens, &through);
        origin = select3(weight > 0, mul3(through.origin, metres), origin);
        direction = select3(weight > 0, through.direction, direction);
    }
    Affine pose = camera->moves ? pose_at(camera, shutter) : affine_of(&camera->poses[0]);
    direction = normalize3(move_vector(&pose, direction));
    Ray ray = endless_ray(madd3(direction, optics->port, move_point(&pose, origin)), direction,
                          camera->open_time + shutter * camera->open_seconds);
    return (CameraRay){ray, splat(camera->width + camera->spread * optics->port), splat(camera->spread), weight};
}

static ALWAYS_INLINE Float sample_axis(const FilterAxis *axis, Float u, Float *weight) {
    Float position = u * (float)FILTER_CELLS;
    Int cell = to_index(position, FILTER_CELLS - 1);
    Float4 edges = GATHER4(i, &axis->edges[LANE(cell, i)]);
    *weight *= gather(axis->weights, cell);
    return vlerp(vx(edges), vy(edges), position - to_float(cell));
}

FilterSample camera_sample_filter(const Camera *camera, Float u, Float v) {
    FilterSample sample = {.weight = splat(1)};
    sample.offset.x = sample_axis(&camera->filter.x, u, &sample.weight);
    sample.offset.y = sample_axis(&camera->filter.y, v, &sample.weight);
    return sample;
}
