// A map's air, materials, texture packs and flights.
#include "formats/quake/files.h"
#include "formats/quake/materials/substance.h"

TestSuite(quake_moods, .init = workspace_open, .fini = workspace_close);

#define LAMP "{ 'classname' 'light' 'origin' '0 0 100' } "

static const Vec3 DOWN = {0, 0, -1}, MIDDLE = {0, 0, 64};

static const Scene *load_room(Room room, InputOptions options, float time) {
    save("game/maps/a.bsp", make_bsp(room));
    return load_in_game("maps/a.bsp", options, time);
}

static const Scene *load_as_shape(Room room, const char *film, const char *params) {
    save("game/gfx/palette.lmp", make_palette());
    save("game/maps/a.bsp", make_bsp(room));
    return load_scene(arena_format(workspace.arena,
                                   "LookAt -100 0 46 0 0 46 0 0 1 Camera 'perspective' Film 'rgb' %s WorldBegin Shape "
                                   "'quakemap' 'string filename' 'game/maps/a.bsp' %s",
                                   film, params));
}

static const Medium *air_of(const Scene *scene) {
    return scene->media[scene->camera_media.at_center];
}

Test(quake_moods, haze_and_bloom_are_for_a_map_alone_unless_asked_for) {
    const Room room = {WORLD SPAWN LAMP};
    const Scene *alone = load_room(room, (InputOptions){0}, 0),
                *plain = load_room(room, (InputOptions){.nearest = true}, 0);
    cr_expect(air_of(alone) && view_look(&alone->settings.view).flaws.bloom > 0);
    cr_expect(!air_of(plain) && view_look(&plain->settings.view).flaws.bloom == 0);
    const Scene *asked = load_room(room, (InputOptions){.nearest = true, .haze = 2, .has_haze = true}, 0);
    cr_expect_float_eq(air_of(asked)->sigma_s[0] / air_of(alone)->sigma_s[0], 2, 1e-3);
    cr_expect_null(air_of(load_as_shape(room, "", "")));
    cr_expect_not_null(air_of(load_as_shape(room, "", "'float haze' 1")));
}

Test(quake_moods, the_maps_own_fog_is_there_in_its_colour) {
    const Room room = {"{ 'classname' 'worldspawn' '_fog' '0.5 1 0 0' }" SPAWN LAMP};
    const Medium *fog = air_of(load_room(room, (InputOptions){.nearest = true}, 0));
    cr_assert_not_null(fog);
    cr_expect_float_eq(fog->sigma_a[1] + fog->sigma_s[1], 0.5 * 0.85 / 64, 1e-4);
    cr_expect_gt(fog->emission[0], 20 * fog->emission[1]);
    cr_expect_null(air_of(load_as_shape(room, "", "'bool fog' false")));
}

Test(quake_moods, a_scene_file_is_exposed_for_the_map_unless_it_says_otherwise) {
    const Room room = {WORLD SPAWN LAMP};
    float alone = view_look(&load_room(room, (InputOptions){.nearest = true}, 0)->settings.view).exposure;
    cr_expect_gt(fabsf(alone), 0.1f);
    cr_expect_float_eq(view_look(&load_as_shape(room, "", "")->settings.view).exposure, alone, 0.02);
    cr_expect_eq(view_look(&load_as_shape(room, "'float exposure' 0", "")->settings.view).exposure, 0);
    cr_expect_eq(view_look(&load_as_shape(room, "'float iso' 200", "")->settings.view).exposure, 0);
}

Test(quake_moods, a_scene_with_its_own_sun_or_sky_keeps_its_own_exposure) {
    const Room room = {"{ 'classname' 'worldspawn' '_sunlight' '200' }" SPAWN LAMP, .ceiling = "sky1"};
    cr_expect_eq(view_look(&load_as_shape(room, "", "LightSource 'distant'")->settings.view).exposure, 0);
    cr_expect_eq(view_look(&load_as_shape(room, "", "LightSource 'infinite'")->settings.view).exposure, 0);
    cr_expect_neq(view_look(&load_as_shape(room, "", "LightSource 'point'")->settings.view).exposure, 0);
}

static Transform flown(float time) {
    const char *const stops[] = {"-100 0 64 0 350", "0 50 64 0 10", "100 0 64 0 30"};
    InputOptions options = {.flight = stops, .flight_count = 3, .flight_times = {1, 3}, .is_animation = true};
    return load_room((Room){WORLD SPAWN LAMP}, options, time)->settings.view.camera_to_world.still;
}

Test(quake_moods, a_flight_passes_its_cameras_with_no_corner_and_turns_the_short_way) {
    expect_near(flown(1).origin, vec3(-100, 0, 64), 1e-3f, "the first");
    expect_near(flown(2).origin, vec3(0, 50, 64), 1e-3f, "the second");
    expect_near(flown(3).origin, vec3(100, 0, 64), 1e-3f, "the last");
    expect_near(flown(2).origin - flown(1.99f).origin, flown(2.01f).origin - flown(2).origin, 0.05f, "the velocity");
    expect_near(flown(1.5f).z, vec3(1, 0, 0), 1e-3f, "ahead");
}

