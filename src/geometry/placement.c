// Where spheres and moving instances are.
#include "geometry/aggregate.h"

void geometry_set_sphere_pole(Geometry *sphere, const Transform64 *precise) {
    const float near = 0.125f;
    Vec3 toward = sphere->to_shape.origin / sphere->radius;
    bool is_vast =
        sphere->radius * vec3_length(sphere->to_object.x) > VAST_RADIUS && fabsf(vec3_length(toward) - 1) < near;
    sphere->pole = is_vast ? vec3_normalize(toward) : vec3_splat(0);
    Point64 pole = point64_from(sphere->pole);
    double scale = is_vast ? sphere->radius / hypot(hypot(pole.at[0], pole.at[1]), pole.at[2]) : 0;
    Transform64 to_object = precise ? *precise : transform64_from(sphere->to_object);
    to_object.columns[3] =
        transform64_point(&to_object, (Point64){{pole.at[0] * scale, pole.at[1] * scale, pole.at[2] * scale}});
    sphere->pole_position = transform64_about(&to_object, vec3_splat(0)).origin;
}

// Between steps the matrices are blended, as Embree blends them.
Transform aggregate_instance_transform(const Aggregate *aggregate, uint32_t instance, float time) {
    const Transform *steps = aggregate->instances[instance].steps;
    if (!steps) {
        return aggregate->instances[instance].to_world;
    }
    float shutter = saturate((time - aggregate->shutter_open) / (aggregate->shutter_close - aggregate->shutter_open));
    float position = shutter * (MOTION_STEPS - 1);
    int step = MIN((int)position, MOTION_STEPS - 2);
    return transform_blend(&steps[step], &steps[step + 1], position - (float)step);
}

void aggregate_triangle(const Aggregate *aggregate, const Hit *hit, float time, Vec3 corners[3]) {
    mesh_corners(aggregate_geometry(aggregate, hit->instance, hit->geometry)->mesh, hit->primitive, corners);
    if (hit->instance != 0) {
        Transform to_world = aggregate_instance_transform(aggregate, hit->instance, time);
        for (int i = 0; i < 3; i++) {
            corners[i] = transform_point(&to_world, corners[i]);
        }
    }
}
