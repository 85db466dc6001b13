// Every build of the kernel gives the same picture. A path's numbers do not depend on its lane, so only rounding, and
// the few choices that it tips, may differ.
#include "math/widths.h"
#include "integrators/scenes.h"

#include "support/files.h"

#include <omp.h>
#include <stdlib.h>

TestSuite(widths, .init = workspace_open, .fini = workspace_close);

enum { SIDE = 37, SAMPLES = 8 }; // no multiple of any width

#define EYE "LookAt 0 2 -6  0 0.5 0  0 1 0 Camera 'perspective' 'float fov' 45 "
#define PATH "Integrator 'path' 'integer maxdepth' 6 "

static Image render_at(const char *lanes, int threads, const char *text) {
    setenv("SHOAL_LANES", lanes, true);
    omp_set_num_threads(threads);
    Trace trace = render_square(SIDE, SAMPLES, text);
    cr_expect_eq(width_lanes(), strtol(lanes, NULL, 10));
    cr_expect_eq(trace.counts.dropped, 0, "%s lanes, in\n%s", lanes, text);
    return trace.picture.color;
}

static void expect_agreement(const char *text) {
    static const char *const widths[] = {"1", "4", "8", "16"};
    Image first = render_at("1", 1, text);
    cr_assert_gt(vec3_largest(picture_mean(&first)), 0.005f, "too dark to judge:\n%s", text);
    for (size_t i = 0; i < COUNT_OF(widths); i++) {
        Diag silent = diag_silent();
        setenv("SHOAL_LANES", widths[i], true);
        if (!widths_check(&silent)) {
            cr_assert_str_eq(widths[i], "8"); // the only one that a processor may lack
            continue;
        }
        Image image = render_at(widths[i], 3, text), alone = i == 0 ? first : render_at(widths[i], 1, text);
        cr_expect_eq(picture_difference(&image, &alone), 0, "threads matter at %s lanes, in\n%s", widths[i], text);
        int differing = 0;
        for (size_t k = 0; k < image_area(&image); k++) {
            Vec3 got = vec3_load(image.pixels + 3 * k), wanted = vec3_load(first.pixels + 3 * k);
            differing += !mask_all(vec3_abs(got - wanted) <= 0.01f * vec3_abs(wanted) + 1e-3f);
        }
        cr_expect_leq(differing, SIDE * SIDE / 50, "%d pixels differ at %s lanes, in\n%s", differing, widths[i], text);
    }
}

static const char *ball_on_floor(const char *settings, const char *lights, const char *material) {
    return TEXT("%s WorldBegin %s %s AttributeBegin %s Translate 0 1 0 Shape 'sphere' Translate 2 0 0 Rotate 70 1 0 0 "
                "Shape 'cylinder' 'float radius' 0.6 AttributeEnd",
                settings, lights, level(0, 4), material);
}

static const char *const SKY_AND_LAMP =
    "LightSource 'infinite' 'rgb L' [0.2 0.3 0.4] AttributeBegin AreaLightSource 'diffuse' 'rgb L' [9 8 7] "
    "Translate -2 4 -1 Shape 'sphere' 'float radius' 0.5 AttributeEnd";

Test(widths, agree_on_materials) {
    static const char *const materials[] = {
        "'diffuse'",
        "'conductor'",
        "'conductor' 'float uroughness' 0.1 'float vroughness' 0.3",
        "'dielectric'",
        "'dielectric' 'float roughness' 0.2",
        "'thindielectric'",
        "'coateddiffuse' 'float roughness' 0.1",
        "'coatedconductor' 'float conductor.roughness' 0.1",
        "'diffusetransmission'",
        "'subsurface'",
        "'dielectric' 'float abbe' 20 'integer priority' 1",
        ("'openpbr' 'float coat_weight' 0.5 'float fuzz_weight' 0.5 'float thin_film_weight' 1 "
         "'float base_metalness' 0.5"),
        "'openpbr' 'float transmission_weight' 1 'float transmission_depth' 1 'rgb transmission_color' [0.9 0.5 0.2]",
        "'disney' 'float clearcoat' 1 'float spectrans' 0.5",
        "'hair' Shape 'curve' 'point3 P' [-2 0 0  -2 1 0  -1 2 0  -2 3 0] 'float width' 0.5",
        "'interface'",
        "'matte' 'float sigma' 20",
        "'plastic'",
        "'substrate'",
        "'translucent'",
        "'uber' 'rgb Kr' [0.2 0.2 0.2]",
        ("'shader' 'string Kd' 'position 3 * 4 fbm abs uv 5 * voronoi * position x 9 * sin 2 pow +' 'float Ks' 0.1 "
         "'string bump' 'position 4 * noise 0.05 *'"),
    };
    for (size_t i = 0; i < COUNT_OF(materials); i++) {
        expect_agreement(ball_on_floor(EYE PATH, SKY_AND_LAMP, TEXT("Material %s", materials[i])));
    }
}

