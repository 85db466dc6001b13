#include "formats/quake/demo/demo.h"
#include "formats/quake/files.h"
#include "math/random.h"

TestSuite(quake_demos, .init = workspace_open, .fini = workspace_close);

static const Vec3 AHEAD = {1, 0, 0};

static const Scene *play(Blob demo, float time) {
    const Wall door[] = {{"red", {100, -60, 0}, {0, 0, 20}, {0, 20, 0}, 1}, {0}};
    save("game/maps/a.bsp", make_bsp((Room){WORLD SPAWN "{ 'classname' 'light' 'origin' '0 0 120' 'light' '150' }"
                                                        "{ 'classname' 'light' 'origin' '-100 100 20' 'light' '60' "
                                                        "'style' '32' 'targetname' 'a' 'spawnflags' '1' }",
                                            .extras = door}));
    save("game/progs/a.mdl", make_mdl());
    save("game/a.dem", demo);
    return try_in_game("a.dem", (InputOptions){.is_animation = true}, time, NULL);
}

Test(quake_demos, every_protocol_moves_the_eye_the_models_and_the_doors_between_messages) {
    const int protocols[] = {15, 666, 999};
    for (size_t i = 0; i < COUNT_OF(protocols); i++) {
        const Scene *scene = play(make_demo(protocols[i]), 0.25f);
        cr_assert_not_null(scene, "%s", workspace.messages);
        cr_expect_eq(workspace.diag.warnings, 0, "%s", workspace.messages);
        expect_near(scene->settings.view.camera_to_world.still.origin, vec3(-75, 0, 46), 1e-2f, "the eye");
        cr_expect_float_eq(surface_along(scene, vec3(0, 26, 1), AHEAD).position[0], 60, 0.1,
                           "half way from frame 0 to 2");
        cr_expect_float_eq(surface_along(scene, vec3(0, 24, 1), AHEAD).position[0], 128, 0.1, "it has moved on");
        cr_expect_float_eq(surface_along(scene, vec3(0, -50, 44), AHEAD).position[0], 100, 0.1, "the door");
        cr_expect_float_eq(surface_along(scene, vec3(0, -50, 24), AHEAD).position[0], 128, 0.1, "under the door");
        cr_expect_float_eq(surface_along(scene, vec3(-120, 1, 47), AHEAD).position[0], -75, 0.1, "the weapon");
        cr_expect_float_eq(surface_along(scene, vec3(-120, 1, 25), AHEAD).position[0], 128, 0.1, "no body");
    }
}

Test(quake_demos, a_muzzle_flashes_and_a_style_switches_a_lamp) {
    const Scene *before = play(make_demo(15), 0.1f), *during = play(make_demo(15), 0.21f),
                *after = play(make_demo(15), 9);
    cr_assert(before && during && after, "%s", workspace.messages);
    cr_expect_gt(light_on_floor(during, 80, 20), 3 * light_on_floor(before, 80, 20));
    cr_expect_float_eq(light_on_floor(after, 80, 20), light_on_floor(before, 80, 20), 1e-3);
    cr_expect(light_on_floor(before, -100, 100) == 0 && light_on_floor(after, -100, 100) > 0);
    cr_expect_eq(view_look(&before->settings.view).exposure, view_look(&during->settings.view).exposure);
}

Test(quake_demos, one_that_is_cut_plays_so_far_and_others_say_what_is_wrong) {
    Blob demo = make_demo(666);
    demo.count -= 5;
    cr_expect_not_null(play(demo, 0));
    expect_message("the demo ends there, after 0.3 s");
    cr_expect_null(play(make_demo(28), 0));
    expect_message("its protocol is 28");
    cr_expect_null(play(blob_of_text("not a demo, with no line's end"), 0));
    expect_message("not a demo of Quake");
}

Test(quake_demos, damage_never_gives_a_view_that_is_no_number) {
    Blob whole = make_demo(999);
    Rng rng = rng_seeded(1, 0);
    int read = 0;
    for (int i = 0; i < 2000; i++) {
        Arena *arena = arena_create(workspace.arena);
        uint8_t *bytes = arena_copy(arena, whole.items, whole.count);
        for (int change = 0; change <= i % 3; change++) {
            bytes[rng_bits(&rng) % whole.count] = (uint8_t)rng_bits(&rng);
        }
        Diag diag = diag_silent();
        const Demo *demo = demo_read(&(GameFile){"a", "a", {bytes, whole.count}}, arena, &diag);
        cr_assert(demo || diag.errors > 0);
        Viewpoint view = demo ? demo_viewpoint(demo, 0.15f) : (Viewpoint){0};
        cr_assert(isfinite(vec3_length(view.eye + view.angles)) && (!demo || isfinite(demo_style(demo, 32, 0.15f))));
        read += demo != NULL;
        arena_destroy(arena);
    }
    cr_expect_gt(read, 1000);
}
