// What a stranger's file can read. The home folder is "home", and the stranger's files are in "home/theirs".
#include "fixture.h"

#include "support/near.h"
#include "support/scene_text.h"

#include <stdlib.h>

#define SECRET "hunter2"
#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl x\nf 1/1 2/1 3/1\n"

static void open_home(void) {
    fixture_open();
    setenv("HOME", workspace_path("home"), true);
    workspace_write("home/private/notes.txt", SECRET " is the password\n");
    workspace_write("home/private/a.mtl", "newmtl x\nKd 1 0 0\n");
    workspace_write("home/theirs/.git/config", SECRET "\n");
    workspace_write("home/theirs/.env", SECRET "\n");
    write_swatch("home/private/holiday.png", vec3(1, 0, 0));
}

TestSuite(private_files, .init = open_home, .fini = workspace_close);

static Run run_in(const char *folder, const char *arguments) {
    return program_wait(program_start(arena_format(workspace.arena, "env -C %s \"$SHOAL\" %s", folder, arguments)));
}

static void write_scene(const char *line, const char *name) {
    const char *quoted = arena_format(workspace.arena, "WorldBegin %s '%s'", line, name);
    workspace_write("home/theirs/a.pbrt", with_double_quotes(quoted));
}

// Gives the option that it names.
static const char *expect_kept_private(Run run) {
    expect_failure(run, 1, "add --allow ");
    cr_expect(!strstr(run.err, SECRET) && !strstr(run.err, "did you mean"), "%s", run.err);
    const char *option = strstr(run.err, "--allow ");
    cr_assert_not_null(option);
    return arena_string(workspace.arena, option, strcspn(option, "\n"));
}

Test(private_files, no_directive_reads_outside_by_any_road) {
    workspace_link("../private", "home/theirs/door");
    workspace_link("../private/notes.txt", "home/theirs/link");
    const char *const lines[] = {"Include",
                                 "Shape 'plymesh' 'string filename'",
                                 "Shape 'model' 'string filename'",
                                 "Shape 'quakemodel' 'string filename'",
                                 "Shape 'quakemap' 'string filename' 'a.bsp' 'string game'",
                                 "LightSource 'infinite' 'string filename'",
                                 "Texture 't' 'float' 'imagemap' 'string filename'",
                                 "Material 'diffuse' 'spectrum reflectance'"};
    const char *const names[] = {workspace_path("home/private/notes.txt"),
                                 "../private/notes.txt",
                                 "..\\\\PRIVATE\\\\notes.txt",
                                 "door/notes.txt",
                                 "DOOR/notes.txt",
                                 "./link",
                                 ".git/config",
                                 "./.env",
                                 "../private/holliday.png"};
    for (size_t line = 0; line < COUNT_OF(lines); line++) {
        for (size_t name = 0; name < COUNT_OF(names); name++) {
            write_scene(lines[line], names[name]);
            expect_kept_private(run_in("home", "info theirs/a.pbrt"));
        }
    }
}

Test(private_files, the_working_folder_counts_unless_it_is_home_or_above) {
    write_scene("Include", "private/notes.txt");
    expect_kept_private(run_in("home", "info theirs/a.pbrt"));
    write_scene("Include", "private/ntoes.txt");
    expect_kept_private(run_in("home", "info theirs/a.pbrt"));
    write_scene("LightSource 'infinite' 'string filename'", "../private/holiday.png");
    expect_kept_private(run_in(".", "info home/theirs/a.pbrt"));
    expect_done(run_in("home/private", "info ../theirs/a.pbrt"));
}

Test(private_files, the_error_gives_the_exact_option_and_info_lists_the_file) {
    write_swatch("home/theirs/.cache/sky.png", vec3_splat(1));
    write_swatch("home/sky.png", vec3_splat(1));
    const char *const names[] = {".cache/sky.png", "../sky.png", "../private/holiday.png"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        write_scene("LightSource 'infinite' 'string filename'", names[i]);
        const char *option = expect_kept_private(run_in("home", "info theirs/a.pbrt"));
        Run allowed = run_in("home", arena_format(workspace.arena, "info theirs/a.pbrt %s", option));
        expect_done(allowed);
        cr_expect(strstr(allowed.out, "/theirs/a.pbrt\n") && strstr(allowed.out, path_last_name(names[i])), "%s",
                  allowed.out);
    }
    setenv("SHOAL_ALLOW", arena_format(workspace.arena, "/nowhere::%s", workspace_path("home/private")), true);
    expect_done(run_in("home", "info theirs/a.pbrt"));
    write_scene("LightSource 'infinite' 'string filename'", "../sky.png");
    expect_kept_private(run_in("home", "info theirs/a.pbrt"));
}

