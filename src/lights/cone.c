#include "lights/cone.h"

static bool holds(const Cone *cone, Vec3 point) {
    return vec3_dot(point - cone->apex, cone->axis) > cone->cosine * vec3_length(point - cone->apex);
}

// The ray meets the double cone at most twice. Of the three stretches that this leaves, at most one is in the true
// cone.
bool cone_clip(const Cone *cone, const Ray *ray, float *enter, float *leave) {
    Vec3 offset = ray->origin - cone->apex;
    float climb = vec3_dot(ray->direction, cone->axis);
    float height = vec3_dot(offset, cone->axis);
    float cosine2 = square(cone->cosine);
    float a = square(climb) - cosine2;
    float b = climb * height - cosine2 * vec3_dot(offset, ray->direction);
    float c = square(height) - cosine2 * vec3_dot(offset, offset);
    if (!(b * b > a * c) || a == 0) {
        return false;
    }
    float root = copysignf(sqrtf(b * b - a * c), a);
    float length = minf(ray->length, 1e15f);
    float ends[] = {0, clampf((-b - root) / a, 0, length), clampf((-b + root) / a, 0, length), length};
    for (int i = 0; i < 3; i++) {
        if (ends[i] < ends[i + 1] && holds(cone, ray_at(ray, 0.5f * (ends[i] + ends[i + 1])))) {
            *enter = ends[i];
            *leave = ends[i + 1];
            return true;
        }
    }
    return false;
}
