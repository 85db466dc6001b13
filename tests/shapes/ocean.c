#include "shapes/ocean.h"

#include "support/workspace.h"

TestSuite(ocean, .init = workspace_open, .fini = workspace_close);

static const Ocean ripples = {.slope = 0.1f, .shortest = 0.4f, .longest = 2, .seed = 5, .loop = 3};

Test(ocean, slopes_are_as_asked_and_belong_to_the_heights) {
    const HeightField *field = ocean_waves(&ripples, 0.7f, NULL, workspace.arena);
    int size = field->size;
    double slope2 = 0;
    double mismatch2 = 0;
    for (int i = 0; i < size * size; i++) {
        int row = i - i % size;
        float rise = field->heights[row + (i + 1) % size] - field->heights[row + (i + size - 1) % size];
        slope2 += square(field->slopes[i].x) + square(field->slopes[i].y);
        mismatch2 += square(rise * (float)size / (2 * field->tile) - field->slopes[i].x);
    }
    cr_expect_float_eq(sqrt(slope2) / size, 0.1, 0.01);
    cr_expect_lt(mismatch2, 1e-3 * slope2);
}

Test(ocean, waves_move_and_repeat_after_their_loop) {
    const float *start = ocean_waves(&ripples, 0, NULL, workspace.arena)->heights;
    const float *later = ocean_waves(&ripples, 0.3f, NULL, workspace.arena)->heights;
    const float *again = ocean_waves(&ripples, 3, NULL, workspace.arena)->heights;
    float moved = 0;
    for (int i = 0; i < 5000; i++) {
        moved = maxf(moved, fabsf(later[i] - start[i]));
        cr_assert_float_eq(again[i], start[i], 1e-5f);
    }
    cr_expect_gt(moved, 0.01f);
}
