// Each word against a value worked out by hand.
#include "shaderlang/fixture.h"
#include "shaderlang/operators.h"

TestSuite(words, .init = fixture_open, .fini = workspace_close);

typedef struct Example {
    const char *program;
    float x, y, z;
} Example;

#define SCALAR(value) value, value, value

static void expect_examples(const Example *examples, size_t count, Surface surface) {
    for (size_t i = 0; i < count; i++) {
        Vec3 wanted = vec3(examples[i].x, examples[i].y, examples[i].z);
        float tolerance = 1e-6f * maxf(vec3_largest(vec3_abs(wanted)), 1);
        expect_near(value_at(examples[i].program, surface), wanted, tolerance, examples[i].program);
    }
}

Test(words, arithmetic) {
    static const Example examples[] = {
        {"scalar 0.5 +2 +", SCALAR(2.5f)},
        {"1 2 3 vec -", -1, -2, -3},
        {"5 1 2 3 vec sub", 4, 3, 2},
        {"1 2 3 vec 2 *", 2, 4, 6},
        {"6 1 2 -3 vec /", 6, 3, -2},
        {"1 5 3 vec 2 min", 1, 2, 2},
        {"1 5 3 vec 2 max", 2, 5, 3},
        {"4 9 .25 vec sqrt", 2, 3, 0.5f},
        {"2 -2 4 vec 3 3 -0.5 vec pow", 8, -8, 0.5f},
        {"-1 2 0 vec abs", 1, 2, 0},
        {"-1.5 1.5 2 vec floor", -2, 1, 2},
        {"-1.25 1.25 2 vec fract", 0.75f, 0.25f, 0},
        {"7 -7 7 vec 3 3 -3 vec mod", 1, 2, -2},
        {"0 1 -1 vec exp", 1, 2.7182818f, 0.36787944f},
        {"1 2 10 vec log", 0, 0.6931472f, 2.3025851f},
        {"0 1 -3 vec pi * 6 / sin", 0, 0.5f, -1},
        {"0 1 3 vec pi * 3 / cos", 1, 0.5f, -1},
        {"2 0 -1 vec acos", 0, PI / 2, PI},
        {"1 0 -1 vec 1 -1 0 vec atan2", PI / 4, PI, -PI / 2},
    };
    expect_examples(examples, COUNT_OF(examples), floor_at(0, 0, 0));
}

Test(words, what_has_no_answer_gives_zero) {
    static const Example examples[] = {
        {"1 0 /"},
        {"0 0 /"},
        {"-4 sqrt"},
        {"0 normalize"},
        {"0 log"},
        {"-1 log"},
        {"3 0 mod"},
        {"-2 0.3 pow"},
        {"0 -1 pow"},
        {"0.3 0 quantize"},
        {"0 0 atan2"},
        {"0.3 0.7 1.1 vec dup cross normalize"},
        {"1e30 dup * dup sub"},
        {"1e3 exp 0 *"},
    };
    expect_examples(examples, COUNT_OF(examples), floor_at(0, 0, 0));
}

Test(words, shaping_and_choice) {
    static const Example examples[] = {
        {"2 0.25 6 mix", SCALAR(3)},
        {"-1 0.5 3 vec 0 1 clamp", 0, 0.5f, 1},
        {"1 2 3 vec 2 step", 0, 1, 1},
        {"0 1.5 9 vec 1 3 smoothstep", 0, 0.15625f, 1},
        {"0 1.5 9 vec 3 1 smoothstep", 1, 0.84375f, 0},
        {"1 2 3 vec 2 2 smoothstep", 0, 1, 1},
        {"1 2 5 vec 1 3 10 20 remap", 10, 15, 30},
        {"0.1 0.4 0.9 vec 4 quantize", 0, 0.5f, 1},
        {"1 2 3 vec 2 <", 1, 0, 0},
        {"1 2 3 vec 2 >", 0, 0, 1},
        {"0 1 -2 vec 5 7 select", 7, 5, 5},
        {"-1 0.25 0.75 vec  0 10  0.5 20  1 0  3 ramp", 10, 15, 10},
        {"0.4 0.5 2 vec  0.5 1  0.5 3  2 ramp", 1, 3, 3},
        {"9  0 1 2 3 vec  1 ramp", 1, 2, 3},
    };
    expect_examples(examples, COUNT_OF(examples), floor_at(0, 0, 0));
}

