#include "materials/normals.h"

#include "geometry/queries.h"
#include "math/frame.h"

// Differences over the ray's footprint average away the bumps that a pixel cannot show, and so do not sparkle.
// Close up, the step is the shortest that the rounding of position and uv allows.
static Float bump_step(const Surface *surface) {
    const float least_fraction = 3e-5f;
    Float extent = largest3(abs3(surface->position));
    Float uv_extent =
        largest3(add3(abs3(mul3(surface->dpdu, surface->uv.x)), abs3(mul3(surface->dpdv, surface->uv.y))));
    return vmax(0.5f * surface->footprint, least_fraction * vmax(vmax(extent, uv_extent), 1e-3f));
}

// pbrt steps along u and v, and takes the steps to be at right angles. In v4 both are as long as the one along u. In v3
// they are of unit length, and point backward.
static Float3 bumped_as_in_pbrt(const Surface *surface, BumpFrame kind, const Shader *height_shader, Float height,
                                Mask active) {
    Float3 normal = surface_geometry(surface)->flipped ? negate3(surface->normal) : surface->normal;
    Frame frame = frame_along(normal, surface->dpdu);
    Float length = vmax(dot3(surface->dpdu, frame.x), 1e-20f), step = bump_step(surface) / length;
    Float3 gradient = ZERO3;
    for (int i = 0; i < 2; i++) {
        Surface beside = *surface;
        beside.uv = (Float2){surface->uv.x + step * (float)(1 - i), surface->uv.y + step * (float)i};
        gradient =
            madd3(i == 0 ? frame.x : frame.y, vx(shader_eval_where(active, height_shader, &beside)) - height, gradient);
    }
    return normalize3_or(madd3(gradient, kind == BUMPS_PBRT_V3 ? 1 / step : -1 / (step * length), surface->normal),
                         surface->normal);
}

Float3 normal_bumped(const Surface *surface, Bumps bumps, const Shader *height_shader, Float height, Mask active) {
    const Mesh *mesh = surface_geometry(surface) ? surface_geometry(surface)->mesh : NULL;
    if (bumps.frame != BUMPS_TRUE && mesh && mesh->normals && !mesh->is_analytic) {
        return bumped_as_in_pbrt(surface, bumps.frame, height_shader, height, active);
    }
    // The gradients of u and v within the surface: the dual basis of its tangents.
    Float3 across = cross3(surface->dpdu, surface->dpdv);
    Float area2 = dot3(across, across);
    across = mul3(across, vselect(area2 > 1e-30f, 1 / area2, 0));
    Float3 u_gradient = cross3(surface->dpdv, across);
    Float3 v_gradient = cross3(across, surface->dpdu);

    Float step = bump_step(surface);
    Frame frame = frame_about(surface->normal);
    const Float3 axes[2] = {frame.x, frame.y};
    Surface beside = *surface;
    Float3 gradient = ZERO3;
    for (int i = 0; i < 2; i++) {
        Float3 shift = mul3(axes[i], step);
        Float du = dot3(shift, u_gradient);
        Float dv = dot3(shift, v_gradient);
        beside.position = add3(surface->position, shift);
        beside.uv = (Float2){surface->uv.x + du, surface->uv.y + dv};
        beside.object_position =
            madd3(surface->object_dpdv, dv, madd3(surface->object_dpdu, du, surface->object_position));
        if (bumps.reads_weights) {
            beside.weights = surface->weights;
            surface_shift_weights(&beside, du, dv, active);
        }
        gradient = madd3(axes[i], vx(shader_eval_where(active, height_shader, &beside)) - height, gradient);
    }
    return normalize3_or(madd3(gradient, -1 / step, surface->normal), surface->normal);
}

Float3 normal_mapped(const Surface *surface, BumpFrame kind, Float3 color) {
    Float3 tangent, bitangent;
    surface_tangents(surface, &tangent, &bitangent);
    Frame frame = frame_along(surface->normal, tangent);
    if (kind == BUMPS_TRUE) {
        frame.y = facing3(frame.y, bitangent); // a mirrored chart has mirrored bumps
    }
    Float3 local = float3(2 * vx(color) - 1, 2 * vy(color) - 1, vmax(2 * vz(color) - 1, 0.01f));
    return normalize3_or(frame_to_world(&frame, local), surface->normal);
}
