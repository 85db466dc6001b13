#include "base/params.h"
#include "base/limits.h"
#include "base/registry.h"
#include "support/workspace.h"

#include <stdio.h>
#include <string.h>

TestSuite(params, .init = workspace_open, .fini = workspace_close);

static const ParamSpec table[] = {
    {.name = "radius", .kind = PARAM_FLOAT, .fallback = "1.5", .doc = "-", .min = 0, .max = 10},
    {.name = "levels", .kind = PARAM_INT, .fallback = "3", .doc = "-", .min = 1},
    {.name = "smooth", .kind = PARAM_BOOL, .fallback = "true", .doc = "-"},
    {.name = "wrap", .kind = PARAM_STRING, .fallback = "clamp", .doc = "-", .choices = "repeat clamp black"},
    {.name = "up", .kind = PARAM_VECTOR, .fallback = "0 1 0", .doc = "-"},
    {.name = "tint", .kind = PARAM_COLOR, .fallback = "0.5", .doc = "-"},
    {.name = "Kd", .kind = PARAM_COLOR_TEXTURE, .fallback = "0.5 uv x *", .doc = "-"},
    {.name = "indices", .kind = PARAM_INTS, .doc = "-", .group = 3},
    {.name = "P", .kind = PARAM_FLOATS, .doc = "-"},
    {.name = "names", .kind = PARAM_STRINGS, .fallback = "a b", .doc = "-"},
    {.name = "filename", .kind = PARAM_STRING, .doc = "-"},
    {.name = "ignored", .kind = PARAM_FLOAT},
    {0},
};

static Params parsed(const char *text) {
    Params params = {0};
    cr_assert(params_from_text(text, workspace.arena, &workspace.diag, &params), "%s", workspace.messages);
    return params;
}

static Params bound(const char *text) {
    Params params = parsed(text);
    cr_assert(params_bind(&params, table, "ball", workspace.arena, &workspace.diag), "%s", workspace.messages);
    return params;
}

Test(params, fallbacks_fill_what_is_not_given) {
    Params params = bound("");
    cr_expect_eq(params_float(&params, "radius"), 1.5f);
    cr_expect_eq(params_int(&params, "levels"), 3);
    cr_expect(params_bool(&params, "smooth"));
    cr_expect_eq(params_choice(&params, table, "wrap"), 1);
    cr_expect_eq(params_find(&params, "up")->floats[1], 1);
    cr_expect_eq(params_find(&params, "tint")->floats[2], 0.5f);
    cr_expect_str_eq(params_string(&params, "Kd"), "0.5 uv x *");
    cr_expect_str_eq(params_find(&params, "names")->strings[1], "b");
    cr_expect_null(params_string(&params, "filename"));
    cr_expect_not(params_given(&params, "radius"));
}

Test(params, values_are_converted_to_the_kind_asked_for) {
    Params params = bound("\"integer radius\" 2 \"float levels\" [4] \"bool smooth\" \"false\" \"float tint\" .25 "
                          "\"string wrap\" \"Black\" \"float indices\" [0 1 2] \" point  P \"[1 2 3] "
                          "\"string ignored\" \"x\"");
    cr_expect_eq(params_float(&params, "radius"), 2);
    cr_expect_eq(params_int(&params, "levels"), 4);
    cr_expect_not(params_bool(&params, "smooth"));
    cr_expect_eq(params_find(&params, "tint")->floats[2], 0.25f);
    cr_expect_str_eq(params_string(&params, "wrap"), "black");
    cr_expect_eq(params_find(&params, "indices")->integers[2], 2);
    cr_expect_eq(params_find(&params, "P")->count, 3);
    cr_expect_str_empty(workspace.messages);
}

Test(params, binding_a_copy_leaves_the_original_alone) {
    Params original = parsed("\"integer radius\" 2 \"string wrap\" \"BLACK\"");
    Params copy = params_copy(&original, workspace.arena);
    cr_assert(params_bind(&copy, table, "ball", workspace.arena, &workspace.diag));
    cr_expect_eq(original.list.count, 2);
    cr_expect_eq(params_find(&original, "radius")->type, TYPE_INTEGER);
    cr_expect_str_eq(params_string(&original, "wrap"), "BLACK");
}

Test(params, the_last_value_of_a_name_wins) {
    Params params = parsed("\"float a\" 1 \"float b\" 2 \"float a\" 3");
    cr_expect_eq(params_float(&params, "a"), 3);
    params_set_string(&params, workspace.arena, "b", "two");
    params_remove(&params, "a");
    cr_expect_eq(params.list.count, 1);
    cr_expect_str_eq(params_string(&params, "b"), "two");
}

Test(params, an_unknown_name_is_a_warning_with_the_nearest) {
    bound("\"float raduis\" 2");
    expect_message("parameters:1:8: warning: ball has no parameter 'raduis'; did you mean 'radius'?");
}

