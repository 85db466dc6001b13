#include "formats/quake/files.h"
#include "formats/quake/vfs/game.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

TestSuite(quake_games, .init = workspace_open, .fini = workspace_close);

static Game game_of(const char *first, const char *second) {
    Game game = {.load = &workspace.load};
    cr_assert(game_add(&game, workspace_path(first)), "%s", workspace.messages);
    cr_assert(!second || game_add(&game, workspace_path(second)), "%s", workspace.messages);
    return game;
}

static void expect_file(const Game *game, const char *name, const char *text) {
    GameFile file;
    cr_assert(game_read(game, name, NO_PLACE, &file), "%s", workspace.messages);
    cr_expect_str_eq((const char *)file.bytes.data, text);
}

Test(quake_games, archives_stack_as_in_the_games_whatever_the_case) {
    workspace_write("ID1/Dir/A.txt", "loose");
    workspace_write("ID1/Dir/B.txt", "loose");
    save("ID1/PAK0.PAK",
         make_pak((Member[]){{"dir/b.txt", blob_of_text("pak0")}, {"dir/c.txt", blob_of_text("pak0")}, {0}}));
    save("ID1/pak1.pak", make_pak((Member[]){{"DIR/C.TXT", blob_of_text("pak1")}, {0}}));
    save("ID1/pak3.pak", make_pak((Member[]){{"dir/c.txt", blob_of_text("after a gap")}, {0}}));
    save("mod/a.pk3", make_zip((Member[]){{"dir/d.txt", blob_of_text("a")}, {0}}));
    save("mod/Z.pk3", make_zip((Member[]){{"Dir/D.txt", blob_of_text("z")}, {0}}));
    Game game = game_of("mod", NULL);
    expect_message("no pak2.pak");
    expect_file(&game, "dir\\a.TXT", "loose");
    expect_file(&game, "dir/b.txt", "pak0");
    expect_file(&game, "dir/c.txt", "pak1");
    expect_file(&game, "dir/d.txt", "z");
    cr_expect_eq(game_list(&game, "dir", ".txt").count, 4);

    Game later = game_of("mod", "mod/a.pk3");
    expect_file(&later, "dir/d.txt", "a");
    expect_file(&game, "dir/d.txt", "z");
}

Test(quake_games, a_quake_mod_does_not_stand_on_quake_3) {
    workspace_write("baseq3/arena.txt", "");
    save("old/pak0.pak", make_pak((Member[]){{"a.txt", blob_of_text("a")}, {0}}));
    save("new/a.pk3", make_zip((Member[]){{"a.txt", blob_of_text("a")}, {0}}));
    Game old = game_of("old", NULL);
    Game new = game_of("new", NULL);
    cr_expect(!game_has(&old, "arena.txt") && game_has(&new, "arena.txt"));
}

Test(quake_games, no_name_reaches_outside) {
    const char *secret = workspace_write("game-private/secret.txt", "secret");
    save("game/pak0.pak", make_pak((Member[]){{"inside.txt", blob_of_text("x")}, {0}}));
    workspace_write("game/maps/keep.txt", "");
    cr_assert_eq(symlink(secret, workspace_path("game/link.txt")), 0);
    cr_assert_eq(symlink(workspace_path("game-private"), workspace_path("game/door")), 0);
    Game game = game_of("game", NULL);
    const char *const names[] = {"../game-private/secret.txt", "maps\\..\\..\\game-private\\secret.txt", secret,
                                 "link.txt", "door/secret.txt"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        cr_expect_not(game_has(&game, names[i]), "%s", names[i]);
    }
    cr_expect_eq(game_list(&game, "", ".txt").count, 2);
}

Test(quake_games, a_file_finds_its_game_and_is_known_by_content) {
    const char *path = save("quake/progs/thing.dat", make_mdl());
    cr_expect_null(try_scene_file(path, NULL, 0, NULL));
    expect_message("LibreQuake");
    save("quake/pak0.pak",
         make_pak((Member[]){{"gfx/palette.lmp", make_palette()}, {"progs/packed.mdl", make_mdl()}, {0}}));
    InputInfo info = {0};
    cr_expect_not_null(try_scene_file(path, NULL, 0, &info), "%s", workspace.messages);
    cr_expect_str_eq(info.format, "MDL6");
    cr_expect_not_null(try_scene_file(workspace_path("quake/pak0.pak:progs/packed.mdl"), NULL, 0, NULL));
    cr_expect_null(try_scene_file(workspace_path("quake/pak0.pak:progs/packd.mdl"), NULL, 0, NULL));
    expect_message("did you mean 'progs/packed.mdl'");
}

Test(quake_games, a_folder_is_listed) {
    save("game/maps/a.bsp", blob_of_text("x"));
    save("game/x.pk3", make_zip((Member[]){{"models/B.md3", blob_of_text("x")}, {0}}));
    InputInfo info = {0};
    cr_assert(input_load(workspace_path("game"), &(InputOptions){0}, builder_create(&workspace.load), &info));
    cr_assert(info.is_listing && info.lists.count == 2);
    cr_expect_str_eq(info.lists.items[0].items.items[0], "maps/a.bsp");
    cr_expect_str_eq(info.lists.items[1].items.items[0], "models/b.md3");
}

Test(quake_games, a_cut_archive_is_refused) {
    Blob pak = make_pak((Member[]){{"a.txt", blob_of_text("text")}, {0}});
    pak.count -= 10;
    cr_expect_null(try_scene_file(save("pak0.pak", pak), NULL, 0, NULL));
    expect_message("directory is cut short or damaged");
}

Test(quake_games, archives_need_no_home_folder) {
    unsetenv("HOME");
    save("game/a.pk3", make_zip((Member[]){{"dir\\a.txt", blob_of_text("a")}, {"dir/A.txt", blob_of_text("b")}, {0}}));
    Game game = game_of("game", NULL);
    expect_file(&game, "dir/a.txt", "b");
}

Test(quake_games, six_hundred_archives_need_few_open_files_and_a_damaged_one_is_skipped) {
    for (int i = 0; i < 600; i++) {
        const char *number = arena_format(workspace.arena, "%03d", i);
        save(arena_format(workspace.arena, "game/%s.pk3", number),
             make_zip((Member[]){{"last.txt", blob_of_text(number)}, {number, blob_of_text(number)}, {0}}));
    }
    Blob cut = make_zip((Member[]){{"last.txt", blob_of_text("cut")}, {0}});
    cut.count /= 2;
    save("game/z.pk3", cut);
    cr_assert_eq(setrlimit(RLIMIT_NOFILE, &(struct rlimit){128, 128}), 0);
    Game game = game_of("game", NULL);
    expect_message("z.pk3");
    expect_file(&game, "last.txt", "599");
    expect_file(&game, "007", "007");
}

Test(quake_games, a_linked_archive_may_not_lead_out_of_the_scope) {
    save("private/a.pk3", make_zip((Member[]){{"maps/secret.bsp", blob_of_text("a")}, {0}}));
    const char *path = save("game/progs/thing.mdl", make_mdl());
    cr_assert_eq(symlink("../private/a.pk3", workspace_path("game/a.pk3")), 0);
    cr_expect_null(try_scene_file(path, NULL, 0, NULL));
    expect_message("--allow");
}
