// Turns hits into points on a surface.
#include "geometry/aggregate.h"

#include "geometry/curve_surface.h"
#include "math/frame.h"
#include "math/stream.h"

// A few units in the last place: the error in a position, as a fraction of the coordinates that it came from.
static const float ROUNDING = 0x1p-21f;

typedef struct Triangles {
    const Mesh *meshes[LANES];
    const uint32_t *indices[LANES];
} Triangles;

static ALWAYS_INLINE Triangles triangles_of(const Surface *surface) {
    return (Triangles){
        {LANE_LIST(i, LANE(surface->geometry, i)->mesh)},
        {LANE_LIST(i, LANE(surface->geometry, i)->mesh->indices + 3 * (size_t)LANE(surface->primitive, i))}};
}

#define AT_CORNER(triangles, array, stride, corner)                                                                    \
    GATHER3(i, (triangles).meshes[i]->array + (stride) * (size_t)(triangles).indices[i][corner])
#define INTERPOLATE(triangles, array, weights)                                                                         \
    blend(AT_CORNER(triangles, array, 3, 0), AT_CORNER(triangles, array, 3, 1), AT_CORNER(triangles, array, 3, 2),     \
          weights)

static ALWAYS_INLINE Float3 blend(Float3 a, Float3 b, Float3 c, Float2 weights) {
    return madd3(c, weights.y, madd3(b, weights.x, mul3(a, 1 - weights.x - weights.y)));
}

static void triangle_detail(const Triangles *triangles, Float3 edge1, Float3 edge2, Surface *surface) {
    const Mesh *kind = triangles->meshes[0];
    Float3 first = ZERO3;
    Float3 step1 = float3(1, 0, 0);
    Float3 step2 = float3(1, 1, 0);
    if (kind->uvs) {
        first = AT_CORNER(*triangles, uvs, 2, 0);
        step1 = sub3(AT_CORNER(*triangles, uvs, 2, 1), first);
        step2 = sub3(AT_CORNER(*triangles, uvs, 2, 2), first);
    }
    Float3 uv = madd3(step2, surface->weights.y, madd3(step1, surface->weights.x, first));
    Mask is_finite = (vabs(vx(uv)) < INFINITY) & (vabs(vy(uv)) < INFINITY);
    surface->uv = (Float2){vselect(is_finite, vx(uv), 0), vselect(is_finite, vy(uv), 0)};
    Float determinant = vx(step1) * vy(step2) - vy(step1) * vx(step2);
    surface->dpdu = mul3(sub3(mul3(edge1, vy(step2)), mul3(edge2, vy(step1))), 1 / determinant);
    surface->dpdv = mul3(sub3(mul3(edge2, vx(step1)), mul3(edge1, vx(step2))), 1 / determinant);
    Mask has_chart = (vabs(determinant) > 1e-14f) & (vabs(determinant) < INFINITY);
    if (!vall(has_chart)) {
        Frame frame = frame_about(surface->geom_normal);
        surface->dpdu = select3(has_chart, surface->dpdu, frame.x);
        surface->dpdv = select3(has_chart, surface->dpdv, frame.y);
    }
    surface->color = kind->colors ? INTERPOLATE(*triangles, colors, surface->weights) : splat3(1.0f);
    Affine to_shape = GATHER_AFFINE(i, &LANE(surface->geometry, i)->to_shape);
    surface->object_position = move_point(&to_shape, surface->position);
    surface->object_dpdu = move_vector(&to_shape, surface->dpdu);
    surface->object_dpdv = move_vector(&to_shape, surface->dpdv);
}

static ALWAYS_INLINE void on_triangle(const Hit *hit, bool detail, Surface *surface) {
    Triangles triangles = triangles_of(surface);
    Float3 first = AT_CORNER(triangles, positions, 3, 0);
    Float3 edge1 = sub3(AT_CORNER(triangles, positions, 3, 1), first);
    Float3 edge2 = sub3(AT_CORNER(triangles, positions, 3, 2), first);
    Float3 geom_normal = normalize3_or(cross3(edge1, edge2), float3(0, 0, 1));
    Float3 normal = geom_normal;
    surface->weights = (Float2){hit->u, hit->v};
    if (triangles.meshes[0]->normals) {
        normal = normalize3_or(INTERPOLATE(triangles, normals, surface->weights), geom_normal);
        geom_normal = facing3(geom_normal, normal);
    }
    surface->position = madd3(edge2, hit->v, madd3(edge1, hit->u, first));
    surface->geom_normal = geom_normal;
    surface->normal = normal;
    // Only error along the normal matters, so a wide level floor gets a small offset.
    Float3 size = add3(add3(abs3(first), abs3(edge1)), abs3(edge2));
    surface->offset = ROUNDING * dot3(add3(abs3(geom_normal), 0.05f), size);
    if (detail) {
        triangle_detail(&triangles, edge1, edge2, surface);
    }
}

