#include "base/suggest.h"
#include "support/workspace.h"

#include <string.h>

TestSuite(diag, .init = workspace_open, .fini = workspace_close);

static Place place_of(const char *word, const char *text) {
    Place place = source_from_text("reef.pbrt", text, workspace.arena);
    return (Place){place.file, (size_t)(strstr(text, word) - text), strlen(word)};
}

Test(diag, the_caret_is_under_the_word_whatever_the_line_ends) {
    const char *const texts[] = {"a\n\n\té oops b\nc", "a\r\n\r\n\té oops b\r\nc", "a\r\r\té oops b"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        diag_error(&workspace.diag, place_of("oops", texts[i]), "bad %d", 1);
        expect_message("reef.pbrt:3:4: error: bad 1\n     é oops b\n       ^~~~\n");
    }
}

Test(diag, a_long_line_is_cut_around_the_place) {
    diag_error(&workspace.diag, place_of("oops", arena_format(workspace.arena, "%05000d oops %05000d", 1, 2)), "bad");
    cr_expect_lt(strlen(workspace.messages), 300);
    expect_message("0001 oops 0000");
}

Test(diag, control_characters_never_reach_the_terminal) {
    diag_error(&workspace.diag, place_of("x", "x \033[2J \xC2\x9B \xE9"), "%s", "\033]0;title\a");
    expect_message("error: ?]0;title?\n    x ?[2J ?? ?\n");
}

Test(diag, a_binary_file_is_named_alone) {
    diag_error(&workspace.diag, PLACE_FILE("shark.ply"), "cut short");
    cr_expect_str_eq(workspace.messages, "shark.ply: error: cut short\n");
}

Test(diag, warnings_are_not_repeated_and_do_not_flood) {
    diag_warning(&workspace.diag, NO_PLACE, "same");
    diag_warning(&workspace.diag, NO_PLACE, "same");
    cr_expect_eq(workspace.diag.warnings, 1);
    for (int i = 0; i < 1000; i++) {
        diag_warning(&workspace.diag, NO_PLACE, "%d", i);
    }
    cr_expect_eq(workspace.diag.warnings, (int)COUNT_OF(workspace.diag.warned));
    expect_message("too many warnings");
}

Test(diag, strict_makes_errors_and_quiet_drops_notes) {
    workspace.diag.strict = workspace.diag.quiet = true;
    diag_note(&workspace.diag, NO_PLACE, "by the way");
    diag_warning(&workspace.diag, NO_PLACE, "careful");
    cr_expect_eq(workspace.diag.errors, 1);
    cr_expect_str_eq(workspace.messages, "error: careful\n");
}

Test(diag, hints_name_the_nearest_or_list_the_few) {
    static const char *const cases[][2] = {
        {"difuse", "; did you mean 'diffuse'?"},
        {"CONDUCTOR", "; did you mean 'conductor'?"},
        {"mxi", "; did you mean 'mix'?"},
        {"velvet", "; expected one of diffuse, conductor, mix"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Suggester suggester = {.wrong = cases[i][0]};
        suggest_offer(&suggester, "diffuse");
        suggest_offer(&suggester, "conductor");
        suggest_offer(&suggester, "mix");
        cr_expect_str_eq(suggest_hint(&suggester), cases[i][1]);
    }
    Suggester crowded = {.wrong = "velvet"};
    for (int i = 0; i < 100; i++) {
        suggest_offer(&crowded, "diffuse");
    }
    cr_expect_str_empty(suggest_hint(&crowded));
}