Test(quake_moods, pasted_positions_and_one_outside) {
    const char *const pasted[] = {"Viewpos: (10 20 24) 0 90 0", "setpos 10 20 24 0 90 0\r\n",
                                  "Player pos: (10 20 24) 0 90 0", "Camera pos: (10 20 46) 0 90 0", "SETPOS 10 20 24"};
    for (size_t i = 0; i < COUNT_OF(pasted); i++) {
        const Scene *scene = load_room((Room){WORLD SPAWN LAMP}, (InputOptions){.camera = pasted[i]}, 0);
        expect_near(scene->settings.view.camera_to_world.still.origin, vec3(10, 20, 46), 0, pasted[i]);
    }
    cr_expect_eq(workspace.diag.warnings, 0, "%s", workspace.messages);
    load_room((Room){WORLD SPAWN LAMP}, (InputOptions){.camera = "500 0 46 0 0"}, 0);
    expect_message("outside the map");
}

static Substance substance_by(const char *name, const char *text) {
    Assets assets = {.load = &workspace.load, .game = {.load = &workspace.load}};
    Rules rules = {0};
    bool is_read = rules_read(&rules, &assets, "maps/a.bsp", source_from_text("rules", text, workspace.arena).file);
    return is_read ? substance_of(&(MaterialDescription){name, .mean_color = {0.1f, 0.08f, 0.07f}}, &rules)
                   : (Substance){-1};
}

Test(quake_moods, materials_are_guessed_and_a_file_overrides_them) {
    cr_expect(substance_by("metal5_2", "").metalness > 0.5f && substance_by("wbrick1", "").metalness == 0);
    cr_expect_lt(substance_by("window1", "").roughness, substance_by("wood1", "").roughness);
    Substance told =
        substance_by("wbrick1", "# walls\r\n\r\n*BRICK*\tMetal roughness=0.5 // shiny\r\nwbrick1 relief 0");
    cr_expect(told.metalness > 0.5f && told.roughness == 0.5f && told.relief == 0);
    cr_expect_eq(substance_by("a", "a stone\nb metl").roughness, -1);
    expect_message("rules:2:3");
}

Test(quake_moods, a_texture_pack_and_an_ent_file_take_the_place_of_the_maps_own) {
    save("game/textures/a/grey.tga", make_tga(vec3(0, 1, 0), 1));
    save("game/textures/a/grey_luma.tga", make_tga(vec3(0, 0, 1), 1));
    save("game/maps/a.ent", blob_of_text(WORLD "\r\n{ 'classname' 'info_player_start' 'origin' '0 9 24' }\r\n" LAMP));
    const Scene *scene = load_room((Room){WORLD SPAWN LAMP}, (InputOptions){.nearest = true}, 0);
    expect_near(color_along(scene, MIDDLE, DOWN), vec3(0, 1, 0), 0.1f, "the floor");
    Surface floor = surface_along(scene, MIDDLE, DOWN);
    Vec3 glow = lights_at_surface(scene->lights, &floor, &(SampleContext){0}, false).radiance;
    cr_expect(glow[2] > 0 && glow[1] == 0);
    expect_near(scene->settings.view.camera_to_world.still.origin, vec3(0, 9, 46), 0, "the spawn point");
}

Test(quake_moods, a_sun_entity_is_the_worlds_sun) {
    const char *const ways[] = {"{ 'classname' 'worldspawn' '_sunlight' '200' '_sun_mangle' '0 -60 0' }" SPAWN,
                                WORLD SPAWN
                                "{ 'classname' 'light' '_sun' '1' 'light' '200' 'mangle' '0 -60 0' 'origin' '0 0 9' }"};
    float light[2];
    for (int i = 0; i < 2; i++) {
        light[i] = light_on_floor(load_room((Room){ways[i], "sky1"}, (InputOptions){.nearest = true}, 0), 100, 0);
    }
    cr_expect_gt(light[0], 0.4f);
    cr_expect_float_eq(light[1], light[0], 1e-3);
}

Test(quake_moods, a_sprite_turns_to_the_camera) {
    save("game/progs/a.spr", make_sprite());
    const Room room = {WORLD LAMP SPAWN
                       "{ 'classname' 'misc_model' 'mdl' 'progs/a.spr' 'frame' '1' 'origin' '0 0 64' }"};
    const Scene *scene = load_room(room, (InputOptions){.camera = "0 -100 64 0 90"}, 0);
    Surface sprite = surface_along(scene, vec3(3, -100, 70), vec3(0, 1, 0));
    cr_expect_float_eq(sprite.position[1], 0, 1e-3);
    Vec3 glow = lights_at_surface(scene->lights, &sprite, &(SampleContext){0}, false).radiance;
    cr_expect(glow[1] > 0 && glow[0] == 0);
}

Test(quake_moods, a_script_animates_turns_and_deforms) {
    workspace_write("game/scripts/a.shader",
                    "textures/sign\n{\ndeformVertexes move 8 0 0 sin 0 1 0 0.25\n{\nanimMap 1 textures/red "
                    "textures/green\ntcMod rotate 30\ntcMod turb 0 0.1 0 1\ntcMod stretch sin 1 0.1 0 1\n}\n}\n");
    save("game/maps/a.bsp",
         make_ibsp(
             (Room){WORLD SPAWN, .extras = (Wall[]){{"sign", {10, 0, 0}, {0, 0, 64}, {0, 64, 0}}, {0}}, .baked = 40}));
    const Vec3 from = {0, 30, 30}, ahead = {1, 0, 0};
    const Scene *first = load_in_game("maps/a.bsp", (InputOptions){.is_animation = true}, 0);
    const Scene *later = load_in_game("maps/a.bsp", (InputOptions){.is_animation = true}, 1);
    cr_expect_float_eq(surface_along(first, from, ahead).position[0], 10, 1e-3);
    cr_expect_float_eq(surface_along(later, from, ahead).position[0], 18, 1e-3);
    cr_expect_eq(workspace.diag.warnings, 0, "%s", workspace.messages);
}
