#include "lights/cone.h"

static Mask holds(const Cone *cone, Float3 point) {
    Float3 offset = sub3(point, cone->apex);
    return dot3(offset, cone->axis) > cone->cosine * length3(offset);
}

// The ray meets the double cone at most twice. Of the three stretches that this leaves, at most one is in the true
// cone.
Mask cone_clip(const Cone *cone, const Ray *ray, Float *enter, Float *leave) {
    Float3 offset = sub3(ray->origin, cone->apex);
    Float climb = dot3(ray->direction, cone->axis);
    Float height = dot3(offset, cone->axis);
    float cosine2 = square(cone->cosine);
    Float a = vsquare(climb) - cosine2;
    Float b = climb * height - cosine2 * dot3(offset, ray->direction);
    Float c = vsquare(height) - cosine2 * dot3(offset, offset);
    Float root = vcopysign(vsafe_sqrt(b * b - a * c), a);
    Float length = vmin(ray->length, 1e15f);
    const Float ends[] = {splat(0), vclamp((-b - root) / a, 0, length), vclamp((-b + root) / a, 0, length), length};
    Mask found = NO_LANES;
    *enter = *leave = splat(0);
    for (int i = 2; i >= 0; i--) {
        Mask is_inside = (ends[i] < ends[i + 1]) & holds(cone, ray_at(ray, 0.5f * (ends[i] + ends[i + 1])));
        *enter = vselect(is_inside, ends[i], *enter);
        *leave = vselect(is_inside, ends[i + 1], *leave);
        found |= is_inside;
    }
    return found & (b * b > a * c) & (a != 0);
}
