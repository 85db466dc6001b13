// Files as people really save them give the same picture, or a message that names the cause.
#include "fixture.h"

TestSuite(variants, .init = fixture_open, .fini = workspace_close);

#define SCENE                                                                                                          \
    "Film \"rgb\" \"integer xresolution\" 12 \"integer yresolution\" 8\nIntegrator \"path\"\nWorldBegin\n"             \
    "LightSource \"infinite\"\nMaterial \"shader\" \"string Kd\" \"\n surf_norm x abs # a comment\n 0.5 *\"\n"         \
    "Translate 0 0 2\nInclude \"Parts/Ball.pbrt\"\n"
#define STYLE "Stylize \"gooch\"\n    \"vector3 light\" [0 1 0]\nStylize \"posterize\"\n"

static void shell(const char *script) {
    workspace_write("script", script);
    expect_done(program_wait(program_start("sh -e script")));
}

static void write_originals(void) {
    workspace_write("a.pbrt", SCENE);
    workspace_write("a.style", STYLE);
    workspace_write("Parts/Ball.pbrt", "Shape \"sphere\"\n");
    expect_done(run_shoal("render a.pbrt --style a.style -o plain.exr"));
}

Test(variants, ways_of_saving_give_the_same_picture) {
    const char *const filters[] = {
        "sed 's/$/\\r/'",
        "tr '\\n' '\\r'",
        "(printf '\\357\\273\\277'; cat)",
        "iconv -t UTF-16",
        "tr ' ' '\\t' | head -c -1",
        "(printf '# caf\\351\\n'; sed 's/a comment/caf\\xe9/')",
        "gzip",
        "sed 's|Parts/Ball.pbrt|parts\\\\BALL.PBRT|'",
    };
    write_originals();
    workspace_write("mes scènes/Parts/Ball.pbrt", "Shape \"sphere\"\n");
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        shell(arena_format(workspace.arena,
                           "cat a.pbrt | %s >'mes scènes/B.PBRT'; cat a.style | %s >'mes scènes/B.STYLE'", filters[i],
                           filters[i]));
        expect_done(run_shoal("render 'mes scènes/B.PBRT' --style 'mes scènes/B.STYLE' -o 'mes scènes/%zu.EXR'", i));
        expect_same_picture(arena_format(workspace.arena, "mes scènes/%zu.EXR", i), "plain.exr");
    }
}

Test(variants, slips_of_typing_are_named) {
    const char *const cases[][2] = {
        {"WorldBegin Translate 0 0 2,5", "comma"},
        {"WorldBegin Material \"shader\" \"string Kd\" \"0,5\"", "comma"},
        {"WorldBegin Shape “sphere”", "typographic"},
        {"Include \"drop.pbr\"", "drop.pbrt"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        workspace_write("slip.pbrt", cases[i][0]);
        expect_failure(run_shoal("info slip.pbrt"), 1, cases[i][1]);
    }
}
