#include "fixture.h"

#include <stdlib.h>

TestSuite(svg, .init = workspace_open, .fini = workspace_close);

static const float RADIUS = 0.75f * SIDE / 2;

static const char *svg_of(const char *options) {
    workspace_write(
        "ball.pbrt",
        with_double_quotes(FLAT_VIEW "LightSource 'infinite' Translate 0 0 3 Shape 'sphere' 'float radius' 0.75"));
    expect_done(run_shoal("render ball.pbrt --spp 1 %s -o ball.svg", options));
    return (const char *)workspace_read("ball.svg").data;
}

static Vec3 read_point(char **rest) {
    float x = strtof(*rest + 1, rest);
    return vec3(x - 32, strtof(*rest, rest) - 32, 0);
}

// Returns what follows the ring that starts at `rest`.
static char *expect_ring(char *rest, float radius) {
    int count = 0;
    for (Vec3 from = read_point(&rest); *rest == 'C'; count++) {
        Vec3 first = read_point(&rest), second = read_point(&rest), to = read_point(&rest);
        cr_assert_float_eq(vec3_length((from + to + 3 * (first + second)) / 8), radius, 0.15f);
        from = to;
    }
    cr_expect(*rest == 'Z' && count > 1 && count < 12, "%d curves", count);
    return rest + 1;
}

Test(svg, a_circle_is_one_path_of_a_few_curves_on_each_side_of_its_ink) {
    const char *path = strstr(svg_of("--set lines.width=2"), "<path");
    cr_assert(path && !strstr(path + 1, "<path"));
    char *start = strchr(path, 'M'), *peek = start;
    float side = vec3_length(read_point(&peek)) > RADIUS ? 1 : -1;
    expect_ring(expect_ring(start, RADIUS + side), RADIUS - side);
}

Test(svg, a_plotter_gets_the_centre_line) {
    const char *path = strstr(svg_of("--set lines.width=2 --set shot.plot=true"), "<path");
    cr_assert(path && strstr(path, "stroke-width=\"2.00\""));
    cr_expect_eq(*expect_ring(strchr(path, 'M'), RADIUS), '"');
}

Test(svg, hatching_has_its_own_group_and_a_crop_its_own_page) {
    workspace_write("h.style", "Stylize \"hatch\"");
    const char *svg = svg_of("--style h.style --crop 8,16,40,32");
    cr_expect(strstr(svg, "<g id=\"hatching\">\n<path") && strstr(svg, "viewBox=\"8 16 32 16\""), "%.300s", svg);
}
