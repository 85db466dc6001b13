// The tutorial's examples, the reference page and the gallery, through the program as a user runs it.
#include "support/program.h"
#include "support/render.h"

#include <string.h>

TestSuite(manual, .init = workspace_open, .fini = workspace_close);

static const char *read_page(const char *path) {
    const SourceFile *page = file_read_text(path, workspace.arena, &workspace.diag, NO_PLACE);
    cr_assert(page, "%s", workspace.messages);
    return page->text;
}

// What lies between the next `opening` and the fence or prompt that ends it. NULL if there is none.
static const char *next_example(const char **cursor, const char *opening) {
    const char *start = strstr(*cursor, opening);
    if (!start) {
        return NULL;
    }
    start += strlen(opening);
    const char *fence = strstr(start, "\n```");
    const char *prompt = strstr(start, "\n$ ");
    *cursor = prompt && prompt < fence ? prompt : fence;
    return arena_string(workspace.arena, start, *cursor + 1 - start);
}

Test(manual, commands_print_what_the_tutorial_shows) {
    const char *cursor = read_page(SHOAL_SOURCE_DIR "/docs/shaders.md");
    int count = 0;
    for (const char *example; (example = next_example(&cursor, "\n$ shoal ")); count++) {
        int length = (int)strcspn(example, "\n");
        Run run = run_shoal("%.*s --quiet --spp 1 --resolution 16x16", length, example);
        cr_expect_str_eq(arena_format(workspace.arena, "%s%s", run.out, run.err), example + length + 1, "%s%s%s",
                         example, run.out, run.err);
        cr_expect_eq(run.status, strstr(example, "error:") != NULL);
    }
    cr_expect_geq(count, 10);
}

Test(manual, the_tutorials_scenes_render_without_a_warning) {
    const char *cursor = read_page(SHOAL_SOURCE_DIR "/docs/shaders.md");
    const char *stage = "LookAt 0 0 3  0 0 0  0 1 0  Camera \"perspective\" WorldBegin LightSource \"infinite\"\n";
    int count = 0;
    for (const char *example; (example = next_example(&cursor, "```pbrt\n")); count++) {
        workspace_write("example.pbrt", arena_format(workspace.arena, "%s%s", stage, example));
        expect_done(run_shoal("render example.pbrt --strict --spp 1 --resolution 16x16 -o example.exr"));
    }
    cr_expect_geq(count, 4);
}

Test(manual, the_reference_page_is_current) {
    cr_expect_str_eq(run_shoal("shade --words --markdown").out, read_page(SHOAL_SOURCE_DIR "/docs/shader-words.md"),
                     "run: shoal shade --markdown > docs/shader-words.md");
    cr_expect(strstr(run_shoal("shade --words").out, "a t b -- c"));
}

Test(manual, the_gallery_renders_and_lends_its_words) {
    const char *gallery = SHOAL_SOURCE_DIR "/scenes/shaders/gallery.pbrt";
    expect_done(run_shoal("render '%s' --strict --spp 1 --resolution 64x36 -o gallery.exr", gallery));
    cr_expect_str_eq(run_shoal("shade --scene '%s' --uv 0.01,0.01 'texture_s tiles gloss *'", gallery).out,
                     "0.03 0.0288 0.026\n");
}

Test(manual, the_ball_shows_the_program_with_y_up) {
    expect_done(run_shoal(
        "shade '1 0 0 vec  position y 0 step  0 0 1 vec  mix # \"quoted\"' -o ball.exr --resolution 32x32 --spp 4"));
    Image ball = workspace_image("ball.exr");
    Vec3 top = picture_mean_in(&ball, 0.4f, 0.2f, 0.6f, 0.4f);
    Vec3 bottom = picture_mean_in(&ball, 0.4f, 0.7f, 0.6f, 0.8f);
    cr_expect(top[2] > 0.3f && top[0] == 0 && bottom[0] > 0.1f && bottom[2] == 0);
}

Test(manual, shade_refuses_bad_usage) {
    expect_failure(run_shoal("shade"), 2, "PROGRAM is missing");
    expect_failure(run_shoal("shade 1 2 +"), 2, "does not expect");
    expect_failure(run_shoal("shade '1 +' -o ball.png"), 1, "needs two values");
    cr_expect_not(workspace_has("ball.png"));
}
