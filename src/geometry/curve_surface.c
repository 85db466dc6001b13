#include "geometry/curve_surface.h"

#include "math/frame.h"

void curve_find_axis(const Hit *hit, Surface *surface) {
    const Curves *curves[LANES] = {LANE_LIST(i, LANE(surface->geometry, i)->curves)};
    const void *const spans[LANES] = {LANE_LIST(i, curves[i]->points + curves[i]->starts[LANE(hit->primitive, i)])};
    Float4 points[4];
    for (size_t k = 0; k < 4; k++) {
        points[k] = gather_quads(spans, k * sizeof(Vec4));
    }
    Float4 middle = lerp4(points[1], points[2], hit->u); // by de Casteljau's rule
    Float4 before = lerp4(lerp4(points[0], points[1], hit->u), middle, hit->u);
    Float4 after = lerp4(middle, lerp4(points[2], points[3], hit->u), hit->u);
    Float4 point = lerp4(before, after, hit->u), range = GATHER4(i, curves[i]->ranges + LANE(hit->primitive, i));
    Float3 chord = sub3(xyz(points[3]), xyz(points[0])), along = mul3(sub3(xyz(after), xyz(before)), 3.0f);
    along = select3(is_zero3(along), chord, along);
    Frame frame = frame_about(normalize3_or(along, float3(0, 0, 1)));
    surface->position = xyz(point);
    surface->geom_normal = surface->normal = frame.x;
    surface->offset = 2 * vw(point) + 0x1p-20f * largest3(abs3(xyz(point))); // a new ray must clear the whole fibre
    surface->uv = (Float2){vlerp(vx(range), vy(range), hit->u)};
    surface->dpdu = mul3(along, 1 / (vy(range) - vx(range)));
    surface->dpdv = mul3(frame.y, 2 * vw(point));
    surface->color = splat3(1.0f);
    Affine to_shape = GATHER_AFFINE(i, &LANE(surface->geometry, i)->to_shape);
    surface->object_position = move_point(&to_shape, surface->position);
    surface->object_dpdu = move_vector(&to_shape, surface->dpdu);
    surface->object_dpdv = ZERO3;
}

// As in pbrt, a round curve's normal turns evenly from edge to edge.
void curve_face_view(const Aggregate *aggregate, const Hit *hit, Surface *surface) {
    Float across = -vclamp(hit->v, -1, 1);
    if (vany(hit->instance != 0)) {
        across *= vcopysign(
            1, GATHER(Float, i, transform_determinant(&aggregate->instances[LANE(hit->instance, i)].to_world)));
    }
    Float width = length3(surface->dpdv);
    Frame frame = frame_along(normalize3_or(surface->dpdu, float3(0, 0, 1)), surface->view);
    Float3 sideways = negate3(frame.y);
    Float turn = surface_geometry(surface)->curves->is_round ? across * (0.499f * PI) : splat(0);
    surface->position = madd3(sideways, 0.5f * across * width, surface->position);
    surface->geom_normal = surface->normal = madd3(frame.x, vcos(turn), mul3(sideways, vsin(turn)));
    surface->dpdv = mul3(cross3(surface->normal, frame.z), width);
    surface->uv.y = 0.5f + 0.5f * across;
}
