// A line fitted to each window's colours against a guide, as in He, Sun and Tang's guided filter (2010).
#include "render/silhouettes.h"

#include "math/color.h"

enum { REACH = 2 };

static const float least_step = 0.3f; // in clearness, across a silhouette
static const float deviations = 2;

static float clearness_at(const Picture *picture, int x, int y) {
    return image_pixel(&picture->doubts, x, y)[DOUBT_CLEARNESS];
}

typedef struct Coverage {
    float clearness; // a little blurred, since that is noisy too
    float mixedness; // from 0 for a pixel that is all of one side, to 1 for one that both share
} Coverage;

static Coverage coverage_at(const Picture *picture, int x, int y) {
    const float taps[] = {0.2f, 0.6f, 0.2f};
    float own = clearness_at(picture, x, y), least = own, most = own, blurred = 0;
    for (int i = 0; i < 9; i++) {
        float other = clearness_at(picture, clampi(x + i % 3 - 1, 0, picture->color.width - 1),
                                   clampi(y + i / 3 - 1, 0, picture->color.height - 1));
        least = minf(least, other);
        most = maxf(most, other);
        blurred += taps[i % 3] * taps[i / 3] * other;
    }
    return (Coverage){
        blurred, most - least < least_step ? 0 : saturate(20 * minf(blurred - least, most - blurred) / (most - least))};
}

static Vec3 fitted(const Picture *picture, int x, int y, float clearness) {
    float count = 0, sum = 0, squares = 0;
    Vec3 colors = {0}, products = {0};
    for (int row = MAX(y - REACH, 0); row <= MIN(y + REACH, picture->color.height - 1); row++) {
        for (int column = MAX(x - REACH, 0); column <= MIN(x + REACH, picture->color.width - 1); column++) {
            float step = clearness_at(picture, column, row) - clearness;
            Vec3 color = vec3_load(image_pixel(&picture->color, column, row));
            count++;
            sum += step;
            squares += step * step;
            colors += color;
            products += color * step;
        }
    }
    return vec3_max((colors * squares - products * sum) / (count * squares - sum * sum), vec3_splat(0));
}

void silhouettes_mend(Picture *picture, Arena *arena) {
    Arena *scratch = arena_create(arena);
    Image mended = image_create(scratch, picture->color.width, picture->color.height, 3);
#pragma omp parallel for
    for (int y = 0; y < mended.height; y++) {
        for (int x = 0; x < mended.width; x++) {
            Vec3 color = vec3_load(image_pixel(&picture->color, x, y));
            Coverage coverage = coverage_at(picture, x, y);
            if (coverage.mixedness > 0) {
                float variance = 0;
                for (int i = 0; i < LIGHT_LAYERS; i++) {
                    variance += image_pixel(&picture->layer_variance, x, y)[i];
                }
                Vec3 change = fitted(picture, x, y, coverage.clearness) - color;
                float size = color_luminance(vec3_abs(change));
                color += change * coverage.mixedness * minf(1, deviations * sqrtf(variance) / maxf(size, 1e-30f));
            }
            vec3_store(image_pixel(&mended, x, y), color);
        }
    }
    memcpy(picture->color.pixels, mended.pixels, 3 * image_area(&mended) * sizeof(float));
    arena_destroy(scratch);
}
