// The renderer against the light tracer of bench/, and that against a closed form.
#include "../../bench/light_tracer.h"
#include "integrators/scenes.h"

TestSuite(light_tracer, .init = workspace_open, .fini = workspace_close);

enum { SIDE = 16 };

static const char *const CAMERA = "LookAt 0 1 0  0 0 0  0 0 1 Camera 'perspective' 'float fov' 80\n";

Test(light_tracer, lights_a_floor_as_the_sun_and_sky_do) {
    const Scene *scene = load_scene(
        with_film(SIDE, TEXT("%s WorldBegin LightSource 'infinite' LightSource 'distant' 'point3 from' [3 4 0]\n"
                             "'point3 to' [0 0 0] 'rgb L' [3.14159 3.14159 3.14159] %s",
                             CAMERA, level(0, 1))));
    Image image = light_trace(scene, 1 << 22, 0, workspace.arena);
    expect_relative(picture_mean(&image), vec3_splat(0.5f * (1 + 0.8f)), 0.01f, "floor");
}

// Photons blur by the pixels' size, so the renderer gets more of those.
static void expect_agreement(const char *text, float reach) {
    Image wanted = light_trace(load_scene(with_film(SIDE, text)), 1 << 24, reach, workspace.arena);
    Trace trace = render_square(4 * SIDE, 128, text);
    cr_expect_eq(trace.counts.dropped, 0);
    for (int half = 0; half < 2; half++) {
        float x = 0.5f * (float)half;
        expect_relative(picture_mean_in(&trace.picture.color, x, 0, x + 0.5f, 1),
                        picture_mean_in(&wanted, x, 0, x + 0.5f, 1), 0.03f, TEXT("half %d", half));
    }
}

Test(light_tracer, agrees_on_a_caustic) {
    expect_agreement(TEXT("%s WorldBegin LightSource 'point' 'point3 from' [1.5 1.2 0] %s Translate 1.2 0.8 0 Material "
                          "'dielectric' Shape 'sphere' 'float radius' 0.25",
                          CAMERA, level(0, 2)),
                     0);
}

// The eye is outside it, because light that scatters beside the eye gives a light tracer endless variance.
Test(light_tracer, agrees_on_fog) {
    expect_agreement(TEXT("%s %s WorldBegin LightSource 'point' 'point3 from' [1.5 1.2 0] %s MediumInterface 'murk' '' "
                          "Material 'interface' Shape 'sphere' 'float radius' 0.7",
                          uniform_medium("murk", "0.5 0.3 0.2", "3 3 3", "'float g' 0.6"), CAMERA, level(0, 2)),
                     0);
}

Test(light_tracer, agrees_on_sunlight_under_waves) {
    expect_agreement(TEXT("%s %s WorldBegin LightSource 'distant' 'point3 from' [1 2 0] 'point3 to' [0 0 0] %s "
                          "Translate 0 1.5 0 MediumInterface 'ink' ''\n"
                          "Material 'dielectric' 'float eta' 1.33 Shape 'ocean'",
                          uniform_medium("ink", "0.5 0.3 0.2", "0 0 0", ""), CAMERA, level(0, 2)),
                     3);
}