Test(private_files, an_outside_path_is_first_tried_beside_the_input) {
    write_swatch("home/theirs/holiday.png", vec3(0, 1, 0));
    const char *const names[] = {"../private/holiday.png", "/their/machine/holiday.png", "C:\\\\Art\\\\holiday.png"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        write_scene("LightSource 'infinite' 'string filename'", names[i]);
        expect_done(run_in("home", "render theirs/a.pbrt --resolution 2x2 -o a.exr"));
        Image picture = workspace_image("home/a.exr");
        expect_near(picture_mean(&picture), vec3(0, 1, 0), 0.01f, names[i]);
    }
    write_scene("Include", "../base/a.pbrt");
    expect_kept_private(run_in("home", "info theirs/a.pbrt"));
}

Test(private_files, a_model_is_held_to_the_same_folders) {
    workspace_write("home/theirs/a.obj", "mtllib m.mtl\n" TRIANGLE);
    workspace_write("home/theirs/m.mtl", "newmtl x\nmap_Kd ../private/holiday.png\n");
    const char *option = expect_kept_private(run_in("home", "info theirs/a.obj"));
    Run allowed = run_in("home", arena_format(workspace.arena, "info theirs/a.obj --json %s", option));
    cr_expect(strstr(allowed.out, "theirs/m.mtl\"") && strstr(allowed.out, "private/holiday.png\""), "%s", allowed.out);
    workspace_write("home/theirs/b.obj", "mtllib ../private/a.mtl\n" TRIANGLE);
    expect_kept_private(run_in("home/theirs", "info b.obj"));
    workspace_write("home/theirs/a.gltf",
                    with_double_quotes("{'asset':{'version':'2.0'},'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}],"
                                       "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],"
                                       "'accessors':[{'bufferView':0,'componentType':5126,'count':1,'type':'VEC3'}],"
                                       "'bufferViews':[{'buffer':0,'byteLength':12}],"
                                       "'buffers':[{'byteLength':12,'uri':'../private/notes.txt'}]}"));
    expect_kept_private(run_in("home", "info theirs/a.gltf"));
}

Test(private_files, a_picture_that_is_a_playlist_is_not_followed) {
    workspace_link("../private/holiday.png", "home/theirs/next.png");
    workspace_write("home/theirs/sky.avi", "ffconcat version 1.0\nfile next.png\n");
    write_scene("LightSource 'infinite' 'string filename'", "sky.avi");
    Run run =
        program_wait(program_start("env -C home ASAN_OPTIONS=detect_leaks=0 strace -f -e trace=openat -o ../calls "
                                   "\"$SHOAL\" info theirs/a.pbrt"));
    expect_failure(run, 1, "cannot read the picture");
    cr_expect_null(strstr((const char *)workspace_read("calls").data, "next.png"));
}

Test(private_files, a_styles_ramp_is_held_too) {
    workspace_write("home/theirs/a.style", "Stylize \"cel\" \"string ramp\" \"../private/holiday.png\"");
    workspace_write("home/theirs/drop.pbrt", DROP_SCENE);
    expect_kept_private(run_in("home", "render theirs/drop.pbrt --style theirs/a.style -o a.png"));
}

Test(private_files, a_game_is_granted_by_the_user_and_never_by_a_scene) {
    workspace_write("home/quake/id1/gfx/palette.lmp", "");
    write_swatch("home/quake/id1/sky.png", vec3_splat(1));
    const char *lit = with_double_quotes("WorldBegin LightSource 'infinite' 'string filename' '../../id1/sky.png'");
    workspace_write("home/quake/mod/maps/a.pbrt", lit);
    expect_done(run_in("home", "info quake/mod/maps/a.pbrt"));
    write_scene("LightSource 'infinite' 'string filename'", "../quake/id1/sky.png");
    expect_kept_private(run_in("home", "info theirs/a.pbrt"));
    expect_done(run_in("home", "info theirs/a.pbrt --game quake/mod"));

    workspace_write("home/theirs/mod/maps/a.pbrt", lit);
    write_swatch("home/private/sky.png", vec3_splat(1));
    workspace_link("../private", "home/theirs/id1");
    expect_kept_private(run_in("home", "info theirs/mod/maps/a.pbrt"));
    workspace_write("home/pak0.pak", "");
    workspace_write("home/maps/a.pbrt", "WorldBegin Include \"../private/notes.txt\"");
    expect_kept_private(run_in("home", "info maps/a.pbrt"));
}
