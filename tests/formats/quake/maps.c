#include "formats/quake/files.h"
#include "math/color.h"

TestSuite(quake_maps, .init = workspace_open, .fini = workspace_close);

static const Vec3 DOWN = {0, 0, -1}, UP = {0, 0, 1}, AHEAD = {1, 0, 0};
static const Vec3 MIDDLE = {0, 0, 64};

// The plain look keeps the light as it was fitted.
static const Scene *load_map(Blob map, const char *camera) {
    save("game/maps/a.bsp", map);
    return load_in_game("maps/a.bsp", (InputOptions){.camera = camera, .nearest = true}, 0);
}

Test(quake_maps, every_format_is_read_lit_and_not_mirrored) {
    Room room = {WORLD SPAWN "{ 'classname' 'light' 'origin' '0  0 64' }", .baked = 100};
    const char *const formats[] = {"BSP29", "BSP2", "2PSB", "IBSP46"};
    for (int i = 0; i < 4; i++) {
        room.magic = i == 1 || i == 2 ? formats[i] : NULL;
        const char *path = save("game/maps/a.bsp", i < 3 ? make_bsp(room) : make_ibsp(room));
        InputInfo info = {0};
        const Scene *scene = try_in_game("MAPS/A.BSP", (InputOptions){0}, 0, &info);
        cr_assert_not_null(scene, "%s", workspace.messages);
        cr_expect_str_eq(info.format, formats[i]);
        cr_expect(info.triangles == 12 && info.facts.items[0].value == 6 && info.facts.items[1].value == 1);
        expect_near(surface_along(scene, MIDDLE, DOWN).geom_normal, UP, 1e-6f, "the floor's front");
        cr_expect_str_eq(appearance_of(surface_along(scene, MIDDLE, DOWN).geometry)->material->group, "wall");

        JobOptions job = {.path = path, .width = 32, .height = 18};
        Image picture =
            render_text_with(workspace.arena, "", job, (TraceOptions){.samples = 4, .denoise = DENOISE_NEVER})
                .picture.color;
        Vec3 left = picture_mean_in(&picture, 0, 0.4f, 0.1f, 0.6f);
        Vec3 right = picture_mean_in(&picture, 0.9f, 0.4f, 1, 0.6f);
        cr_expect(left[0] > 3 * right[0] && right[1] > 0.005f, "%s: the red wall is on the left", formats[i]);
    }
}

Test(quake_maps, baked_light_stands_in_for_lost_lights_and_corrects_kept_ones) {
    const float half_as_displayed = 0.287f;
    const char *lamp = WORLD SPAWN "{ 'classname' 'light' 'origin' '0 0 64' 'light' '600' 'wait' '0.5' }";
    const Blob maps[] = {make_bsp((Room){WORLD SPAWN, .baked = 64}), make_ibsp((Room){WORLD SPAWN, .baked = 32}),
                         make_bsp((Room){lamp, .baked = 64})};
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        float light = light_on_floor(load_map(maps[i], NULL), 40, 40);
        cr_expect(light > half_as_displayed / 1.6f && light < half_as_displayed * 1.6f, "map %zu: %g", i, light);
    }
    cr_expect_gt(light_on_floor(load_map(make_bsp((Room){WORLD SPAWN}), NULL), 0, 0), 0.2f,
                 "a map with no light at all");
}

Test(quake_maps, spots_aim_and_switched_lights_start_off) {
    const Scene *scene = load_map(
        make_bsp((Room){WORLD SPAWN "{ 'classname' 'light' 'origin' '0 0 100' 'mangle' '90 -45 0' }"
                                    "{ 'classname' 'light' 'origin' '0 0 64' 'targetname' 'a' 'spawnflags' '1' }"}),
        NULL);
    cr_expect_gt(light_on_floor(scene, 0, 100), 0);
    cr_expect_eq(light_on_floor(scene, 0, -100), 0);
}

Test(quake_maps, the_sun_shines_in_at_the_sky_whatever_lies_beyond) {
    const Wall roof[] = {{"grey", {-500, -500, 200}, {1000, 0, 0}, {0, 1000, 0}}, {0}};
    const char *entities = "{ 'classname' 'worldspawn' '_sunlight' '256' '_sun_mangle' '0 -45 0' }" SPAWN
                           "{ 'classname' 'light' 'light' '1' }";
    const Scene *scene = load_map(make_bsp((Room){entities, "sky1", roof}), NULL);
    float sunlight = light_on_floor(scene, 100, 0) - light_on_floor(scene, -100, 0);
    cr_expect_float_eq(sunlight, 0.7071f, 0.02f);
    Surface sky = surface_along(scene, MIDDLE, UP);
    cr_expect_str_eq(appearance_of(sky.geometry)->material->group, "sky");
    Vec3 seen = lights_at_surface(scene->lights, &sky, &(SampleContext){0}, false).radiance;
    cr_expect(seen[2] > 0 && seen[0] == 0);
}

