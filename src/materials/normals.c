#include "materials/normals.h"

#include "math/frame.h"

// Differences over the ray's footprint average away the bumps that a pixel cannot show, and so do not sparkle.
// Close up, the step is the shortest that the rounding of position and uv allows.
static float bump_step(const Surface *surface) {
    const float least_fraction = 3e-5f;
    float extent = vec3_largest(vec3_abs(surface->position));
    float uv_extent = vec3_largest(vec3_abs(surface->dpdu * surface->uv.x) + vec3_abs(surface->dpdv * surface->uv.y));
    return maxf(0.5f * surface->footprint, least_fraction * maxf(maxf(extent, uv_extent), 1e-3f));
}

Vec3 normal_bumped(const Surface *surface, Vec3 normal, const Shader *height_shader, float height) {
    // The gradients of u and v within the surface: the dual basis of its tangents.
    Vec3 across = vec3_cross(surface->dpdu, surface->dpdv);
    float area2 = vec3_dot(across, across);
    across *= area2 > 1e-30f ? 1 / area2 : 0;
    Vec3 u_gradient = vec3_cross(surface->dpdv, across);
    Vec3 v_gradient = vec3_cross(across, surface->dpdu);

    float step = bump_step(surface);
    Frame frame = frame_about(normal);
    const Vec3 axes[2] = {frame.x, frame.y};
    Surface beside = *surface;
    Vec3 slope = vec3_splat(0);
    for (int i = 0; i < 2; i++) {
        Vec3 shift = axes[i] * step;
        float du = vec3_dot(shift, u_gradient);
        float dv = vec3_dot(shift, v_gradient);
        beside.position = surface->position + shift;
        beside.uv = (Vec2){surface->uv.x + du, surface->uv.y + dv};
        beside.object_position = surface->object_position + surface->object_dpdu * du + surface->object_dpdv * dv;
        slope += axes[i] * (shader_eval(height_shader, &beside)[0] - height);
    }
    return vec3_normalize_or(normal - slope / step, normal);
}

Vec3 normal_mapped(const Surface *surface, Vec3 color) {
    Frame frame = frame_along(surface->normal, surface->dpdu);
    frame.y = vec3_facing(frame.y, surface->dpdv); // a mirrored chart has mirrored bumps
    Vec3 local = 2 * color - 1;
    local[2] = maxf(local[2], 0.01f);
    return vec3_normalize_or(frame_to_world(&frame, local), surface->normal);
}
