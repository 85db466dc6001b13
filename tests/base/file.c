#include "base/file_replace.h"
#include "base/limits.h"
#include "support/workspace.h"

#include <glob.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

TestSuite(file, .init = workspace_open, .fini = workspace_close);

static const char *text_of(const char *path) {
    const SourceFile *file = file_read_text(path, workspace.arena, &workspace.diag, NO_PLACE);
    return file ? file->text : "(failed)";
}

static const char *write_gzip(const char *name, const char *text) {
    const char *path = workspace_path(name);
    gzFile file = gzopen(path, "wb");
    gzputs(file, text);
    gzclose(file);
    return path;
}

Test(file, a_large_file_comes_whole) {
    enum { WORDS = 2500001 };
    uint32_t *words = ARENA_ARRAY(workspace.arena, uint32_t, WORDS);
    for (uint32_t i = 0; i < WORDS; i++) {
        words[i] = i;
    }
    const char *path = workspace_write_bytes("large", words, WORDS * sizeof *words);
    Bytes bytes;
    cr_assert(file_read(path, workspace.arena, &workspace.diag, NO_PLACE, &bytes));
    cr_assert_eq(bytes.size, WORDS * sizeof *words);
    cr_expect_eq(memcmp(bytes.data, words, bytes.size), 0);
}

Test(file, every_way_of_saving_reads_the_same) {
    cr_expect_str_eq(text_of(workspace_write("plain", "é 1")), "é 1");
    cr_expect_str_eq(text_of(workspace_write("marked", "\uFEFFé 1")), "é 1");
    cr_expect_str_eq(text_of(write_gzip("packed", "\uFEFFé 1")), "é 1");
    cr_expect_str_eq(text_of(workspace_write_bytes("wide", "\xFF\xFE\xE9\0 \0001\0", 8)), "é 1");
    cr_expect_str_empty(text_of(workspace_write("empty", "")));
}

Test(file, gzip_grows_as_needed_and_a_cut_one_is_refused) {
    const char *text = arena_format(workspace.arena, "%01000000d", 7);
    const char *path = write_gzip("long.gz", text);
    cr_expect_eq(strcmp(text_of(path), text), 0);
    cr_assert_eq(truncate(path, 500), 0);
    text_of(path);
    expect_message("cut short");
}

Test(file, what_cannot_be_read_is_refused_without_waiting) {
    text_of(workspace_path("absent"));
    expect_message("No such file");
    text_of(workspace.load.finder.folder);
    expect_message("it is a folder");
    cr_assert_eq(mkfifo(workspace_path("pipe"), 0600), 0);
    text_of(workspace_path("pipe"));
    expect_message("not an ordinary file");
    cr_expect_null(finder_find(&workspace.load.finder, "pipe", NO_PLACE));
    expect_message("not an ordinary file");
    cr_assert_eq(truncate(workspace_write("sparse", ""), LIMIT_FILE_BYTES + 1), 0);
    text_of(workspace_path("sparse"));
    expect_message("limit");
}

Test(file, backslashes_and_letter_case_are_forgiven) {
    const char *path = workspace_write("Maps/sand.PNG", "");
    const char *const names[] = {"Maps/sand.PNG", "maps\\SAND.png", "MAPS/Sand.png", path};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        cr_expect_str_eq(finder_find(&workspace.load.finder, names[i], NO_PLACE), path);
    }
}

