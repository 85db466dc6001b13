#include "fixture.h"
#include "math/transform.h"

#include <stdio.h>

TestSuite(animation, .init = workspace_open, .fini = workspace_close);

enum { FPS = 24, PERIOD = 4 };

// A cube about the y axis, which is the one that the turntable turns on.
static const char CUBE[] = "v -1 -1 -1\nv 1 -1 -1\nv -1 1 -1\nv 1 1 -1\nv -1 -1 1\nv 1 -1 1\nv -1 1 1\nv 1 1 1\n"
                           "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n";

static GuidedPicture read_frame(const char *name) {
    GuidedPicture frame;
    cr_assert(guided_read(workspace_path(name), workspace.arena, &workspace.diag, &frame), "%s", workspace.messages);
    return frame;
}

static bool is_inside_model(const Guides *guides, int x, int y) {
    for (int i = 0; i < 25; i++) {
        const GuidePoint *point = &guides->points[clampi(y + i / 5 - 2, 0, guides->height - 1) * guides->width +
                                                  clampi(x + i % 5 - 2, 0, guides->width - 1)];
        if (point->next || strcmp(guides->materials[point->material].group, "model") != 0) {
            return false;
        }
    }
    return true;
}

// Pixels from the picture's centre, at a focal length of 1, with y downward.
static Vec2 project(const Guides *guides, Vec3 from_camera) {
    Vec3 local = frame_to_local(&guides->camera, from_camera);
    return (Vec2){local[0] / local[2], -local[1] / local[2]};
}

// Catmull-Rom, since a bilinear look-up would blur the paper's grain and count that as change.
static float value_at(const Image *image, float x, float y) {
    float sum = 0;
    for (int i = 0; i < 16; i++) {
        int taps[2] = {(int)x + i % 4 - 1, (int)y + i / 4 - 1};
        float weight = 1;
        for (int axis = 0; axis < 2; axis++) {
            float t = fabsf((axis ? y : x) - taps[axis]);
            weight *= t < 1 ? (1.5f * t - 2.5f) * t * t + 1 : ((2.5f - 0.5f * t) * t - 4) * t + 2;
        }
        sum += weight * color_at(image, taps[0], taps[1])[0];
    }
    return sum;
}

// The mean change of a point on the model from one frame to the next. The motion comes from the turntable's known
// rate, and not from the positions that carry the paper.
static float compensated_change(const GuidedPicture frames[2], const char *stage, const char *anchor) {
    Image images[2];
    for (int i = 0; i < 2; i++) {
        images[i] = styled(
            &frames[i],
            "Stylize 'flat' 'rgb color' [.3 .3 .3] 'rgb background' [.3 .3 .3] Stylize '%s' 'string anchor' '%s'",
            stage, anchor);
    }
    const Guides *guides = &frames[0].guides;
    Transform turn = transform_rotate(360.0f / (FPS * PERIOD), vec3(0, 1, 0));
    float focal = (0.5f * guides->width - 0.5f) / project(guides, -guides->points[guides->width - 1].view).x;
    float sum = 0;
    int count = 0;
    for (int i = 0; i < guides->width * guides->height; i++) {
        Vec2 moved =
            project(guides, transform_point(&turn, guides->origin + guides->points[i].position) - guides->origin);
        float x = focal * moved.x + 0.5f * guides->width - 0.5f;
        float y = focal * moved.y + 0.5f * guides->height - 0.5f;
        if (is_inside_model(guides, i % guides->width, i / guides->width) &&
            is_inside_model(&frames[1].guides, (int)x, (int)y)) {
            sum += fabsf(value_at(&images[1], x, y) - images[0].pixels[3 * (size_t)i]);
            count++;
        }
    }
    cr_assert_gt(count, 3000);
    return sum / count;
}

Test(animation, paper_and_hatching_ride_on_a_turning_model) {
    workspace_write("cube.obj", CUBE);
    expect_done(run_shoal(
        "render cube.obj --turntable %d --fps %d --frames 0:1 --resolution 256x256 --spp 1 --guides -o f%%d.exr",
        PERIOD, FPS));
    GuidedPicture frames[] = {read_frame("f0.exr"), read_frame("f1.exr")};
    const char *stages[] = {"watercolor", "hatch"};
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        float carried = compensated_change(frames, stages[i], "surface");
        float fixed = compensated_change(frames, stages[i], "screen");
        printf("%s changes by %.3f of what it does when fixed to the screen\n", stages[i], carried / fixed);
        cr_expect_lt(carried, fixed / 4, "%s", stages[i]);
        cr_expect_eq(compensated_change(frames, stages[i], "auto"), carried);
    }
}

// The mean difference between neighbouring pixels, which falls as the grain grows.
static float roughness(const Image *image) {
    float sum = 0;
    for (int y = 0; y < SIDE; y++) {
        for (int x = 1; x < SIDE; x++) {
            sum += fabsf(color_at(image, x, y)[0] - color_at(image, x - 1, y)[0]);
        }
    }
    return sum / (SIDE * (SIDE - 1));
}

Test(animation, carried_paper_keeps_its_scale_at_any_distance) {
    float first = 0;
    for (int i = 0; i < 8; i++) {
        GuidedPicture wall =
            traced("Camera 'perspective' 'float fov' 20 " FILM "WorldBegin Scale 9 9 %f " WALL, 0.05f * powf(2.3f, i));
        Image image = styled(
            &wall, "Stylize 'flat' Stylize 'watercolor' 'string anchor' 'surface' 'float flow' 0 'float blooms' 0");
        first = i == 0 ? roughness(&image) : first;
        cr_expect_float_eq(roughness(&image), first, 0.25f * first, "step %d: %g, not %g", i, roughness(&image), first);
    }
}

Test(animation, paper_stays_on_the_screen_where_the_surface_is_lost_in_haze) {
    const char *style = "Stylize 'flat' 'float haze' 0 Stylize 'watercolor' 'string anchor'";
    for (int is_hazy = 0; is_hazy < 2; is_hazy++) {
        GuidedPicture wall = traced("MakeNamedMedium 'fog' 'string type' 'homogeneous' 'rgb sigma_s' [0 0 0] 'float "
                                    "scale' %d MediumInterface '' 'fog' " FLAT_VIEW WALL,
                                    is_hazy);
        Image carried = styled(&wall, "%s 'surface' 'float wobble' 0", style);
        Image fixed = styled(&wall, "%s 'screen' 'float wobble' 0", style);
        cr_expect_eq(largest_difference(&carried, &fixed) == 0, is_hazy);
    }
}