Test(params, each_mistake_is_named_once) {
    static const char *const cases[][2] = {
        {"\"flaot radius\" 1", "did you mean 'float'?"}, {"\"radius\" 1", "type and name"},
        {"\"float radius\"", "the file ends"},           {"\"float radius\" [1", "no closing ']'"},
        {"\"float radius\" nan", "finite number"},       {"\"float radius\" 1e39", "below 3.4e38"},
        {"\"float radius\" 0,5", "decimal comma"},       {"\"float radius\" 11", "at most 10, not 11"},
        {"\"float radius\" [1 2]", "takes one number"},  {"\"integer levels\" 0", "at least 1, not 0"},
        {"\"integer levels\" 1.5", "whole number"},      {"\"integer levels\" 3000000000", "whole number"},
        {"\"float levels\" 1.5", "one whole number"},    {"\"rgb tint\" 1 1 1", "[ and ]"},
        {"\"rgb tint\" [1 1]", "groups of 3"},           {"\"rgb tint\" [1.0, 1.0, 1.0]", "not commas"},
        {"\"texture tint\" \"sand\"", "takes a colour"}, {"\"bool smooth\" yes", "true or false"},
        {"\"string wrap\" repeat", "double quotes"},     {"\"string wrap\" \"clmap\"", "did you mean 'clamp'?"},
        {"\"integer indices\" [0 1]", "groups of 3"},    {"\"spectrum tint\" [1 \"a\"]", "finite number"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Params params = {0};
        cr_expect_not(params_from_text(cases[i][0], workspace.arena, &workspace.diag, &params) &&
                          params_bind(&params, table, "ball", workspace.arena, &workspace.diag),
                      "%s", cases[i][0]);
        expect_message(cases[i][1]);
    }
    cr_expect_eq(workspace.diag.errors, (int)COUNT_OF(cases));
}

Test(params, too_many_are_refused) {
    const char *text = "";
    for (int i = 0; i <= LIMIT_PARAMETERS; i++) {
        text = arena_format(workspace.arena, "%s\"float p%d\" 1 ", text, i);
    }
    cr_expect_not(params_from_text(text, workspace.arena, &workspace.diag, &(Params){0}));
    expect_message("limit");
}

Test(params, a_registry_binds_own_and_shared_rows) {
    const TypeInfo ball = {.name = "ball", .params = table};
    const Registry registry = {
        .what = "shape",
        .types = (const TypeInfo *const[]){&ball, NULL},
        .shared = (const ParamSpec[]){{.name = "mass", .kind = PARAM_FLOAT, .doc = "-", .required = true}, {0}},
    };
    Params params = parsed("\"float mass\" 2");
    cr_expect_eq(registry_bind(&registry, "ball", &params, workspace.arena, &workspace.diag), &ball);
    cr_expect_eq(params_int(&params, "levels"), 3);
    cr_expect_null(registry_bind(&registry, "ball", &(Params){0}, workspace.arena, &workspace.diag));
    expect_message("shape 'ball' needs the parameter 'mass'");
    cr_expect_null(registry_bind(&registry, "bal", &params, workspace.arena, &workspace.diag));
    expect_message("unknown shape 'bal'; did you mean 'ball'?");
}

// The numbers 0 to LONG_LIST - 1, with `middle` half way.
enum { LONG_LIST = 200000 };
static const char *long_list(const char *declaration, const char *middle) {
    static const char *const spaces[] = {" ", "\r\n", "\t  "};
    char *text = ARENA_ARRAY(workspace.arena, char, (size_t)12 * LONG_LIST);
    char *end = text + sprintf(text, "\"%s\" [", declaration);
    for (int i = 0; i < LONG_LIST; i++) {
        end += sprintf(end, "%s%s%d", spaces[i % 3], i == LONG_LIST / 2 ? middle : "", i);
    }
    sprintf(end, "] \"float radius\" 2");
    return text;
}

Test(params, a_long_list_reads_as_a_short_one_does) {
    const char *const harmless[] = {"", "+", "# a ] in a comment\n", "\u00A0"};
    for (size_t i = 0; i < COUNT_OF(harmless); i++) {
        Params floats = parsed(long_list("float P", harmless[i]));
        Params integers = parsed(long_list("integer P", harmless[i]));
        const Param *as_floats = params_find(&floats, "P");
        const Param *as_integers = params_find(&integers, "P");
        cr_assert(as_floats->count == LONG_LIST && as_integers->count == LONG_LIST && params_find(&floats, "radius"));
        int wrong = 0;
        for (int j = 0; j < LONG_LIST; j++) {
            wrong += as_floats->floats[j] != (float)j || as_integers->integers[j] != j;
        }
        cr_expect_eq(wrong, 0, "case %zu", i);
    }
    const char *const faults[][3] = {{"integer P", "0.", "a whole number"},
                                     {"float P", "1e39 ", "below 3.4e38"},
                                     {"float P", "1,", "has a comma"},
                                     {"float P", "\x01", "a finite number"}};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        cr_expect_not(
            params_from_text(long_list(faults[i][0], faults[i][1]), workspace.arena, &workspace.diag, &(Params){0}));
        expect_message(faults[i][2]);
    }
}