// Takes the surface from the space of `to_inner` to that of `to_outer`.
static void move_surface(const Affine *to_outer, const Affine *to_inner, bool detail, Surface *surface) {
    Float3 geom_normal = move_normal(to_inner, surface->geom_normal);
    Float thickening = 1 / length3(geom_normal);
    surface->position = move_point(to_outer, surface->position);
    surface->geom_normal = mul3(geom_normal, thickening);
    surface->normal = normalize3(move_normal(to_inner, surface->normal));
    surface->offset =
        surface->offset * thickening + ROUNDING * largest3(add3(abs3(surface->position), abs3(to_outer->origin)));
    if (detail) {
        surface->dpdu = move_vector(to_outer, surface->dpdu);
        surface->dpdv = move_vector(to_outer, surface->dpdv);
    }
}

// For shapes that are described in their own space.
static void keep_shape_space(Surface *surface) {
    surface->object_position = surface->position;
    surface->object_dpdu = surface->dpdu;
    surface->object_dpdv = surface->dpdv;
    surface->color = splat3(1.0f);
}

// As in pbrt, u goes round the z axis and v from the bottom to the top.
static void on_sphere(const Hit *hit, bool detail, Surface *surface) {
    Float radius = GATHER(Float, i, LANE(surface->geometry, i)->radius);
    Float3 from_pole = float3(hit->u, hit->v, float_from_bits(hit->primitive));
    Float3 unit = add3(GATHER3(i, &LANE(surface->geometry, i)->pole), from_pole);
    surface->position = mul3(unit, radius);
    surface->geom_normal = unit;
    surface->normal = unit;
    surface->offset = 8 * ROUNDING * radius * length3(from_pole);
    if (detail) {
        Float x = vx(unit), y = vy(unit), z = vz(unit);
        Float turns = vatan2(y, x) * (0.5f * INV_PI);
        Float ring = vmax(vsqrt(x * x + y * y), 1e-6f);
        surface->uv = (Float2){vselect(turns < 0, turns + 1, turns), vatan2(ring, -z) * INV_PI};
        surface->dpdu = mul3(float3(-y, x, 0), 2 * PI * radius);
        surface->dpdv = mul3(float3(-z * x / ring, -z * y / ring, ring), PI * radius);
        keep_shape_space(surface);
    }
    Affine from_pole_space = GATHER_AFFINE(i, &LANE(surface->geometry, i)->to_object);
    Affine to_shape = GATHER_AFFINE(i, &LANE(surface->geometry, i)->to_shape);
    from_pole_space.origin = GATHER3(i, &LANE(surface->geometry, i)->pole_position);
    surface->position = mul3(from_pole, radius);
    move_surface(&from_pole_space, &to_shape, detail, surface);
    surface->primitive = bsplat(0U);
}

static void on_field(const Geometry *geometry, const Hit *hit, bool detail, Surface *surface) {
    Float3 normal = height_field_normal(geometry->field, hit->u, hit->v);
    surface->position = float3(hit->u, height_field_height(geometry->field, hit->u, hit->v), hit->v);
    surface->geom_normal = normal;
    surface->normal = normal;
    surface->offset = splat(16 * ROUNDING * geometry->field->tile);
    if (detail) {
        surface->uv = (Float2){hit->u, hit->v};
        surface->dpdu = float3(1, -vx(normal) / vy(normal), 0);
        surface->dpdv = float3(0, -vz(normal) / vy(normal), 1);
        keep_shape_space(surface);
    }
    Affine to_object = affine_of(&geometry->to_object);
    Affine to_shape = affine_of(&geometry->to_shape);
    move_surface(&to_object, &to_shape, detail, surface);
}

static void place_in_world(const Aggregate *aggregate, bool detail, Surface *surface) {
    const Instance *instances[LANES] = {LANE_LIST(i, &aggregate->instances[LANE(surface->instance, i)])};
    Mask moves = GATHER_MASK(i, instances[i]->steps != NULL);
    Instance moved[LANES];
    FOR_LANES (i, moves) {
        moved[i].to_world = aggregate_instance_transform(aggregate, LANE(surface->instance, i), LANE(surface->time, i));
        transform_invert(&moved[i].to_world, &moved[i].to_object);
        instances[i] = &moved[i];
    }
    Affine to_world = GATHER_AFFINE(i, &instances[i]->to_world);
    Affine to_object = GATHER_AFFINE(i, &instances[i]->to_object);
    Float offset = surface->offset;
    move_surface(&to_world, &to_object, detail, surface);
    surface->offset = vselect(surface->instance == 0, offset, surface->offset * vselect(moves, 4, 1));
}

