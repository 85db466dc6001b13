#include "render/glints.h"

#include "math/color.h"

// The filter spreads a pixel over about 60, so what stands higher above its surroundings would show.
enum { REACH = 7, STANDS_OUT = 40, LEFT_BEHIND = 2 };

static float brightness(const Image *color, int x, int y) {
    return color_luminance(vec3_load(image_pixel(color, x, y)));
}

static float mean_around(const Image *color, int x, int y) {
    double sum = -brightness(color, x, y);
    int count = -1;
    for (int row = MAX(y - REACH, 0); row <= MIN(y + REACH, color->height - 1); row++) {
        for (int column = MAX(x - REACH, 0); column <= MIN(x + REACH, color->width - 1); column++, count++) {
            sum += brightness(color, column, row);
        }
    }
    return (float)(sum / MAX(count, 1));
}

// A geometric mean of the lit pixels, which glints cannot raise.
static float typical_brightness(const Image *color) {
    double logs = 0, lit = 0;
    for (size_t i = 0; i < image_area(color); i++) {
        float value = color_luminance(vec3_load(color->pixels + 3 * i));
        logs += value > 0 ? logf(value) : 0;
        lit += value > 0;
    }
    return lit > 0 ? (float)exp(logs / lit) : 0;
}

static void take_from(Image *images, int count, int x, int y, float kept, Glints *glints, Arena *arena) {
    for (int i = 0; i < count && images[i].pixels; i++) {
        float *at = image_pixel(&images[i], x, y);
        ARRAY_PUSH(arena, glints, (Glint){at, vec3_load(at) * (1 - kept)});
        vec3_store(at, vec3_load(at) * kept);
    }
}

Glints glints_take(Picture *picture, Arena *arena) {
    const Image *color = &picture->color;
    float typical = typical_brightness(color);
    Glints glints = {0};
    for (int y = 0; y < color->height; y++) {
        for (int x = 0; x < color->width; x++) {
            float own = brightness(color, x, y);
            float around = own > STANDS_OUT * typical ? maxf(mean_around(color, x, y), typical) : typical;
            if (own <= STANDS_OUT * around) {
                continue;
            }
            float kept = LEFT_BEHIND * around / own;
            take_from(picture->layers, LIGHT_LAYERS, x, y, kept, &glints, arena);
            take_from(picture->lobes, LOBE_LAYERS, x, y, kept, &glints, arena);
            take_from(picture->groups, LIMIT_LIGHT_GROUPS, x, y, kept, &glints, arena);
            for (int i = 0; i < LIGHT_LAYERS; i++) {
                image_pixel(&picture->layer_variance, x, y)[i] *= square(kept);
            }
        }
    }
    return glints;
}

void glints_put_back(const Glints *glints) {
    for (size_t i = 0; i < glints->count; i++) {
        vec3_store(glints->items[i].at, vec3_load(glints->items[i].at) + glints->items[i].light);
    }
}
