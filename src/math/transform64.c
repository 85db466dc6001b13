#include "math/transform64.h"

// a + b * scale
static Point64 add_scaled(Point64 a, Point64 b, double scale) {
    return (Point64){{a.at[0] + b.at[0] * scale, a.at[1] + b.at[1] * scale, a.at[2] + b.at[2] * scale}};
}

static Point64 scaled(Point64 a, double scale) {
    return add_scaled((Point64){0}, a, scale);
}

static double dot(Point64 a, Point64 b) {
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

static Point64 cross(Point64 a, Point64 b) {
    return (Point64){{a.at[1] * b.at[2] - a.at[2] * b.at[1], a.at[2] * b.at[0] - a.at[0] * b.at[2],
                      a.at[0] * b.at[1] - a.at[1] * b.at[0]}};
}

static Point64 unit_or_zero(Point64 a) {
    return scaled(a, dot(a, a) > 0 ? 1 / sqrt(dot(a, a)) : 0);
}

static Vec3 rounded(Point64 a) {
    return vec3((float)a.at[0], (float)a.at[1], (float)a.at[2]);
}

static Point64 map_vector(const Transform64 *t, Point64 v) {
    return add_scaled(add_scaled(scaled(t->columns[0], v.at[0]), t->columns[1], v.at[1]), t->columns[2], v.at[2]);
}

Point64 point64_from(Vec3 point) {
    return (Point64){{point[0], point[1], point[2]}};
}

Transform64 transform64_from(Transform transform) {
    return (Transform64){{point64_from(transform.x), point64_from(transform.y), point64_from(transform.z),
                          point64_from(transform.origin)}};
}

Transform transform64_about(const Transform64 *transform, Vec3 origin) {
    const Point64 *columns = transform->columns;
    return (Transform){rounded(columns[0]), rounded(columns[1]), rounded(columns[2]),
                       rounded(add_scaled(columns[3], point64_from(origin), -1))};
}

Transform64 transform64_translate(Point64 offset) {
    Transform64 result = transform64_from(transform_identity());
    result.columns[3] = offset;
    return result;
}

// Rodrigues' formula.
Transform64 transform64_rotate(double angle_degrees, Point64 axis) {
    Transform64 result = transform64_from(transform_identity());
    Point64 unit = unit_or_zero(axis);
    double cosine = cos(angle_degrees * (M_PI / 180));
    double sine = sin(angle_degrees * (M_PI / 180));
    for (int i = 0; i < 3 && dot(unit, unit) > 0; i++) {
        Point64 v = result.columns[i];
        result.columns[i] =
            add_scaled(add_scaled(scaled(v, cosine), cross(unit, v), sine), unit, dot(unit, v) * (1 - cosine));
    }
    return result;
}

bool transform64_look_at(Point64 eye, Point64 target, Point64 up, Transform64 *camera_to_world) {
    const double least_sine = 1e-12;
    Point64 forward = unit_or_zero(add_scaled(target, eye, -1));
    Point64 across = cross(unit_or_zero(up), forward);
    Point64 right = unit_or_zero(across);
    *camera_to_world = (Transform64){{right, cross(forward, right), forward, eye}};
    return sqrt(dot(across, across)) > least_sine;
}

Point64 transform64_point(const Transform64 *transform, Point64 point) {
    return add_scaled(map_vector(transform, point), transform->columns[3], 1);
}

Transform64 transform64_compose(const Transform64 *second, const Transform64 *first) {
    const Point64 *columns = first->columns;
    return (Transform64){{map_vector(second, columns[0]), map_vector(second, columns[1]),
                          map_vector(second, columns[2]), transform64_point(second, columns[3])}};
}

bool transform64_invert(const Transform64 *transform, Transform64 *inverse) {
    const Point64 *columns = transform->columns;
    double determinant = dot(columns[0], cross(columns[1], columns[2]));
    Transform64 result;
    for (int row = 0; row < 3; row++) {
        Point64 values = scaled(cross(columns[(row + 1) % 3], columns[(row + 2) % 3]), 1 / determinant);
        for (int column = 0; column < 3; column++) {
            result.columns[column].at[row] = values.at[column];
        }
    }
    result.columns[3] = scaled(map_vector(&result, columns[3]), -1);
    Transform single = transform64_about(&result, vec3_splat(0));
    Transform back;
    bool sound = transform_invert(&single, &back);
    *inverse = sound ? result : transform64_from(transform_identity());
    return sound;
}
