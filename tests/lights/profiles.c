// IES files against their own numbers, and the sky against the optical depth of air.
#include "lights/measure.h"
#include "math/color.h"

TestSuite(profiles, .init = workspace_open, .fini = workspace_close);

#define HEAD(counts) "IESNA:LM-63-2002\r\n[TEST] caf\351\r\nTILT=NONE\r\n1 -1 2 " counts " 1 2 0 0 0\r\n1 1 40\r\n"

static float intensity_toward(const char *file, const char *units, Vec3 direction) {
    workspace_write("lamp.ies", file);
    const Scene *scene = lit_scene(
        arena_format(workspace.arena, "LightSource 'point' 'string ies' 'lamp.ies' 'string iesunits' '%s'", units));
    direction = vec3_normalize(direction);
    return irradiance_by_shadow_rays(scene, direction, -direction, 16)[1];
}

Test(profiles, a_round_lamp_has_its_candelas_by_angle_from_the_nadir) {
    const char *file = HEAD("3 1") "0 45 90\r\n0\r\n1000, 500, 100\r\n";
    cr_expect_float_eq(intensity_toward(file, "candela", vec3(0, -1, 0)), 2, 0.01);
    cr_expect_float_eq(intensity_toward(file, "candela", vec3(0, -1, 1)), 1, 0.01);
    cr_expect_float_eq(intensity_toward(file, "peak", vec3(-1, -1, 0)), 0.5, 0.01);
    cr_expect_eq(intensity_toward(file, "peak", vec3(1, 1, 0)), 0);
}

Test(profiles, a_quarter_is_mirrored_all_round) {
    const char *file = HEAD("2 2") "0 90\n0 90\n500 500\n100 100";
    for (int side = -1; side <= 1; side += 2) {
        cr_expect_float_eq(intensity_toward(file, "candela", vec3((float)side, -1, 0)), 1, 0.01);
        cr_expect_float_eq(intensity_toward(file, "candela", vec3(0, -1, (float)side)), 0.2, 0.01);
    }
}

Test(profiles, a_file_that_is_cut_short_is_refused) {
    workspace_write("lamp.ies", HEAD("3 1") "0 45 90 0 1000 500");
    expect_scene_refused("WorldBegin LightSource 'point' 'string ies' 'lamp.ies'", "the candelas");
}

static Vec3 daylight(const char *sun, Vec3 normal) {
    const Scene *scene = lit_scene(arena_format(
        workspace.arena, "LightSource 'sky' 'float turbidity' 1 'float ground' 0 'vector3 sun' [%s]", sun));
    return irradiance_by_shadow_rays(scene, vec3_splat(0), normal, 1 << 14);
}

// Air's optical depth in green is 0.097, and half of what it scatters comes down; ozone takes 0.033.
Test(profiles, pure_air_turns_back_half_of_what_it_scatters) {
    cr_expect_float_eq(color_luminance(daylight("0 1 0", vec3(0, 1, 0))), PI * expf(-0.033f) / (1 + 0.5f * 0.097f),
                       0.04);
}

Test(profiles, shade_is_blue_and_a_low_sun_red) {
    Vec3 shade = daylight("1 1 0", vec3(-1, 0, 0)), sunset = daylight("1 0.03 0", vec3(1, 0, 0));
    cr_expect(shade[2] > 2 * shade[0] && sunset[0] > 2 * sunset[2]);
    cr_expect_lt(color_luminance(daylight("1 -0.1 0", vec3(0, 1, 0))), 0.01f * color_luminance(sunset), "twilight");
}