static void describe(const Aggregate *aggregate, const Hit *hit, Float3 direction, Float time, bool always_detail,
                     Surface *surface) {
    hit_geometries(aggregate, hit, &LANE(surface->geometry, 0));
    const Geometry *geometry = surface_geometry(surface);
    bool detail = always_detail || geometry->needs_detail || geometry->curves;
    surface->aggregate = aggregate;
    surface->view = negate3(direction);
    surface->footprint = surface->spectral_shift = surface->outer_index = splat(0);
    surface->time = time;
    surface->instance = hit->instance;
    surface->primitive = hit->primitive;
    if (geometry->kind == GEOMETRY_MESH) {
        on_triangle(hit, detail, surface);
    } else if (geometry->kind == GEOMETRY_SPHERE) {
        on_sphere(hit, detail, surface);
    } else if (geometry->kind == GEOMETRY_CURVES) {
        curve_find_axis(hit, surface);
    } else {
        on_field(geometry, hit, detail, surface);
    }
    if (vany(hit->instance != 0)) {
        place_in_world(aggregate, detail, surface);
    }
    if (geometry->curves) {
        curve_face_view(aggregate, hit, surface);
    }
    if (geometry->flipped) {
        surface->geom_normal = negate3(surface->geom_normal);
        surface->normal = negate3(surface->normal);
    }
    if (detail) {
        surface->instance_random =
            to_unit(hash_two(hit->instance, bselect(hit->instance != 0, bsplat(0U), hit->geometry)));
    }
}

void aggregate_surface(const Aggregate *aggregate, const Hit *hit, Float3 direction, Float time, Surface *surface) {
    describe(aggregate, hit, direction, time, false, surface);
}

void aggregate_surface_detail(const Aggregate *aggregate, const Hit *hit, Float3 direction, Float time,
                              Surface *surface) {
    describe(aggregate, hit, direction, time, true, surface);
}

void aggregate_surface_on_ray(const Aggregate *aggregate, const Hit *hit, const Ray *ray, Surface *surface) {
    const float coarse = 1e-4f; // an offset, as a fraction of the ray's own numbers
    describe(aggregate, hit, ray->direction, ray->time, false, surface);
    if (surface_geometry(surface)->curves) { // Embree's straight pieces may lie further from the curve than it is wide
        surface->position = ray_at(ray, hit->distance);
    }
    Float magnitude = largest3(abs3(ray->origin)) + hit->distance;
    Mask is_vast = surface->offset >= coarse * magnitude;
    if (!vany(is_vast) || surface_geometry(surface)->kind != GEOMETRY_MESH) {
        return;
    }
    Float3 normal = surface->geom_normal;
    Float3 position = surface->position;
    Float3 on_ray = ray_at(ray, hit->distance);
    // Across a triangle that is square to an axis there is no error at all, here or in Embree.
    Mask along_x = vx(normal) != 0, along_y = vy(normal) != 0, along_z = vz(normal) != 0;
    Mask is_square = (one_where(along_x) + one_where(along_y) + one_where(along_z) == 1) & (hit->instance == 0);
    Float3 squared = float3(vselect(along_x, vx(position), vx(on_ray)), vselect(along_y, vy(position), vy(on_ray)),
                            vselect(along_z, vz(position), vz(on_ray)));
    Float3 projected = madd3(normal, dot3(sub3(position, on_ray), normal), on_ray);
    surface->position = select3(is_vast, select3(is_square, squared, projected), position);
    surface->offset =
        vselect(is_vast & is_square, ROUNDING * (vabs(dot3(squared, normal)) + magnitude), surface->offset);
}

// Each corner's tangent plane pushes the point out, by the corner's weight (Hanika 2021).
Float3 aggregate_smooth_lift(const Aggregate *aggregate, const Surface *surface, Float3 side) {
    const Geometry *geometry = surface_geometry(surface);
    if (geometry->kind != GEOMETRY_MESH || !geometry->mesh->normals) {
        return ZERO3;
    }
    Triangles triangles = triangles_of(surface);
    const Float3 corners[3] = {AT_CORNER(triangles, positions, 3, 0), AT_CORNER(triangles, positions, 3, 1),
                               AT_CORNER(triangles, positions, 3, 2)};
    const Float weights[3] = {1 - surface->weights.x - surface->weights.y, surface->weights.x, surface->weights.y};
    Float3 point = blend(corners[0], corners[1], corners[2], surface->weights);
    Float facing = vcopysign(1, dot3(side, surface->geom_normal)) * (geometry->flipped ? -1.0f : 1.0f);
    Float3 lift = ZERO3;
    for (int corner = 0; corner < 3; corner++) {
        Float3 normal = mul3(normalize3_or(AT_CORNER(triangles, normals, 3, corner), ZERO3), facing);
        lift = madd3(normal, weights[corner] * vmax(dot3(sub3(corners[corner], point), normal), 0), lift);
    }
    if (vany(surface->instance != 0)) {
        Affine to_world = GATHER_AFFINE(i, &aggregate->instances[LANE(surface->instance, i)].to_world);
        lift = move_vector(&to_world, lift);
    }
    return select3(dot3(lift, side) > 0, lift, 0.0f);
}
