// Points on a glowing sphere: within the cone that it fills, or by area from inside or when it is oval.
#include "lights/area.h"
#include "math/frame.h"
#include "math/warp.h"

// Between the world and each lane's sphere.
typedef struct Placement {
    Affine to_world, to_shape;
    Float radius; // in its own space
} Placement;

static Placement placement_of(const Areas *areas, const Aggregate *aggregate, Float time, Mask active) {
    Transform to_world[LANES] = {0}, to_shape[LANES] = {0};
    FOR_LANES (i, active) {
        to_world[i] = area_to_world(areas->lights[i], aggregate, LANE(time, i));
        transform_invert(&to_world[i], &to_shape[i]);
    }
    return (Placement){GATHER_AFFINE(i, &to_world[i]), GATHER_AFFINE(i, &to_shape[i]),
                       GATHER(Float, i, areas->lights[i]->geometry->radius)};
}

// 1 - the cosine of the half angle of the cone that the sphere fills, or 0 if it must be sampled by area.
static ALWAYS_INLINE Float cone_cap(Float radius, Float3 to_center) {
    const float most_sine2 = 0.999f; // a shaded point on the sphere itself is as good as inside
    Float sine2 = vsquare(radius) / dot3(to_center, to_center);
    return vselect(sine2 < most_sine2, sine2 / (1 + vsafe_sqrt(1 - sine2)), 0);
}

// Points outside, and its length is the area that the whole sphere would have if stretched everywhere as it is here.
static Float3 stretched_normal(const Placement *placement, Float3 unit) {
    const Affine *t = &placement->to_world;
    Float3 normal = float3_combine(cross3(t->y, t->z), cross3(t->z, t->x), cross3(t->x, t->y), unit);
    return mul3(facing3(normal, move_vector(t, unit)), 4 * PI * vsquare(placement->radius));
}

static AreaPoint sample_by_area(const Placement *placement, Float3 from, Float2 u) {
    Float3 unit = warp_sphere(u.x, u.y);
    Float3 offset = sub3(move_point(&placement->to_world, mul3(unit, placement->radius)), from);
    Float3 normal = stretched_normal(placement, unit);
    Float distance = length3(offset);
    return (AreaPoint){mul3(offset, 1 / distance), normalize3_or(normal, unit), distance,
                       area_to_solid_angle(splat(1), offset, normal), unit};
}

static ALWAYS_INLINE AreaPoint sample_cone(Float radius, Float3 to_center, Float cap, Float2 u) {
    Float distance = length3(to_center);
    Frame frame = frame_about(mul3(to_center, 1 / distance));
    Float3 local = warp_cone(cap, u.x, u.y);
    Float sine2 = vsquare(vx(local)) + vsquare(vy(local));
    Float half_chord = vsafe_sqrt(vsquare(radius) - vsquare(distance) * sine2);
    // Built in the cone's frame, where a small, far sphere loses no precision.
    Float3 sideways = madd3(frame.x, vx(local), mul3(frame.y, vy(local)));
    Float reach = distance * vz(local) - half_chord;
    Float3 from_center = madd3(sideways, reach, mul3(frame.z, -(half_chord * vz(local) + distance * sine2)));
    return (AreaPoint){madd3(frame.z, vz(local), sideways), mul3(from_center, 1 / radius), reach, 1 / (2 * PI * cap)};
}

AreaPoint sphere_sample(const Areas *areas, const Aggregate *aggregate, const SampleContext *context, Float2 u,
                        Mask active) {
    Float3 to_center = sub3(GATHER3(i, &areas->lights[i]->corners[0]), context->position);
    Float cap = cone_cap(areas->radius, to_center);
    AreaPoint point = sample_cone(areas->radius, to_center, cap, u);
    Mask needs_placement = active & ((cap == 0) | has_flag(areas->traits, AREA_PATTERNED));
    if (vany(needs_placement)) {
        Placement placement = placement_of(areas, aggregate, context->time, needs_placement);
        point.place = normalize3(move_vector(&placement.to_shape, point.normal));
        AreaPoint by_area = sample_by_area(&placement, context->position, u);
        point = area_point_select(cap == 0, &by_area, &point);
    }
    point.normal = mul3(point.normal, vselect(has_flag(areas->traits, AREA_FLIPPED), -1, 1));
    return point;
}

Float sphere_density(const Areas *areas, const Aggregate *aggregate, const SampleContext *from, Float3 position,
                     Mask active) {
    Float3 center = GATHER3(i, &areas->lights[i]->corners[0]);
    Float3 offset = sub3(position, from->position);
    Float3 from_center = sub3(position, center);
    Float cap = cone_cap(areas->radius, sub3(center, from->position));
    // The cone's samples are all on the near side.
    Float density = vselect(dot3(offset, from_center) < 0, 1 / (2 * PI * cap), 0);
    if (!vany(active & (cap == 0))) {
        return density;
    }
    Placement placement = placement_of(areas, aggregate, from->time, active & (cap == 0));
    Float3 normal = stretched_normal(&placement, normalize3(move_vector(&placement.to_shape, from_center)));
    return vselect(cap == 0, area_to_solid_angle(splat(1), offset, normal), density);
}
