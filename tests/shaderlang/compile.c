// What the optimiser leaves to be run.
#include "shaderlang/fixture.h"
#include "shaderlang/program.h"

TestSuite(compile, .init = fixture_open, .fini = workspace_close);

// Of one kind, or of all for OP_END.
static int count_instructions(const Shader *shader, int op) {
    int count = 0;
    for (const Instruction *next = shader->code; next->op != OP_END; next++) {
        count += op == OP_END || next->op == op;
    }
    return count;
}

Test(compile, constants_leave_no_code) {
    static const char *const programs[] = {"1 2 3 vec normalize 0.3 noise *", "position noise 0 * 2 +",
                                           "3 0 position noise mix", "1 2 < 5 position noise select",
                                           "time 2 time vec y"};
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        const Shader *shader = compile(programs[i]);
        cr_expect(count_instructions(shader, OP_END) == 0, "%s", programs[i]);
    }
}

Test(compile, folding_keeps_the_type) {
    cr_expect(graph_is_vector(workspace.load.graph, parse("time 1 1 1 vec *")));
    cr_expect(graph_is_vector(workspace.load.graph, parse("time 0 position mix")));
    cr_expect_not(graph_is_vector(workspace.load.graph, parse("position 0 dot")));
}

Test(compile, channels_share_their_work) {
    Node outputs[] = {parse("position 3 * noise 1 +"), NO_NODE, parse("3 position * noise abs")};
    const Shader *shader = shader_compile(&workspace.load, outputs, 3, NO_PLACE);
    cr_expect_eq(count_instructions(shader, op_noise), 1);
    cr_expect_eq(count_instructions(shader, OP_END), 5);
    Surface surface = floor_at(0.3f, 0.4f, 0);
    Vec3 values[3];
    shader_run(shader, &surface, NULL, true, values);
    expect_near(vec3_abs(values[0] - 1), values[2], 1e-6f, "two outputs");
    expect_near(values[1], vec3_splat(0), 0, "an absent output");
}

Test(compile, a_product_fuses_with_its_sum) {
    cr_expect_eq(count_instructions(compile("time 2 * 1 +"), OP_END), 2);
}

Test(compile, only_costly_unshared_branches_get_a_jump) {
    cr_expect_eq(count_instructions(compile("1 time position noise mix"), OP_SKIP), 1);
    cr_expect_eq(count_instructions(compile("time 0 1 smoothstep position voronoi * 1 +"), OP_SKIP), 1);
    cr_expect_eq(count_instructions(compile("1 time position mix"), OP_SKIP), 0);
    cr_expect_eq(count_instructions(compile("position noise =n  1 time n mix n +"), OP_SKIP), 0);
}

Test(compile, a_tree_knows_what_it_reads) {
    const Graph *graph = workspace.load.graph;
    cr_expect(graph_is_animated(graph, parse("time sin")));
    cr_expect_not(graph_is_animated(graph, parse("time 0 * position +")));
    cr_expect(graph_needs_detail(graph, parse("uv noise")));
    cr_expect_not(graph_needs_detail(graph, parse("position noise surf_norm *")));
}

static void expect_bound(const char *program, Box region, float low, float high) {
    Box bound = shader_bound(compile(program), &region, 2, true);
    expect_near(vec3(bound.low[0], bound.high[0], 0), vec3(low, high, 0), 1e-5f, program);
}

Test(compile, bounds_are_tight) {
    Box box = {{-1, 0, 2}, {2, 1, 4}};
    expect_bound("position z 0.5 * 1 +", box, 2, 3);
    expect_bound("position x dup *", box, 0, 4);
    expect_bound("position magnitude", box, 2, sqrtf(21));
    expect_bound("position z 1 5 smoothstep", box, 0.15625f, 0.84375f);
    expect_bound("position y - exp time *", box, 2 / expf(1), 2);
    expect_bound("position x sin", box, sinf(-1), 1);
    expect_bound("3 position z 5 6 smoothstep position noise mix", box, 3, 3);
    expect_bound("position noise surf_norm y *", box, 0, 0);
}