Test(quake_maps, triggers_hide_doors_move_and_fences_have_holes) {
    const Vec3 y = {0, 64, 0};
    const Vec3 z = {0, 0, 64};
    const Wall extras[] = {{"{fence", {10, 0, 0}, y, z},
                           {"absent", {20, 0, 0}, y, z, 1},
                           {"red", {30, 0, 0}, y, z, 2},
                           {"red", {40, 0, 0}, y, z, 3},
                           {0}};
    const char *entities =
        WORLD SPAWN "{ 'classname' 'trigger_once' 'model' '*1' } { 'classname' 'func_wall' 'model' '*3' }"
                    "{ 'classname' 'func_door' 'model' '*2' 'angle' '-1' 'spawnflags' '1' }";
    const Scene *scene = load_map(make_bsp((Room){entities, .extras = extras, .baked = 99}), NULL);
    expect_message("a grey check stands in");
    cr_expect_float_eq(surface_along(scene, vec3(0, 12, 30), AHEAD).position[0], 10, 1e-3, "the fence's bar");
    cr_expect_float_eq(surface_along(scene, vec3(0, 4, 30), AHEAD).position[0], 40, 1e-3, "through all to the wall");
    cr_expect_float_eq(surface_along(scene, vec3(0, 4, 100), AHEAD).position[0], 30, 1e-3, "the open door");
    Vec3 edge = color_along(scene, vec3(0, 8.2f, 30), AHEAD);
    cr_expect_float_eq(edge[0], edge[1], 1e-3, "no pink fringe");
}

Test(quake_maps, water_has_one_surface_that_faces_the_air) {
    const Wall pool[] = {{"*water", {-128, -128, 16}, {0, 256, 0}, {256, 0, 0}},
                         {"*water", {-128, -128, 16}, {256, 0, 0}, {0, 256, 0}},
                         {0}};
    Blob map = make_bsp((Room){WORLD SPAWN, .extras = pool, .baked = 128});
    const Scene *scene = load_map(map, NULL);
    Surface water = surface_along(scene, MIDDLE, DOWN);
    cr_expect_eq(scene->triangle_count, 14);
    expect_near(water.geom_normal, UP, 1e-6f, "outside");
    cr_expect(appearance_of(water.geometry)->inside && !appearance_of(water.geometry)->outside &&
              scene->camera_media.at_center == 0 && scene->settings.photons);
    cr_expect_float_eq(appearance_of(water.geometry)->material->eta, 1.33f, 1e-6);
    cr_expect_str_eq(appearance_of(water.geometry)->material->group, "water");
    cr_expect_gt(light_on_floor(scene, 0, 0), 0.1f, "the bed is lit");
    cr_expect_gt(load_map(map, "0 0 8 0 0")->camera_media.at_center, 0);
}

Test(quake_maps, monsters_stand_on_the_floor_by_skill) {
    save("game/progs/ogre.mdl", make_mdl());
    const Scene *scene = load_map(
        make_bsp((Room){WORLD SPAWN "{ 'classname' 'monster_ogre' 'origin' '0 0 90' 'angle' '90' }"
                                    "{ 'classname' 'monster_ogre' 'spawnflags' '512' } { 'classname' 'monster_dog' }",
                        .baked = 99}),
        NULL);
    expect_message("progs/dog.mdl");
    cr_expect_eq(scene->triangle_count, 14);
    cr_expect_float_eq(surface_along(scene, vec3(-2, 100, 26), vec3(0, -1, 0)).position[1], 20, 1e-3);
}

static Transform camera_of(const char *entities, const char *wish) {
    return load_map(make_bsp((Room){entities, .baked = 99}), wish)->settings.view.camera_to_world.still;
}

Test(quake_maps, cameras) {
    const char *spawns = WORLD "{ 'classname' 'info_player_start' 'origin' '110 0 24' }"
                               "{ 'classname' 'info_intermission' 'origin' '500 0 64' 'mangle' '0 180 0' }"
                               "{ 'classname' 'info_player_deathmatch' 'origin' '0 -100 24' 'angle' '90' }";
    expect_near(camera_of(spawns, NULL).origin, vec3(0, -100, 46), 0, "the open view");
    expect_near(camera_of(spawns, "2").origin, vec3(110, 0, 46), 0, "by number");
    expect_near(camera_of(spawns, "(1 2 30) : 90").z, vec3(0, 1, 0), 1e-6f, "as Quake III prints it");
    Transform view =
        camera_of(WORLD SPAWN "{ 'classname' 'info_intermission' 'origin' '0 0 120' 'mangle' '30 0 0' }", NULL);
    expect_near(view.z, vec3(0.866f, 0, -0.5f), 1e-3f, "the intermission looks down");
    cr_expect_null(try_in_game("maps/a.bsp", (InputOptions){.camera = "3"}, 0, NULL));
    expect_message("the map has 2");
}

