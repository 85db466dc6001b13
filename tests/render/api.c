#include "shoal/shoal.h"

#include "support/drop_scene.h"
#include "support/near.h"
#include "support/program.h"
#include "support/render.h"

#include <float.h>
#include <omp.h>

TestSuite(api, .init = workspace_open, .fini = workspace_close);

static void keep_message(void *user, ShoalSeverity severity, const char *message) {
    const Diag *captured = user;
    if (severity == SHOAL_ERROR) {
        captured->sink(captured->user, SEVERITY_ERROR, message);
    }
}

static ShoalScene *load_text(const char *text) {
    ShoalLoadOptions options = {.size = sizeof options, keep_message, &workspace.diag, .threads = 1};
    return shoal_scene_load(workspace_write("scene.pbrt", text), &options);
}

static Image pixels_of(const ShoalPicture *picture, ShoalLayer layer) {
    ShoalPixels pixels = shoal_picture_pixels(picture, layer);
    cr_assert_not_null(pixels.values, "%s", workspace.messages);
    return (Image){pixels.width, pixels.height, pixels.channels, (float *)pixels.values};
}

Test(api, renders_what_the_program_does_and_leaves_the_thread_alone) {
    omp_set_num_threads(2);
    ShoalScene *scene = load_text(DROP_SCENE);
    ShoalPicture *reseeded = shoal_render(scene, &(ShoalRenderOptions){sizeof(ShoalRenderOptions), .seed = 5});
    ShoalPicture *picture = shoal_render(scene, NULL);
    shoal_scene_free(scene);
    volatile float smallest_normal = FLT_MIN;
    cr_expect(omp_get_max_threads() == 2 && smallest_normal / 2 > 0);

    Trace wanted = render_text(workspace.arena, DROP_SCENE, 3);
    Image linear = pixels_of(picture, SHOAL_LAYER_LINEAR);
    Image other = pixels_of(reseeded, SHOAL_LAYER_LINEAR);
    cr_expect_eq(picture_difference(&linear, &wanted.picture.color), 0);
    cr_expect_gt(picture_difference(&other, &linear), 0.01f);
    cr_expect_null(shoal_picture_pixels(picture, SHOAL_LAYER_CAUSTIC).values);
    shoal_picture_free(picture);
    shoal_picture_free(reseeded);
}

static bool cancel_at_a_quarter(void *user, double fraction) {
    *(double *)user = fraction;
    return fraction < 0.25;
}

Test(api, cancelling_gives_the_picture_so_far) {
    ShoalScene *scene = load_text(DROP_SCENE);
    double last_fraction = 0;
    ShoalRenderOptions options = {sizeof options, cancel_at_a_quarter, &last_fraction, .samples = 8, .layers = true};
    ShoalPicture *picture = shoal_render(scene, &options);
    cr_expect(shoal_picture_samples(picture) == 2 && last_fraction == 0.25);
    Trace wanted = render_text(workspace.arena, DROP_SCENE, 2);
    Image caustic = pixels_of(picture, SHOAL_LAYER_CAUSTIC);
    cr_expect_eq(picture_difference(&caustic, &wanted.picture.layers[LAYER_CAUSTIC]), 0);
    shoal_picture_free(picture);
    shoal_scene_free(scene);
}

Test(api, a_picture_is_styled_after_its_scene_has_gone) {
    ShoalScene *scene = load_text("Film \"rgb\" \"integer xresolution\" 8 \"integer yresolution\" 8\n"
                                  "Stylize \"flat\" \"rgb color\" [0.5 0.25 0]\n"
                                  "WorldBegin\nShape \"sphere\"\n");
    ShoalPicture *picture = shoal_render(scene, NULL);
    shoal_scene_free(scene);
    ShoalPicture *own = shoal_stylize(picture, NULL, NULL);
    ShoalPicture *changed = shoal_stylize(picture, NULL, (const char *[]){"flat.color=0 0 1", NULL});
    ShoalPicture *none = shoal_stylize(picture, "none", NULL);
    cr_expect_null(shoal_stylize(picture, "watercolur", NULL));
    expect_message("watercolor");
    shoal_picture_free(picture);

    Image blue = pixels_of(changed, SHOAL_LAYER_SHOWN);
    Image unlit = pixels_of(none, SHOAL_LAYER_SHOWN);
    expect_near(picture_mean(&blue), vec3(0, 0, 1), 0.01f, "the changed style");
    expect_near(picture_mean(&unlit), vec3_splat(0), 0, "no style");
    cr_assert(shoal_picture_write(own, workspace_path("a.exr")));
    Image written = workspace_image("a.exr");
    expect_near(picture_mean(&written), vec3(0.5f, 0.25f, 0), 0.01f, "the scene's style");
    shoal_picture_free(own);
    shoal_picture_free(changed);
    shoal_picture_free(none);
}

Test(api, failures_are_messages) {
    cr_expect_null(load_text("WorldBegin\nShape \"spere\"\n"));
    expect_message("did you mean 'sphere'");
    ShoalScene *scene = load_text(DROP_SCENE);
    cr_expect_null(shoal_render(scene, &(ShoalRenderOptions){.samples = 1}));
    expect_message("size");
    ShoalPicture *picture = shoal_render(scene, NULL);
    cr_expect_not(shoal_picture_write(picture, workspace_path("nowhere/a.png")));
    expect_message("nowhere");
    cr_expect_null(shoal_stylize(picture, "gooch", NULL));
    expect_message("guides");
    shoal_picture_free(picture);
    shoal_scene_free(scene);
}
