// npr/canvas/shading.h: repaints surfaces, for the stages that shade them anew.
#pragma once

#include "npr/style/stage.h"

// Rows for a shading stage's table.
#define ALBEDO_PARAM                                                                                                   \
    {                                                                                                                  \
        "albedo", PARAM_STRING, "texture",                                                                             \
            "The surface's colour: as it is; its texture flattened; also evened out; its material's mean; or white.",  \
            .choices = "texture filtered smooth mean white"                                                            \
    }
#define HAZE_PARAM                                                                                                     \
    { "haze", PARAM_FLOAT, "1", "How thick water and fog are, against the trace; 0 clears them.", .max = 4 }
#define HAZE_COLOR_PARAM                                                                                               \
    { "haze_color", PARAM_COLOR, NULL, "What far surfaces fade into, in place of the traced haze." }
#define LIGHT_PARAM(doc)                                                                                               \
    { "light", PARAM_VECTOR, NULL, doc }
#define BUMP_PARAM                                                                                                     \
    { "bump", PARAM_FLOAT, "1", "How much of bump mapping bends the normal.", .max = 1 }

// What a stage is asked to paint.
typedef struct Spot {
    const GuidePoint *point;
    size_t pixel, home; // see Canvas.homes
    Vec3 albedo;        // as the stage's `albedo` asks
} Spot;

typedef struct Painter {
    Vec3 (*paint)(const void *data, const Spot *spot); // called from any thread
    const void *data;
    bool paints_background, spares_surfaces;
    bool is_final; // the colour already has the throughput and haze in it
} Painter;

// Replaces the colour of every chosen surface, and puts it back behind its haze.
void shading_repaint(const Stage *stage, Canvas *canvas, Painter painter);

// The unit vector toward the stage's `light`; by default up and to the right of the camera.
Vec3 shading_light(const Stage *stage, const Canvas *canvas);

static inline Vec3 shading_normal(const GuidePoint *point, float bump) {
    return vec3_normalize_or(vec3_lerp(point->normal, point->bumped, bump), point->normal);
}

// The cosine between the normal and the direction that would mirror the light into the camera.
static inline float shading_glint(const GuidePoint *point, Vec3 normal, Vec3 light) {
    return vec3_dot(normal, vec3_normalize_or(light + point->view, light));
}
