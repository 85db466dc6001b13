// Scene text for this folder's tests, in which ' stands for ".
#pragma once

#include "support/render.h"
#include "support/scene_text.h"

#define TEXT(...) arena_format(workspace.arena, __VA_ARGS__)

// A level square that faces up.
static inline const char *level(double y, double reach) {
    return TEXT("AttributeBegin Translate 0 %g 0 Scale %g 1 %g Shape 'trianglemesh' 'integer indices' [0 1 2 0 2 3] "
                "'point3 P' [-1 0 -1  -1 0 1  1 0 1  1 0 -1] AttributeEnd\n",
                y, reach, reach);
}

static inline const char *uniform_medium(const char *name, const char *sigma_a, const char *sigma_s, const char *more) {
    return TEXT("MakeNamedMedium '%s' 'string type' 'homogeneous' 'rgb sigma_a' [%s] 'rgb sigma_s' [%s] %s\n", name,
                sigma_a, sigma_s, more);
}

// Adds a square film with a box filter.
static inline const char *with_film(int side, const char *text) {
    return with_double_quotes(
        TEXT("Film 'rgb' 'integer xresolution' %d 'integer yresolution' %d PixelFilter 'box'\n%s", side, side, text));
}

static inline Trace render_square(int side, int samples, const char *text) {
    return render_text(workspace.arena, with_film(side, text), samples);
}

static inline Vec3 mean_of(int samples, const char *text) {
    Trace trace = render_square(32, samples, text);
    return picture_mean(&trace.picture.color);
}

// Checks each pixel in the columns between these fractions of the picture, for several seeds. No sample may be dropped.
static inline void expect_pixels(int samples, const char *text, float x0, float x1, Vec3 wanted, float tolerance) {
    enum { PIXELS_ACROSS = 16, SEEDS = 3 };
    const char *path = workspace_write("pixels.pbrt", with_film(PIXELS_ACROSS, text));
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        Trace trace = render_text_with(workspace.arena, "", (JobOptions){.path = path, .has_seed = true, .seed = seed},
                                       (TraceOptions){.samples = samples});
        cr_assert_eq(trace.counts.dropped, 0);
        for (int y = 0; y < PIXELS_ACROSS; y++) {
            for (int x = (int)(x0 * PIXELS_ACROSS); x < (int)(x1 * PIXELS_ACROSS); x++) {
                Vec3 got = vec3_load(image_pixel(&trace.picture.color, x, y));
                cr_assert(mask_all(vec3_abs(got - wanted) <= tolerance),
                          "pixel %d, %d of seed %u is %g %g %g, not %g %g %g, in\n%s", x, y, seed, got[0], got[1],
                          got[2], wanted[0], wanted[1], wanted[2], text);
            }
        }
    }
}
