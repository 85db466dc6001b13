// Gives a trace of version 1 a relief, by smoothing its normals over the picture.
#include "npr/canvas/canvas.h"

void guided_guess_relief(Guides *guides, Arena *arena) {
    const float any_turn = 4;
    Canvas canvas = {.guides = guides, .scratch = arena_create(arena)};
    Raster normals = raster_create(canvas.scratch, guides->width, guides->height);
    for (size_t i = 0; i < raster_area(&normals); i++) {
        normals.pixels[i] = guides->points[i].normal;
    }
    for (int scale = 0; scale < RELIEF_SCALES; scale++) {
        canvas_smooth(&canvas, &normals, (float)(1 << scale), any_turn, LOOSE_NEVER);
#pragma omp parallel for
        for (size_t i = 0; i < raster_area(&normals); i++) {
            Frame frame = relief_frame(guides->points[i].normal);
            guides->relief[i].turns[scale] =
                (Vec2){vec3_dot(normals.pixels[i], frame.x), vec3_dot(normals.pixels[i], frame.y)};
        }
    }
    arena_destroy(canvas.scratch);
}