Test(quake_maps, a_spawn_point_behind_a_pillar_comes_second) {
    const Wall pillar[] = {{"grey", {-40, -76, 0}, {0, 0, 128}, {0, 32, 0}}, {0}};
    const char *spawns = WORLD "{ 'classname' 'info_player_deathmatch' 'origin' '-100 -60 24' }"
                               "{ 'classname' 'info_player_deathmatch' 'origin' '-100 60 24' }";
    const Scene *scene = load_map(make_bsp((Room){spawns, .extras = pillar, .baked = 99}), NULL);
    expect_near(scene->settings.view.camera_to_world.still.origin, vec3(-100, 60, 46), 0, "the clear view");
}

Test(quake_maps, patches_and_shader_scripts) {
    workspace_write("game/scripts/a.shader", "textures/grate { { map textures/red.tga } }");
    workspace_write("game/scripts/B.shader",
                    "/* { */ Textures/Grate\r\n{\r\n\tcull none // }\r\n\t{\r\n\t\tmap "
                    "textures/green.jpg\r\n\t\talphaFunc GE128\r\n\t}\r\n"
                    "\t{\r\n\t\tmap $lightmap\r\n\t\tblendFunc filter\r\n\t}\r\n}\r\n"
                    "textures/lamp\n{\nq3map_surfacelight 300\n{\nmap $lightmap\n}\n{\nmap textures/grey\nblendfunc "
                    "GL_DST_COLOR GL_ZERO\n}\n"
                    "{\nmap textures/red\nblendfunc add\n}\n}\ntextures/mist\n{\nsurfaceparm fog\n}\n");
    const Vec3 y = {0, 64, 0};
    const Vec3 z = {0, 0, 64};
    const Wall extras[] = {
        {"mist", {5, 0, 0}, y, z}, {"grate", {10, 0, 0}, y, z}, {"red", {60, -16, 0}, y, z, .bulge = -40}, {0}};
    const Scene *scene = load_map(make_ibsp((Room){WORLD SPAWN, "lamp", extras, 40}), NULL);
    cr_expect_eq(workspace.diag.warnings, 0, "%s", workspace.messages);
    cr_expect_gt(color_along(scene, vec3(0, 48, 30), AHEAD)[1], 0.8f, "the later script's grate");
    Surface patch = surface_along(scene, vec3(0, 16, 30), AHEAD);
    cr_expect_float_eq(patch.position[0], 40, 1e-3, "a quadratic curve goes half way to its control");
    cr_expect_gt(patch.geom_normal[0], 0.9f);
    Surface lamp = surface_along(scene, MIDDLE - 9 * AHEAD, UP);
    Vec3 glow = lights_at_surface(scene->lights, &lamp, &(SampleContext){0}, false).radiance;
    cr_expect(glow[0] > 0 && glow[1] == 0);
}

// The ceiling of a room, as seen from below, with a shader of this body.
static Surface ceiling_with(const char *body, const Scene **scene) {
    workspace_write("game/scripts/a.shader", arena_format(workspace.arena, "textures/a\n{\n%s\n}\n", body));
    *scene = load_map(make_ibsp((Room){WORLD SPAWN, "a", .baked = 40}), NULL);
    return surface_along(*scene, MIDDLE - 9 * AHEAD, UP);
}

#define STAGE(lines) "{\n" lines "\n}\n"
#define LIGHTMAP_STAGE STAGE("map $lightmap\nblendfunc filter")

Test(quake_maps, a_shiny_wall_keeps_its_picture_and_loses_a_painted_highlight) {
    const Scene *scene;
    ceiling_with(STAGE("map $lightmap")
                     STAGE("map textures/red\nblendfunc gl_dst_color gl_src_alpha\nalphagen lightingspecular")
                         STAGE("map textures/grey\nblendfunc gl_src_alpha gl_one\nalphagen lightingspecular"),
                 &scene);
    Vec3 color = color_along(scene, MIDDLE - 9 * AHEAD, UP);
    cr_expect(color[0] > 0.8f && color[1] < 0.1f);
}

