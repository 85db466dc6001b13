// What lessens noise must leave the picture as it is.
#include "integrators/scenes.h"

#include "support/files.h"

TestSuite(noise, .init = workspace_open, .fini = workspace_close);

#define OVER_FLOOR "LookAt 0 1 0  0 0 0  0 0 1 Camera 'orthographic' 'float screenwindow' [-0.01 0.01 -0.01 0.01]\n"

// Of the pixels, over their mean.
static float deviation(const Image *image) {
    float mean = picture_mean(image)[1], squares = 0;
    for (int i = 0; i < image->width * image->height; i++) {
        squares += square(image_pixel(image, i % image->width, i / image->width)[1] - mean);
    }
    return sqrtf(squares / (float)(image->width * image->height)) / mean;
}

// A ceiling hides 40 bright lamps and the sun. Without visibility, under 1 shadow ray in 20 would get through.
Test(noise, shadow_rays_go_to_the_lights_that_can_be_seen) {
    const char *lamps = "LightSource 'distant' 'point3 from' [0 1 0] 'point3 to' [0 0 0] 'rgb L' [0.1 0.1 0.1]";
    for (int i = 0; i < 40; i++) {
        lamps = TEXT("%s LightSource 'point' 'point3 from' [%g 4 %g]", lamps, sin(i), cos(i));
    }
    Trace trace = render_square(32, 16,
                                TEXT(OVER_FLOOR "Integrator 'path' 'integer maxdepth' 1 WorldBegin %s %s %s\n"
                                                "LightSource 'point' 'point3 from' [0 2 0] 'rgb I' [0.5 0.5 0.5]",
                                     level(0, 9), level(3, 9), lamps));
    expect_relative(picture_mean(&trace.picture.color), vec3_splat(0.5f * INV_PI / 8), 0.02f, "the floor");
    cr_expect_lt(deviation(&trace.picture.color), 0.3f);
}

// More than a cell can list, of sizes that rays hit too.
Test(noise, resampling_keeps_all_the_light_of_many_balls) {
    const char *balls = "";
    float wanted = 0;
    for (int i = 0; i < 30; i++) {
        Vec3 at = vec3_normalize(vec3(cosf(2.4f * (float)i), 0.3f + 0.05f * (float)i, sinf(2.4f * (float)i))) * 5;
        float radiance = 1 + (float)(i % 4);
        wanted += 0.5f * radiance * square(0.25f / 5) * at[1] / 5;
        balls = TEXT("%s AttributeBegin Translate %g %g %g AreaLightSource 'diffuse' 'rgb L' [%g %g %g]\n"
                     "Shape 'sphere' 'float radius' 0.25 AttributeEnd",
                     balls, at[0], at[1], at[2], radiance, radiance, radiance);
    }
    for (int samples = 1; samples <= 3; samples += 2) {
        const char *text =
            TEXT(OVER_FLOOR "Integrator 'path' 'integer maxdepth' 1 'integer lightsamples' %d WorldBegin %s %s",
                 samples, level(0, 9), balls);
        expect_relative(mean_of(64, text), vec3_splat(wanted), 0.01f, "the floor");
    }
}

Test(noise, a_sun_in_one_texel_is_nearly_as_smooth_as_a_distant_light) {
    Image sky = image_create(workspace.arena, 64, 32, 3);
    vec3_store(image_pixel(&sky, 0, 7), vec3_splat(1000));
    Trace trace = render_square(
        32, 4,
        TEXT(OVER_FLOOR
             "Integrator 'path' WorldBegin %s Rotate -90 1 0 0 LightSource 'infinite' 'string filename' '%s'",
             level(0, 9), workspace_write_image("sky.exr", &sky)));
    float angle = 7.5f / 32 * PI;
    expect_relative(picture_mean(&trace.picture.color),
                    vec3_splat(0.5f * INV_PI * 1000 * square(PI / 32) * sinf(angle) * cosf(angle)), 0.01f, "the floor");
    cr_expect_lt(deviation(&trace.picture.color), 0.02f);
}

// A limit on depth keeps paths in the true medium.
Test(noise, long_paths_in_water_change_its_light_by_under_one_percent) {
    const char *const depths[] = {"", "'integer maxdepth' 1000"};
    Trace traces[2];
    for (int i = 0; i < 2; i++) {
        traces[i] = render_square(
            32, 512,
            TEXT("MakeNamedMedium 'sea' 'string type' 'water' 'string jerlov' '3C' MediumInterface '' 'sea'\n"
                 "LookAt 0 -3 -3  0 -3 0  0 1 0 Camera 'perspective' Integrator 'photon' %s WorldBegin LightSource "
                 "'infinite' %s\n"
                 "MediumInterface 'sea' '' Material 'dielectric' 'float eta' 1.33 Shape 'ocean' 'float slope' 0 'float "
                 "swell' 0",
                 depths[i], level(-6, 500)));
    }
    expect_relative(picture_mean(&traces[0].picture.color), picture_mean(&traces[1].picture.color), 0.01f, "the water");
    cr_expect_lt(traces[0].counts.rays, traces[1].counts.rays);
}
