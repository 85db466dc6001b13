#include "camera/lens.h"
#include "math/fresnel.h"

static Float pass_stop(const Lens *lens, const LensSurface *stop, Float3 point, bool sees_mask) {
    Float x = vx(point) / stop->radius, y = vy(point) / stop->radius;
    Int texel = to_index((0.5f - 0.5f * y) * (float)MASK_SIDE, MASK_SIDE - 1) * (int)MASK_SIDE +
                to_index((0.5f + 0.5f * x) * (float)MASK_SIDE, MASK_SIDE - 1);
    return vselect(vmax(vabs(x), vabs(y)) < 1, sees_mask ? gather(lens->mask, texel) : splat(1), 0);
}

// About its vertex, a surface of curvature c is c |p|^2 + 2 z = 0, and its normal is c p + (0, 0, 1).
Float lens_trace(const Lens *lens, bool sees_mask, Ray *ray) {
    Float passed = splat(1);
    for (const LensSurface *surface = lens->surfaces; surface < lens->surfaces + lens->count; surface++) {
        Float3 direction = ray->direction;
        Float3 point = ray_at(ray, (surface->z - vz(ray->origin)) / vz(direction));
        point = float3(vx(point), vy(point), 0);
        Float height = surface->curvature * dot3(point, point),
              slope = vz(direction) + surface->curvature * dot3(point, direction);
        Float discriminant = slope * slope - surface->curvature * height;
        point = madd3(direction, -height / (slope + vsafe_sqrt(discriminant)), point);
        Float3 inward = madd3(point, -surface->curvature, vec3(0, 0, -1));
        Mask goes_on = refract(negate3(direction), inward, splat(surface->eta), &ray->direction) & (discriminant > 0) &
                       (vz(direction) > 0);
        Float open = surface->is_stop && lens->mask
                         ? pass_stop(lens, surface, point, sees_mask)
                         : vselect(vsquare(vx(point)) + vsquare(vy(point)) <= square(surface->radius), 1, 0);
        passed = vselect(goes_on, passed * open, 0);
        ray->origin = add3(point, vec3(0, 0, surface->z));
    }
    return passed;
}

// Irradiance on the film goes as the pupil's area, times the fourth power of the cosine.
Float lens_sample(const Lens *lens, Float2 film, Float2 disc, Ray *ray) {
    Float distance = vsqrt(vsquare(film.x) + vsquare(film.y));
    Float2 axis = {vselect(distance > 0, film.x / distance, 1), vselect(distance > 0, film.y / distance, 0)};
    Float place = distance * (PUPIL_STEPS / lens->film_radius);
    Int step = to_index(place, PUPIL_STEPS - 1);
    Float4 pupils = GATHER4(i, lens->pupils + LANE(step, i));
    Float center = vlerp(vx(pupils), vz(pupils), place - to_float(step)), radius = vmax(vy(pupils), vw(pupils));
    Float3 origin = float3(film.x, film.y, 0);
    Float3 target = float3(center * axis.x + radius * disc.x, center * axis.y + radius * disc.y, lens->surfaces[0].z);
    *ray = (Ray){origin, normalize3(sub3(target, origin))};
    Float weight = vsquare(vsquare(vz(ray->direction)) * radius / lens->middle_radius);
    return weight * lens_trace(lens, true, ray);
}
