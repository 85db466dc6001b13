#include "image/mipmap.h"
#include "math/color.h"
#include "math/random.h"
#include "support/near.h"
#include "support/workspace.h"

TestSuite(mipmap, .init = workspace_open, .fini = workspace_close);

static const MipEncoding linear = {.gamma = 1};

static Vec3 sample(const MipMap *map, MipWrap wrap, float u, float v, float width) {
    MipSampler sampler = {map, wrap, .max_anisotropy = 8};
    return mipmap_sample(&sampler, vec3(u, v, 0), vec3(width, 0, 0), vec3(0, width, 0));
}

Test(mipmap, any_size_keeps_its_mean) {
    static const int sizes[][2] = {{1, 1}, {1, 7}, {16, 16}, {37, 5}, {255, 3}};
    Rng rng = rng_seeded(1, 0);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        int count = sizes[i][0] * sizes[i][1];
        RawImage image = {sizes[i][0], sizes[i][1], 3, .floats = ARENA_ARRAY(workspace.arena, float, 3 * count)};
        Vec3 sum = {0};
        for (int texel = 0; texel < count; texel++) {
            Vec3 color = 5 * rng_vec4(&rng);
            vec3_store(&image.floats[3 * texel], color);
            sum += color;
        }
        MipMap map;
        mipmap_build(&map, &image, linear, workspace.arena);
        expect_relative(sample(&map, MIP_REPEAT, 0.3f, 0.9f, 1e18f), sum / (float)count, 1e-5f, "the coarsest level");
    }
}

Test(mipmap, bytes_stay_bytes_and_average_in_linear_light) {
    uint8_t bytes[] = {0, 0, 255, 255};
    MipMap map;
    mipmap_build(&map, &(RawImage){2, 1, 2, bytes}, (MipEncoding){.is_srgb = true}, workspace.arena);
    cr_expect(!map.is_float && !map.is_opaque && map.levels[0].texels == bytes);
    const uint8_t *mean = map.levels[1].texels;
    cr_expect_float_eq(mean[0], 255 * srgb_from_linear(0.5f), 0.55);
    cr_expect_float_eq(mean[1], 127.5, 0.55);
}

Test(mipmap, every_flat_grey_survives_halving) {
    for (int grey = 0; grey < 256; grey++) {
        uint8_t bytes[9];
        memset(bytes, grey, sizeof bytes);
        MipMap map;
        mipmap_build(&map, &(RawImage){3, 3, 1, bytes}, (MipEncoding){.is_srgb = true}, workspace.arena);
        cr_expect_eq(*(const uint8_t *)map.levels[1].texels, grey);
    }
}

Test(mipmap, wraps) {
    float texels[] = {1, 2, 4, 8};
    MipMap map;
    mipmap_build(&map, &(RawImage){2, 2, 1, .floats = texels}, linear, workspace.arena);
    static const float at_left_edge[] = {
        [MIP_REPEAT] = 1.5f, [MIP_CLAMP] = 1, [MIP_BLACK] = 0.5f, [MIP_OCTAHEDRAL] = 2.5f};
    for (MipWrap wrap = MIP_REPEAT; wrap <= MIP_OCTAHEDRAL; wrap++) {
        expect_near(sample(&map, wrap, 0, 0.75f, 0), vec3_splat(at_left_edge[wrap]), 1e-6f, "the edge");
        cr_expect(vec3_is_finite(sample(&map, wrap, -1e18f, 1e18f, 0.7f)));
    }
}

Test(mipmap, values_that_are_not_finite_become_black) {
    float texels[] = {NAN, INFINITY, 2, 6};
    MipMap map;
    mipmap_build(&map, &(RawImage){2, 2, 1, .floats = texels}, linear, workspace.arena);
    expect_near(sample(&map, MIP_REPEAT, 0.5f, 0.5f, 2), vec3_splat(2), 0, "the mean");
}

// A step in the filter would show as a line across a floor.
Test(mipmap, the_filter_widens_smoothly) {
    enum { SIDE = 64 };
    float texels[SIDE * SIDE];
    Rng rng = rng_seeded(2, 0);
    for (int i = 0; i < SIDE * SIDE; i++) {
        texels[i] = rng_float(&rng);
    }
    MipMap map;
    mipmap_build(&map, &(RawImage){SIDE, SIDE, 1, .floats = texels}, linear, workspace.arena);
    MipSampler sampler = {&map, .max_anisotropy = 8};
    for (int stretch = 1; stretch <= 16; stretch *= 2) {
        float worst = 0;
        float last = sample(&map, MIP_REPEAT, 0.31f, 0.62f, 0)[0];
        for (int step = 0; step < 10000; step++) {
            float length = 0.001f * powf(1.001f, (float)step);
            float value = mipmap_sample(&sampler, vec3(0.31f, 0.62f, 0), vec3(length / (float)stretch, 0, 0),
                                        vec3(0, length, 0))[0];
            worst = maxf(worst, fabsf(value - last));
            last = value;
        }
        cr_expect_lt(worst, 0.005f, "a step of %g at stretch %d", worst, stretch);
    }
}
