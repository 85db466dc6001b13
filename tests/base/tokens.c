#include "base/tokens.h"
#include "support/workspace.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

TestSuite(tokens, .init = workspace_open, .fini = workspace_close);

// The tokens up to the end or an error, each followed by a bar.
static const char *split(const char *text) {
    Tokens tokens = tokens_open(source_from_text("scene", text, workspace.arena).file, &workspace.diag);
    const char *all = "";
    for (Token token; (token = tokens_next(&tokens)).kind > TOKEN_ERROR;) {
        all = token.kind == TOKEN_NUMBER
                  ? arena_format(workspace.arena, "%s%g|", all, token.number)
                  : arena_format(workspace.arena, "%s%s|", all, token_text(token, workspace.arena));
    }
    return all;
}

Test(tokens, ways_of_saving_give_the_same_tokens) {
    const char *const texts[] = {
        "Shape \"a b\" [ 1 -2.5 ]\n",
        "Shape\"a b\"[+1. -25E-1]",
        "\tShape # caf\xE9 \"\r\n\"a b\"\r\n\r\n[1#\r-2.50]#",
        "\uFEFFShape\u00A0\"a b\" [1\u00A0-.25e+1]\x1A",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        cr_expect_str_eq(split(texts[i]), "Shape|a b|[|1|-2.5|]|");
    }
    cr_expect_str_empty(workspace.messages);
}

Test(tokens, backslashes_in_paths_are_not_escapes) {
    cr_expect_str_eq(split("\"maps\\new\\tile.png\" \"a\\\\b\\\"c\""), "maps\\new\\tile.png|a\\b\"c|");
}

Test(tokens, a_string_may_hold_anything) {
    cr_expect_str_eq(split("\"Ōsaka – “old”.ply\" \"1 # one\n2\""), "Ōsaka – “old”.ply|1 # one\n2|");
}

Test(tokens, slips_of_typing_are_named) {
    static const char *const cases[][2] = {
        {"Shape “sphere”", "1:7: error: this is a typographic quote"},
        {"Shape \"sphere” \"float radius\" 1", "1:14: error: this is a typographic quote"},
        {"Shape \x93sphere\x94", "typographic quote"},
        {"Shape 'sphere'", "double quotes"},
        {"Translate −1 0 0", "typographic dash"},
        {"Translate 1,5 0 0", "decimal comma"},
        {"Translate 1, 0, 0", "not commas"},
        {"Translate 1.2.3", "'1.2.3' is not a number"},
        {"Translate 1e999", "too large"},
        {"Shape \"sphere\nShape \"disk\"", "1:7: error: this string has no closing quote"},
        {"Shape \"sphere\\", "no closing quote"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        split(cases[i][0]);
        expect_message(cases[i][1]);
    }
}

Test(tokens, a_zero_byte_does_not_end_the_file_silently) {
    Tokens tokens = tokens_open(&(SourceFile){"scene", "\0 Shape", 7}, &workspace.diag);
    cr_expect_eq(tokens_peek(&tokens).kind, TOKEN_ERROR);
    cr_expect_eq(tokens_next(&tokens).kind, TOKEN_ERROR);
    cr_expect_eq(workspace.diag.errors, 1);
}

Test(tokens, numbers_agree_with_the_c_library) {
    unsigned short seed[3] = {1, 2, 3};
    int wrong_doubles = 0, wrong_floats = 0;
    for (int i = 0; i < 100000; i++) {
        double value = (erand48(seed) - 0.5) * pow(10, 70 * erand48(seed) - 35), got = 0;
        char text[128];
        snprintf(text, sizeof text, i % 2 ? "%.*g" : "%.*f", i % 25, value);
        double wanted = strtod(text, NULL);
        wrong_doubles += !number_parse(text, strlen(text), &got) || fabs(got - wanted) > 3 * DBL_EPSILON * fabs(wanted);
        snprintf(text, sizeof text, "%.9g", (float)value);
        wrong_floats += !number_parse(text, strlen(text), &got) || (float)got != (float)value;
    }
    cr_expect_eq(wrong_doubles, 0);
    cr_expect_eq(wrong_floats, 0);
}

Test(tokens, what_is_not_a_finite_decimal_is_refused) {
    const char *const texts[] = {"", "-", ".", "e5", "1e", "1e+", "0x10", "nan", "inf", "1 ", "1,5", "1e99999999999"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        cr_expect_not(number_parse(texts[i], strlen(texts[i]), &(double){0}), "%s", texts[i]);
    }
}
