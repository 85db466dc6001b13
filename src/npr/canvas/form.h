// npr/canvas/form.h: directions on the surfaces, for marks that follow them.
#pragma once

#include "npr/canvas/canvas.h"

// The unit tangent along which a pixel's surface curves most, over `reach` pixels. Where that is in doubt, as on a
// plane or a ball, it leans to the unit tangent `usual`.
Vec3 form_bend(const Canvas *canvas, size_t pixel, float reach, Vec3 usual);

// The unit direction in the picture of a tangent at a point; or `usual`, if it points at the camera.
static inline Vec2 form_project(const Guides *guides, const GuidePoint *point, Vec3 tangent, Vec2 usual) {
    Vec3 way = frame_to_local(&guides->camera, tangent), view = frame_to_local(&guides->camera, point->view);
    way = way * view[2] - view * way[2];
    float length = sqrtf(square(way[0]) + square(way[1]));
    return length > 1e-3f ? (Vec2){-way[0] / length, way[1] / length} : usual;
}
