#include "formats/quake/files.h"

TestSuite(quake_models, .init = workspace_open, .fini = workspace_close);

static const Vec3 BACKWARD = {-1, 0, 0};
static const Vec3 BEFORE_FRONT = {100, 2, 2}, BEFORE_BACK = {100, 12, 1};

static float depth_of(const char *name, const char *pose, float time, float height) {
    const Scene *scene = load_in_game(name, (InputOptions){.pose = pose}, time);
    return surface_along(scene, BEFORE_FRONT + vec3(0, 0, height), BACKWARD).position[0];
}

Test(quake_models, frames_by_number_name_and_time) {
    save("game/progs/a.mdl", make_mdl());
    const struct {
        const char *pose;
        float time, depth;
    } cases[] = {{NULL, 5, 0},      {"1.5", 5, 15},        {"RUN2", 5, 10},  {"stand", 5, 20},
                 {"run", 0.05f, 5}, {"run", 0.175f, 2.5f}, {"3", 0, 30},     {"3", 1, 40},
                 {"3", 2.5f, 35},   {"1:2", 0.05f, 15},    {"1:2", 0.2f, 10}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_expect_float_eq(depth_of("progs/a.mdl", cases[i].pose, cases[i].time, 0), cases[i].depth, 1e-3, "case %zu",
                           i);
    }
    cr_expect_null(try_in_game("progs/a.mdl", (InputOptions){.pose = "4"}, 0, NULL));
    expect_message("has frames 0 to 3");
    cr_expect_null(try_in_game("progs/a.mdl", (InputOptions){.pose = "2:4"}, 0, NULL));
    expect_message("no frame 2:4");
    cr_expect_null(try_in_game("progs/a.mdl", (InputOptions){.pose = "stnad"}, 0, NULL));
    expect_message("did you mean 'stand'");
}

Test(quake_models, seams_skins_groups_and_glow) {
    save("game/progs/a.mdl", make_mdl());
    InputInfo info = {0};
    const Scene *scene = try_in_game("progs/a.mdl", (InputOptions){0}, 0, &info);
    cr_assert(scene && info.triangles == 2);
    expect_near(info.bounds.high, vec3(0, 20, 10), 0, "bounds");
    expect_near(color_along(scene, BEFORE_FRONT, BACKWARD), vec3(1, 0, 0), 0.01f, "front");
    expect_near(color_along(scene, BEFORE_BACK, BACKWARD), vec3(0, 1, 0), 0.01f, "back");
    cr_expect_str_eq(appearance_of(surface_along(scene, BEFORE_FRONT, BACKWARD).geometry)->material->group, "model");

    for (int late = 0; late < 2; late++) {
        scene = load_in_game("progs/a.mdl", (InputOptions){.skin = 1}, late ? 1.7f : 1.2f);
        Surface surface = surface_along(scene, BEFORE_FRONT, BACKWARD);
        surface.time = scene->time;
        Vec3 glow = lights_at_surface(scene->lights, &surface, &(SampleContext){0}, false).radiance;
        cr_expect(late ? glow[0] >= 1 && glow[2] == 0 : vec3_is_zero(glow));
    }
    cr_expect_null(try_in_game("progs/a.mdl", (InputOptions){.skin = 2}, 0, NULL));
    expect_message("has skins 0 to 1");
}

Test(quake_models, skin_files_override_and_a_missing_texture_is_one_warning) {
    save("game/models/a.md3", make_md3("E:\\junk\\path.tga", 1, NULL, 0));
    const Scene *scene = load_in_game("models/a.md3", (InputOptions){0}, 0);
    cr_expect_eq(workspace.diag.warnings, 1);
    expect_near(surface_along(scene, BEFORE_FRONT, BACKWARD).normal, vec3(1, 0, 0), 1e-3f, "normal");
    workspace_write("game/models/a_blue.skin", "body,textures/green\n");
    workspace_write("game/models/a_default.skin", "\xef\xbb\xbf"
                                                  "BODY , Textures\\Red.jpg \r\n\r\ntag_head");
    expect_near(color_along(load_in_game("models/a.md3", (InputOptions){0}, 0), BEFORE_FRONT, BACKWARD), vec3(1, 0, 0),
                0.01f, "default");
    expect_near(color_along(load_in_game("models/a.md3", (InputOptions){.skin = 1}, 0), BEFORE_FRONT, BACKWARD),
                vec3(0, 1, 0), 0.01f, "second");
}

// Row i of the table starts at frame i. The legs' model lacks the seven frames of the torso's rows.
Test(quake_models, a_player_is_joined_by_its_tags_and_posed_from_its_table) {
    const char *table = "sex m\r\nheadoffset 0 0 0\r\n// first, count, loop, rate\r\n";
    for (int row = 0; row < 25; row++) {
        table = arena_format(workspace.arena, "%s%d\t%d\t2\t10\t// ROW\r\n", table, row, row == 16 ? -2 : 2);
    }
    workspace_write("game/models/players/p/animation.cfg", table);
    save("game/models/players/p/lower.md3", make_md3("textures/red", 19, "tag_torso", 100));
    save("game/models/players/p/upper.md3", make_md3("textures/red", 14, "tag_head", 100));
    save("game/models/players/p/head.md3", make_md3("textures/red", 1, NULL, 0));
    const char *player = "models/players/p";
    cr_expect_float_eq(depth_of(player, NULL, 0, 0), 15, 1e-3, "LEGS_IDLE");
    cr_expect_float_eq(depth_of(player, NULL, 0, 115), 11, 1e-3, "TORSO_STAND");
    cr_expect_float_eq(depth_of(player, NULL, 0, 226), 0, 1e-3, "head");
    cr_expect_float_eq(depth_of(player, "run+TORSO_ATTACK", 0.05f, 108.5f), 7.5, 1e-3);
    cr_expect_float_eq(depth_of(player, "LEGS_BACK", 0, 0), 10, 1e-3, "backward");
    cr_expect_float_eq(depth_of(player, "death2", 0, 102), 2, 1e-3, "both");
}

Test(quake_models, in_a_scene_file) {
    save("game/progs/a.mdl", make_mdl());
    save("game/gfx/palette.lmp", make_palette());
    const Scene *scene =
        load_scene("Scale -1 1 1 Camera 'perspective' WorldBegin MakeNamedMaterial 'm' 'string type' 'shader' 'string "
                   "Kd' '0 0 0.5 vec' Translate 1 0 0 "
                   "Shape 'quakemodel' 'string filename' 'progs/a.mdl' 'string game' 'game' 'float frame' 0.5 'string "
                   "replace' ['A' 'm']");
    cr_expect_float_eq(surface_along(scene, BEFORE_FRONT, BACKWARD).position[0], 6, 1e-3);
    expect_near(color_along(scene, BEFORE_FRONT, BACKWARD), vec3(0, 0, 0.5f), 1e-3f, "replaced");
    scene = load_scene("WorldBegin Translate 1 0 0 Shape 'quakemodel' 'string filename' 'progs/a.mdl' 'string game' "
                       "'game' 'float frame' 0.5");
    cr_expect_float_eq(surface_along(scene, BEFORE_FRONT, BACKWARD).position[0], -4, 1e-3, "mirrored about its own x");
    expect_scene_refused("WorldBegin Shape 'quakemodel' 'string filename' 'progs/a.mdl'", "--game");
}