Test(file, a_missing_file_gets_the_likeliest) {
    workspace_write("maps/sand.png", "");
    workspace_write("maps/Rock.png", "");
    workspace_write("maps/rock.png", "");
    static const char *const cases[][2] = {
        {"maps/snad.png", "did you mean 'maps/sand.png'?"},
        {"map/sand.png", "did you mean 'maps/sand.png'?"},
        {"maps/ROCK.png", "ock.png'?"},
        {"C:\\Users\\me\\maps\\sand.png", "/maps/sand.png'?"},
        {"unheard-of", "cannot find 'unheard-of'\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_expect_null(finder_find(&workspace.load.finder, cases[i][0], NO_PLACE));
        expect_message(cases[i][1]);
    }
}

static bool replace_with(const char *path, const char *text) {
    return file_replace(path, &(Bytes){(const uint8_t *)text, strlen(text)}, 1, &workspace.diag);
}

static bool has_hidden_files(void) {
    glob_t leftovers = {0};
    bool has_any = glob(workspace_path(".shoal*"), 0, NULL, &leftovers) != GLOB_NOMATCH;
    globfree(&leftovers);
    return has_any;
}

Test(file, replacing_is_all_or_nothing) {
    const char *path = workspace_write("out.png", "old");
    chmod(path, 0640);
    cr_expect(file_check_writable(path, &workspace.diag));
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual.rlim_max});
    bool was_replaced = replace_with(path, "too long");
    setrlimit(RLIMIT_FSIZE, &usual);
    cr_expect_not(was_replaced);
    cr_expect_str_eq(text_of(path), "old");
    cr_expect(replace_with(path, "new"));
    cr_expect_str_eq(text_of(path), "new");
    struct stat status;
    cr_expect(stat(path, &status) == 0 && (status.st_mode & ACCESSPERMS) == 0640);
    cr_expect_not(has_hidden_files());
}

Test(file, a_lock_holds_under_any_name_and_survives_tidying) {
    const char *path = workspace_path("c.sums"), *link = workspace_path("link.sums");
    cr_assert_eq(symlink("c.sums", link), 0);
    Arena *holder = arena_create(workspace.arena);
    cr_assert(file_lock(path, holder, &workspace.diag) && replace_with(path, "saved"));
    file_tidy_folder(workspace.load.finder.folder);
    cr_expect_not(file_lock(link, workspace.arena, &workspace.diag));
    expect_message("another render");
    arena_destroy(holder);
    cr_expect_not(has_hidden_files());
    cr_expect(file_lock(link, workspace.arena, &workspace.diag));
}

Test(file, a_path_resolves_as_realpath_does_and_also_where_nothing_is) {
    workspace_write("a/b/file", "");
    cr_assert(chdir(workspace.load.finder.folder) == 0 && symlink("a/b", "down") == 0 && symlink("..", "a/up") == 0 &&
              symlink(workspace_path("a"), "a/b/whole") == 0 && symlink("loop", "loop") == 0 &&
              symlink("a/new", "dangling") == 0);
    const char *const names[] = {"a", "b", "file", "down", "up", "whole", ".", "..", ""};
    unsigned short seed[3] = {1, 2, 3};
    int compared = 0;
    for (int i = 0; i < 5000; i++) {
        const char *path = ".";
        for (long length = nrand48(seed) % 6; length > 0; length--) {
            path = arena_format(workspace.arena, "%s/%s", path, names[(size_t)nrand48(seed) % COUNT_OF(names)]);
        }
        char wanted[PATH_MAX];
        if (realpath(path, wanted)) {
            cr_assert_str_eq(path_resolve(path, workspace.arena), wanted, "%s", path);
            compared++;
        }
    }
    cr_expect_gt(compared, 1000);
    cr_expect_null(path_resolve("loop/x", workspace.arena));
    cr_expect_str_eq(path_resolve("dangling", workspace.arena), path_resolve("down/../new", workspace.arena));
}

Test(file, a_hopeless_output_is_known_beforehand) {
    cr_expect_not(file_check_writable(workspace_path("absent/out.png"), &workspace.diag));
    expect_message("its folder does not exist");
    cr_expect_not(file_check_writable(workspace.load.finder.folder, &workspace.diag));
    expect_message("Is a directory");
}

Test(file, bundled_files_are_found_from_any_folder) {
    cr_assert_eq(chdir(workspace.load.finder.folder), 0);
    cr_expect_not_null(file_find_bundled("scenes", workspace.arena));
    cr_expect_null(file_find_bundled("no such thing", workspace.arena));
}

Test(file, a_path_has_a_folder) {
    cr_expect_str_eq(path_folder("a/b/c.pbrt", workspace.arena), "a/b");
    cr_expect_str_eq(path_folder("/c.pbrt", workspace.arena), "/");
    cr_expect_str_eq(path_folder("c.pbrt", workspace.arena), ".");
}