Test(quake_maps, a_stage_glows_only_if_it_is_added_after_the_baked_light) {
    const Scene *scene;
    Surface lit =
        ceiling_with(STAGE("map textures/grey") STAGE("map textures/red\nblendfunc add") LIGHTMAP_STAGE, &scene);
    cr_expect_null(appearance_of(lit.geometry)->emitter);
    Vec3 color = color_along(scene, MIDDLE - 9 * AHEAD, UP);
    cr_expect_gt(color[0], 2 * color[1]);
    Surface glowing =
        ceiling_with(STAGE("map textures/grey") LIGHTMAP_STAGE STAGE("map textures/red\nblendfunc add"), &scene);
    cr_expect_gt(lights_at_surface(scene->lights, &glowing, &(SampleContext){0}, false).radiance[0], 0);
}

Test(quake_maps, a_portal_is_a_mirror_unless_it_fades_with_distance) {
    const Scene *scene;
    Surface mirror =
        ceiling_with("portal\n" STAGE("map textures/green\nblendfunc gl_one gl_one_minus_src_alpha"), &scene);
    cr_expect(appearance_of(mirror.geometry)->material->lobes & LOBE_SPECULAR);
    cr_expect_not(mirror.geometry->has_cutouts);
    Surface window = ceiling_with("portal\n" STAGE("map textures/red\nblendfunc blend\nalphagen portal 256"), &scene);
    cr_expect_not(appearance_of(window.geometry)->material->lobes & LOBE_SPECULAR);
}

Test(quake_maps, a_tinting_stage_with_an_alpha_test_is_a_grate) {
    workspace_write("game/scripts/a.shader",
                    "textures/grate\n{\n" STAGE("map textures/green\nblendfunc filter\nalphafunc GE128") "}\n");
    const Wall extras[] = {{"grate", {10, 0, 0}, {0, 64, 0}, {0, 0, 64}}, {0}};
    const Scene *scene = load_map(make_ibsp((Room){WORLD SPAWN, .extras = extras, .baked = 40}), NULL);
    cr_expect_float_eq(surface_along(scene, vec3(0, 48, 30), AHEAD).position[0], 10, 1e-3);
    cr_expect_float_eq(surface_along(scene, vec3(0, 16, 30), AHEAD).position[0], 128, 1e-3);
}

Test(quake_maps, in_a_scene_file_its_light_follows_its_scale) {
    save("game/gfx/palette.lmp", make_palette());
    save("game/maps/a.bsp", make_bsp((Room){WORLD SPAWN "{ 'classname' 'light' 'origin' '0 0 64' }"}));
    const char *text =
        "WorldBegin MakeNamedMaterial 'm' 'string type' 'diffuse' 'rgb reflectance' [0 1 0] Scale %g %g %g "
        "Shape 'quakemap' 'string filename' 'game/maps/a.bsp' 'string replace' ['gr*' 'm']";
    const Scene *whole = load_scene(arena_format(workspace.arena, text, 1.0, 1.0, 1.0));
    const Scene *small = load_scene(arena_format(workspace.arena, text, 0.1, 0.1, 0.1));
    cr_expect_float_eq(light_on_floor(small, 5, 0) / light_on_floor(whole, 50, 0), 1, 0.01);
    expect_near(color_along(whole, MIDDLE, DOWN), vec3(0, 1, 0), 0, "replaced");
    expect_scene_refused("WorldBegin ObjectBegin 'a' Shape 'quakemap' 'string filename' 'game/maps/a.bsp' ObjectEnd",
                         "inside an object");
}

Test(quake_maps, in_a_scene_file_the_camera_is_mirrored_if_need_be_and_the_map_never) {
    save("game/gfx/palette.lmp", make_palette());
    save("game/maps/a.bsp", make_bsp((Room){WORLD SPAWN "{ 'classname' 'light' 'origin' '0 0 64' }", .baked = 100}));
    for (int has_scale = 0; has_scale < 2; has_scale++) {
        const char *text = arena_format(workspace.arena,
                                        "%s LookAt -100 0 46  0 0 46  0 0 1 Camera 'perspective' 'float fov' 74 "
                                        "WorldBegin Shape 'quakemap' 'string filename' 'game/maps/a.bsp'",
                                        has_scale ? "Scale -1 1 1" : "");
        JobOptions job = {.path = workspace_write("a.pbrt", with_double_quotes(text)), .width = 32, .height = 18};
        Image picture = render_text_with(workspace.arena, "", job, (TraceOptions){.samples = 4}).picture.color;
        cr_expect_gt(picture_mean_in(&picture, 0, 0.4f, 0.1f, 0.6f)[0],
                     3 * picture_mean_in(&picture, 0.9f, 0.4f, 1, 0.6f)[0], "the red wall is on the left");
    }
}
