#include "npr/canvas/form.h"

// The main axis of the changes of the normal, each over the distance that it takes.
Vec3 form_bend(const Canvas *canvas, size_t pixel, float reach, Vec3 usual) {
    static const Vec2 ring[] = {{1, 0}, {0.5f, 0.87f}, {-0.5f, 0.87f}, {-1, 0}, {-0.5f, -0.87f}, {0.5f, -0.87f}};
    const float flat_turn = 0.1f, doubt = 0.3f;
    const GuidePoint *point = &canvas->guides->points[pixel];
    Frame frame = frame_along(point->normal, usual);
    size_t row = pixel / canvas->raster.width;
    Vec2 centre = {(float)(pixel % canvas->raster.width) + 0.5f, (float)row + 0.5f};
    float xx = 0, xy = 0, yy = 0;
    for (size_t i = 0; i < 2 * COUNT_OF(ring); i++) {
        float radius = i % 2 ? reach : reach / 2;
        Vec2 at = {centre.x + radius * ring[i / 2].x, centre.y + radius * ring[i / 2].y};
        const GuidePoint *near = &canvas->guides->points[canvas_pixel_at(canvas, at)];
        float distance = vec3_length(near->position - point->position);
        if (near->object == point->object && distance > 0 && vec3_dot(near->normal, point->normal) > 0.3f) {
            Vec3 turn = frame_to_local(&frame, near->normal) * (reach * point->footprint / distance);
            xx += turn[0] * turn[0];
            xy += turn[0] * turn[1];
            yy += turn[1] * turn[1];
        }
    }
    float angle = 0.5f * atan2f(2 * xy, xx - yy + doubt * (xx + yy) + square(flat_turn));
    return cosf(angle) * frame.x + sinf(angle) * frame.y;
}