Test(words, vectors_and_colour) {
    static const Example examples[] = {
        {"1 2 3 vec =v  v z v y v x vec", 3, 2, 1},
        {"1 2 3 vec 4 5 6 vec dot", SCALAR(32)},
        {"1 2 3 vec 1 dot", SCALAR(6)},
        {"1 2 3 vec 4 5 6 vec cross", -3, 6, -3},
        {"2 3 6 vec magnitude", SCALAR(7)},
        {"3 4 7 vec 1 distance", SCALAR(7)},
        {"0 3 4 vec normalize", 0, 0.6f, 0.8f},
        {"1 2 3 vec 0 1 0 vec reflect", -1, 2, -3},
        {"0 1 0 vec luminance", SCALAR(0.7152f)},
        {"0.2 0.8 0.5 vec rgb_to_hsv", 5.0f / 12, 0.75f, 0.8f},
        {"1 0 0.5 vec rgb_to_hsv", 11.0f / 12, 1, 1},
        {"0.2 0.4 0.9 vec rgb_to_hsv hsv_to_rgb", 0.2f, 0.4f, 0.9f},
        {"1.5 1 2 vec hsv_to_rgb", 0, 2, 2},
        {"1 1.5 fresnel", SCALAR(0.04f)},
        {"0 1.5 fresnel", SCALAR(1)},
        {"0.5 checker", SCALAR(0)},
        {"-0.5 0.5 0.5 vec checker", SCALAR(1)},
    };
    expect_examples(examples, COUNT_OF(examples), floor_at(0, 0, 0));
}

Test(words, inputs) {
    static const Example examples[] = {
        {"position", 1, 2, 3},
        {"object_position", 4, 5, 6},
        {"uv", 7, 8, 0},
        {"surf_norm", 1, 0, 0},
        {"geom_norm", 0, 1, 0},
        {"view_dir", 0, 0, 1},
        {"vertex_color", 0.1f, 0.2f, 0.3f},
        {"instance_random", SCALAR(0.25f)},
        {"time", SCALAR(9)},
        {"footprint", SCALAR(0.5f)},
    };
    Surface surface = {.position = {1, 2, 3},
                       .object_position = {4, 5, 6},
                       .uv = {7, 8},
                       .normal = {1, 0, 0},
                       .geom_normal = {0, 1, 0},
                       .view = {0, 0, 1},
                       .color = {0.1f, 0.2f, 0.3f},
                       .instance_random = 0.25f,
                       .time = 9,
                       .footprint = 0.5f};
    expect_examples(examples, COUNT_OF(examples), surface);
}

Test(words, stack_and_names) {
    static const Example examples[] = {
        {"1 2 dup vec", 1, 2, 2},
        {"1 2 3 swap vec", 1, 3, 2},
        {"1 2 over vec", 1, 2, 1},
        {"1 2 3 rot vec", 2, 3, 1},
        {"1 2 drop", SCALAR(1)},
        {"2 =a  3 =b  a b a vec", 2, 3, 2},
        {"1 =a  a 1 + =a  a", SCALAR(2)},
        {": twice 2 * ;  : four twice twice ;  3 four", SCALAR(12)},
        {"7 =a  : f =a a a * ;  2 f a +", SCALAR(11)}, // a word's names are its own
        {"1 =k  : f k ;  2 =k  f", SCALAR(1)},         // and it sees those from before it
        {": abs abs 1 + ;  -2 abs", SCALAR(3)},
        {"5 =x  x", SCALAR(5)},
    };
    expect_examples(examples, COUNT_OF(examples), floor_at(0, 0, 0));
}

Test(words, layout_does_not_matter) {
    static const Example examples[] = {
        {"1 # one\n2 #two ; +\n+", SCALAR(3)},
        {"1 # one\r\n2\r\n\r\n+\r\n", SCALAR(3)},
        {"1 # one\r2\t+", SCALAR(3)},
        {"1 # one\\n2\\t+", SCALAR(3)},
        {"\xef\xbb\xbf 1\xc2\xa0 2 +", SCALAR(3)},
        {": f # no end ;\n 3 ; f", SCALAR(3)},
    };
    expect_examples(examples, COUNT_OF(examples), floor_at(0, 0, 0));
}

Test(words, sine_is_accurate_far_out) {
    const Shader *shader = compile("position x sin position x cos 0 vec");
    for (int i = -5000; i <= 5000; i++) {
        Surface surface = floor_at(0.2113f * (float)i, 0, 0);
        float angle = surface.position[0];
        expect_near(shader_eval(shader, &surface), vec3(sinf(angle), cosf(angle), 0), 5e-7f, "sin and cos");
    }
}

Test(words, shared_definitions) {
    cr_assert(graph_define_words(&workspace.load, program_text(": twice 2 * ;  0.5 =half")));
    cr_assert(graph_define_words(&workspace.load, program_text(": same twice half * ;")));
    expect_near(value_at("3 same", floor_at(0, 0, 0)), vec3_splat(3), 0, "a shared word");
    parse(": mine 1 ; mine");
    cr_assert_not(try_parse("mine"));
}

Test(words, further_inputs_belong_to_one_program) {
    static const ShaderInput inputs[] = {{"color", true}, {"depth", false}, {0}};
    Node node = graph_parse_with(&workspace.load, program_text("color depth *"), inputs);
    Surface surface = floor_at(0, 0, 0);
    const Shader *shader = compile_node(node);
    expect_near(shader_eval_with(shader, &surface, (Vec3[]){{1, 2, 3}, {2}}), vec3(2, 4, 6), 0, "inputs");
    expect_near(shader_eval_with(shader, &surface, (Vec3[]){{NAN, 0, 1}, {INFINITY}}), vec3(0, 0, VALUE_LIMIT), 0,
                "bad inputs");
    cr_assert_not(try_parse("depth"));
}