Test(widths, agree_on_lights) {
    Image map = image_create(workspace.arena, 8, 8, 3);
    for (size_t i = 0; i < 3 * image_area(&map); i++) {
        map.pixels[i] = (float)(i * i % 11) / 8;
    }
    const char *path = workspace_write_image("map.exr", &map);
    const char *many = "";
    for (int i = 0; i < 40; i++) {
        many = TEXT(
            "%s AttributeBegin Translate %d 3 %d AreaLightSource 'diffuse' 'bool twosided' true 'rgb L' [%d 5 5] %s "
            "AttributeEnd",
            many, i % 8 - 4, i / 8 - 2, i, i % 3 ? level(0, 0.1) : "Shape 'sphere' 'float radius' 0.1");
    }
    const char *lights[] = {
        many,
        "LightSource 'sky'",
        ("LightSource 'point' 'point3 from' [1 4 -2] 'float scale' 20 "
         "LightSource 'spot' 'point3 from' [0 5 0] 'point3 to' [0 0 0] 'float scale' 20"),
        TEXT("LightSource 'distant' 'point3 from' [1 2 -1] LightSource 'infinite' 'string filename' '%s'", path),
        TEXT("AttributeBegin Translate 0 2 -5 LightSource 'projection' 'string filename' '%s' 'float scale' 20 "
             "LightSource 'goniometric' 'string filename' '%s' 'float scale' 20 AttributeEnd",
             path, path),
    };
    for (size_t i = 0; i < COUNT_OF(lights); i++) {
        expect_agreement(ball_on_floor(EYE PATH, lights[i], ""));
    }
}

Test(widths, agree_on_cameras) {
    const char *lens = workspace_write("singlet.dat", "0 1 0 30\n50 5 1.5 40\n-50 0 1 40\n");
    const char *cameras[] = {"'perspective' 'float lensradius' 0.2 'float focaldistance' 6", "'orthographic'",
                             "'spherical'",
                             TEXT("'realistic' 'string lensfile' '%s' 'bool simpleweighting' true", lens)};
    for (size_t i = 0; i < COUNT_OF(cameras); i++) {
        expect_agreement(
            ball_on_floor(TEXT("LookAt 0 2 -6  0 0.5 0  0 1 0 Camera %s " PATH, cameras[i]), SKY_AND_LAMP, ""));
    }
}

Test(widths, agree_on_media) {
    static const char *const media[] = {
        "'homogeneous' 'rgb sigma_s' [0.5 1 2] 'rgb Le' [0.1 0 0] 'float g' 0.5",
        "'water' 'string jerlov' '3C' 'string density' 'position 2 * noise 1 +'",
        "'uniformgrid' 'integer nx' 2 'float density' [1 4] 'point3 p0' [-1 0 -1] 'point3 p1' [1 2 1]",
    };
    for (size_t i = 0; i < COUNT_OF(media); i++) {
        const char *filling =
            TEXT("MakeNamedMedium 'm' 'string type' %s MediumInterface 'm' '' Material 'interface'", media[i]);
        expect_agreement(ball_on_floor(EYE "Integrator 'volpath'", SKY_AND_LAMP, filling));
    }
}

Test(widths, agree_under_the_ocean) {
    expect_agreement(
        TEXT("%s MediumInterface '' 'sea' LookAt 0 -3 -6  0 -2 0  0 1 0 Camera 'perspective' Integrator 'volpath' "
             "WorldBegin MediumInterface '' '' LightSource 'distant' 'point3 from' [1 3 1] AttributeBegin "
             "MediumInterface 'sea' '' Material 'dielectric' 'float eta' 1.33 Shape 'ocean' AttributeEnd "
             "MediumInterface 'sea' 'sea' %s",
             uniform_medium("sea", "0.1 0.03 0.02", "0.05 0.05 0.05", ""), level(-5, 50)));
}

Test(widths, a_width_that_does_not_exist_is_refused) {
    setenv("SHOAL_LANES", "7", true);
    expect_scene_refused("WorldBegin Shape 'sphere'", "must be 1, 4, 8 or 16");
}
