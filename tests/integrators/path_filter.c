// The path-space filter, against renders without it.
#include "integrators/scenes.h"

TestSuite(path_filter, .init = workspace_open, .fini = workspace_close);

enum { SIDE = 64, BLOCKS = 4 };

// A shiny ball on a chequered floor, whose squares are black in one channel each, under a lamp and a sky, in fog.
static const char *foggy_floor(const char *scope) {
    return TEXT("%s MediumInterface 'fog' LookAt 0 2 -12  0 0.3 0  0 1 0 Camera 'perspective' 'float fov' 8\n"
                "Integrator 'photon' 'string share' '%s' WorldBegin LightSource 'infinite' MediumInterface 'fog'\n"
                "Texture 'squares' 'spectrum' 'checkerboard' 'float uscale' 80 'float vscale' 80\n"
                "    'rgb tex1' [0.8 0.3 0] 'rgb tex2' [0 0.3 0.8]\n"
                "Material 'diffuse' 'texture reflectance' 'squares' %s\n"
                "AttributeBegin Translate 0 0.4 0 Material 'coateddiffuse' 'float roughness' 0.1\n"
                "    Shape 'sphere' 'float radius' 0.4 AttributeEnd\n"
                "AreaLightSource 'diffuse' 'rgb L' [5 5 5] ReverseOrientation %s\n"
                "AreaLightSource 'diffuse' 'rgb L' [0 0 0] ReverseOrientation\n"
                "MediumInterface 'fog' '' Material 'interface' Shape 'sphere' 'float radius' 20",
                uniform_medium("fog", "0.01 0.01 0.01", "0.02 0.04 0.06", "'float g' 0.5"), scope, level(0, 8),
                level(3, 1));
}

static float noise_between_seeds(const char *scope) {
    const char *text = with_film(SIDE, foggy_floor(scope));
    Trace traces[2];
    for (uint32_t i = 0; i < 2; i++) {
        traces[i] = render_text_with(workspace.arena, text, (JobOptions){.has_seed = true, .seed = i},
                                     (TraceOptions){.samples = 8});
    }
    float sum = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        Vec3 difference = vec3_load(image_pixel(&traces[0].picture.layers[LAYER_INDIRECT], i % SIDE, i / SIDE)) -
                          vec3_load(image_pixel(&traces[1].picture.layers[LAYER_INDIRECT], i % SIDE, i / SIDE));
        sum += vec3_dot(difference, difference);
    }
    return sum;
}

Test(path_filter, keeps_the_light_of_each_part_of_the_picture) {
    Trace shared = render_square(SIDE, 256, foggy_floor("media"));
    Trace alone = render_square(SIDE, 256, foggy_floor("none"));
    for (int i = 0; i < BLOCKS * BLOCKS; i++) {
        int row = i / BLOCKS;
        float x = (float)(i % BLOCKS) / BLOCKS;
        float y = (float)row / BLOCKS;
        expect_relative(picture_mean_in(&shared.picture.color, x, y, x + 1.0f / BLOCKS, y + 1.0f / BLOCKS),
                        picture_mean_in(&alone.picture.color, x, y, x + 1.0f / BLOCKS, y + 1.0f / BLOCKS), 0.02f,
                        TEXT("block %d", i));
    }
}

Test(path_filter, lessens_the_noise_of_indirect_light) {
    cr_expect_lt(noise_between_seeds("media"), 0.5f * noise_between_seeds("none"));
}

Test(path_filter, the_path_tracer_filters_only_when_told_to) {
    const char *text = with_film(SIDE, foggy_floor("all"));
    JobOptions options[] = {{.integrator = "path"}, {.integrator = "path"}, {.integrator = "path"}};
    params_set_string(&options[1].transport, workspace.arena, "share", "none");
    params_set_string(&options[2].transport, workspace.arena, "share", "all");
    Trace traces[COUNT_OF(options)];
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        traces[i] = render_text_with(workspace.arena, text, options[i], (TraceOptions){.samples = 32});
    }
    cr_expect_eq(picture_difference(&traces[0].picture.color, &traces[1].picture.color), 0);
    cr_expect_gt(picture_difference(&traces[2].picture.color, &traces[0].picture.color), 0);
    expect_relative(picture_mean(&traces[2].picture.color), picture_mean(&traces[0].picture.color), 0.01f, "mean");
}

// Ragged tiles must still cover each pixel once.
Test(path_filter, samples_every_pixel_once_a_pass) {
    Trace trace = render_square(37, 20, foggy_floor("all"));
    cr_expect_eq(trace.counts.samples, 37 * 37 * 20);
    const double *sums = film_sums(&trace.film);
    size_t stride = film_sum_count(&trace.film) / ((size_t)37 * 37);
    for (size_t i = 0; i < (size_t)37 * 37; i++) {
        cr_assert_eq(sums[i * stride + 3], 20, "pixel %zu", i);
    }
}
