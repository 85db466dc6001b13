// Faults in programs, and the stated limits.
#include "base/limits.h"
#include "shaderlang/fixture.h"

#include <stdio.h>
#include <stdlib.h>

TestSuite(errors, .init = fixture_open, .fini = workspace_close);

static void expect_refused(const char *program, const char *message) {
    cr_expect_not(try_parse(program), "accepted: %.200s", program);
    expect_message(message);
}

Test(errors, each_says_what_is_wrong_and_where) {
    define_texture("kelp", true, "constant", "\"rgb value\" [0 1 0]", NULL);
    static const char *const cases[][2] = {
        {"surf_norm dot", "program:1:11: error: 'dot' needs two vectors (v w -- s), but the stack holds [vector]"},
        {"1\n  position 2 vec", "program:2:14: error: 'vec' needs three scalars"},
        {"1 position fbm", "needs a vector and a scalar"},
        {"position nosie", "did you mean 'noise'?"},
        {"position Noise", "did you mean 'noise'?"},
        {"1 =height heigth", "did you mean 'height'?"},
        {"0 0.5 1 lerp", "did you mean 'mix'?"},
        {"3 1 -", "program:1:5: error: a program must leave one value"},
        {"3 1 - 2 *", "subtraction is 'sub'"},
        {"1 \xe2\x80\x93", "program:1:3: error"},
        {"", "leaves []"},
        {"1 position", "leaves [scalar vector]"},
        {"0,5", "is not a number"},
        {"nan", "unknown word"},
        {"scalar x", "must be followed by a number"},
        {"swap", "needs two values"},
        {"=a", "needs a value"},
        {"1 = a", "expected a name"},
        {"1 =2", "expected a name"},
        {": f 1", "needs a ';'"},
        {": f 1; f", "with a space before it"},
        {":", "needs a ';'"},
        {"1 ;", "ends no definition"},
        {": f f ; f", "unknown word 'f'"},
        {": f + ;\n1 f", "program:2:3: note: in 'f'"},
        {"0 0 1 2 ramp", "the number of stops"},
        {"0 0 1 time ramp", "the number of stops"},
        {"texture_s", "must be followed by a texture's name"},
        {"texture_s klep", "did you mean 'kelp'?"},
        {"texture_f kelp", "use 'texture_s'"},
        {"kelp", "write 'texture_s kelp'"},
        {"1 2 3 multiply_add", "unknown word"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_refused(cases[i][0], cases[i][1]);
    }
    cr_expect_not(graph_define_words(&workspace.load, program_text("1")));
    expect_message("must leave no value");
}

Test(errors, places_are_the_scene_files_own) {
    Params params = {0};
    cr_assert(params_from_text("\"float a\" 1\n\"string b\" \"1\n   2 dto\" \"string c\" \"position\"", workspace.arena,
                               &workspace.diag, &params));
    Node node;
    cr_expect_not(graph_from_param(&workspace.load, &params, "b", PARAM_COLOR_TEXTURE, &node));
    expect_message(":3:6: error: unknown word 'dto'");
    cr_expect_not(graph_from_param(&workspace.load, &params, "c", PARAM_FLOAT_TEXTURE, &node));
    expect_message("'c' needs a scalar");
}

// `start`, then `format` filled with (i + 1, i, i) for each i below `count`, then `end`.
static const char *repeated(const char *start, const char *format, int count, const char *end) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    fputs(start, stream);
    for (int i = 0; i < count; i++) {
        fprintf(stream, format, i + 1, i, i);
    }
    fputs(end, stream);
    fclose(stream);
    arena_defer(workspace.arena, free, text);
    return text;
}

Test(errors, limits) {
    expect_refused(repeated("", "1 ", LIMIT_SHADER_STACK + 1, ""), "the stack holds at most");
    expect_refused(repeated("time ", "sin ", LIMIT_SHADER_DEPTH + 1, ""), "operations deep");
    expect_refused(repeated("", "1 =a ", LIMIT_SHADER_NAMES + 1, "a"), "names");
    expect_refused(repeated(": w0 ; ", ": w%d w%d ; ", 100, "1 w100"), "nest at most");
    expect_refused(repeated(": w0 ; ", ": w%d w%d w%d ; ", 50, "1 w50"), "written out in full");
    compile(repeated("position ", "dup sin * ", LIMIT_SHADER_DEPTH / 2 - 1, "checker"));

    Node wide = parse(repeated(": w0 =p p sin p cos ; : t0 sin ; ", ": t%d w0 t%d swap t%d + ; ", 11, "time t11"));
    cr_expect_null(shader_compile(&workspace.load, &wide, 1, NO_PLACE));
    expect_message("operations and constants");
}

Test(errors, textures_cannot_double_without_end) {
    define_texture("t", false, "shader", "\"string program\" \"uv noise\"", NULL);
    const char *program = "\"string program\" \"uv sin texture_at t  uv cos texture_at t +\"";
    int doublings = 0;
    while (doublings < 30 && define_texture("t", false, "shader", program, NULL)) {
        doublings++;
    }
    cr_expect_lt(doublings, 20);
    expect_message("written out in full");
}
