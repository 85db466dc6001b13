// Seeded random programs, made from the operator table, so that a new word is tested without new code here.
#include "shaderlang/fixture.h"
#include "shaderlang/interpreter.h"
#include "shaderlang/operators.h"

#include <stdio.h>

TestSuite(properties, .init = fixture_open, .fini = workspace_close);

enum { PROGRAMS = 6000, POINTS = 4, SHAKES = 24, MOST_VALUES = 6 };

typedef struct Writer {
    Rng *rng;
    char text[2048];
    bool is_vector[MOST_VALUES + 1];
    int depth;
} Writer;

static void write_word(Writer *writer, const char *word, int takes, bool is_vector) {
    size_t length = strlen(writer->text);
    snprintf(writer->text + length, sizeof writer->text - length, "%s ", word);
    writer->depth -= takes;
    writer->is_vector[writer->depth++] = is_vector;
}

// Writes the operator if the stack suits it.
static void try_operator(Writer *writer, Op op) {
    int arity = operator_arity(op);
    const char *types = operators[op].types;
    bool fits = operators[op].group && arity <= writer->depth && writer->depth - arity < MOST_VALUES;
    bool is_vector = types[arity + 1] == 'v';
    for (int i = 0; fits && i < arity; i++) {
        bool operand_is_vector = writer->is_vector[writer->depth - arity + i];
        fits = types[i] != 's' || !operand_is_vector;
        is_vector |= types[arity + 1] == 'a' && operand_is_vector;
    }
    if (fits) {
        write_word(writer, operators[op].word, arity, is_vector);
    }
}

static void write_step(Writer *writer, bool extreme) {
    static const char *const plain[] = {"0", "1", "2", "0.5", "-1", "0.37", "-2.6", "3.3", "1.7", "-0.21"};
    static const char *const extremes[] = {"0", "1e30", "-1e30", "1e-30", "-1e-44", "1e9", "-3", "1e18", "88", "1"};
    static const Op favourites[] = {op_position, op_position, op_mix,        op_multiply,
                                    op_add,      op_select,   op_smoothstep, op_time};
    uint32_t pick = rng_bits(writer->rng);
    uint32_t kind = rng_bits(writer->rng) % 16;
    int depth = writer->depth;
    if (kind < 2 && depth < MOST_VALUES) {
        write_word(writer, (extreme ? extremes : plain)[pick % COUNT_OF(plain)], 0, false);
    } else if (kind < 4 && depth >= 2 && depth < MOST_VALUES) {
        write_word(writer, pick % 2 ? "dup" : "over", 0, writer->is_vector[depth - (pick % 2 ? 1 : 2)]);
    } else if (kind == 4 && depth >= 2) {
        bool was_below = writer->is_vector[depth - 2];
        writer->is_vector[depth - 2] = writer->is_vector[depth - 1];
        write_word(writer, "swap", 1, was_below);
    } else {
        try_operator(writer, kind < 9 ? favourites[pick % COUNT_OF(favourites)] : (Op)(pick % OP_COUNT));
    }
}

static Writer random_program(Rng *rng, bool extreme) {
    Writer writer = {.rng = rng};
    for (uint32_t steps = 4 + rng_bits(rng) % 40; steps > 0 || writer.depth == 0; steps -= steps > 0) {
        write_step(&writer, extreme);
    }
    while (writer.depth > 1) {
        try_operator(&writer, rng_bits(rng) % 2 ? op_add : op_mix);
    }
    return writer;
}

static Vec3 random_vector(Rng *rng, float size) {
    return size * (2 * rng_vec4(rng) - 1);
}

static Surface random_surface(Rng *rng, float size) {
    Surface surface = {
        .uv = {rng_float(rng), rng_float(rng)}, .instance_random = rng_float(rng), .time = rng_float(rng)};
    Vec3 *fields[] = {&surface.position,    &surface.object_position, &surface.normal, &surface.geom_normal,
                      &surface.view,        &surface.color,           &surface.dpdu,   &surface.dpdv,
                      &surface.object_dpdu, &surface.object_dpdv};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        *fields[i] = random_vector(rng, size);
    }
    return surface;
}

// How far rounding alone can move the program's value.
static double doubt_at(const char *program, const Surface *surface, Triple exact, Rng *rng) {
    double doubt = 0;
    for (int i = 0; i < SHAKES; i++) {
        Triple moved = interpret(program, surface, rng);
        for (int axis = 0; axis < 3; axis++) {
            doubt = fmax(doubt, fabs(moved.at[axis] - exact.at[axis]));
        }
    }
    return doubt;
}

// A miss counts unless rounding explains it, as at the jump of a `floor`. Few may be excused.
static void judge_miss(float miss, Vec3 value, const char *program, const Surface *surface, Rng *rng, int *excused) {
    if (!(miss <= 1e-4f * maxf(vec3_largest(vec3_abs(value)), 1))) {
        double doubt = doubt_at(program, surface, interpret(program, surface, NULL), rng);
        cr_expect(miss <= 4 * doubt, "off by %g at %g %g %g: %s", miss, surface->position[0], surface->position[1],
                  surface->position[2], program);
        ++*excused;
    }
}

Test(properties, the_compiled_program_equals_a_plain_interpreter) {
    int excused = 0;
    for (uint32_t seed = 0; seed < PROGRAMS; seed++) {
        Rng rng = rng_seeded(seed, 1);
        Writer program = random_program(&rng, false);
        Node node = parse(program.text);
        cr_assert_eq(graph_is_vector(workspace.load.graph, node), program.is_vector[0], "%s", program.text);
        const Shader *shader = compile_node(node);
        for (int i = 0; i < POINTS; i++) {
            Surface surface = random_surface(&rng, 2);
            Triple exact = interpret(program.text, &surface, NULL);
            Vec3 wanted = vec3((float)exact.at[0], (float)exact.at[1], (float)exact.at[2]);
            float miss = vec3_largest(vec3_abs(shader_eval(shader, &surface) - wanted));
            judge_miss(miss, wanted, program.text, &surface, &rng, &excused);
        }
    }
    cr_expect_lt(excused, PROGRAMS * POINTS / 20);
}

Test(properties, each_value_lies_within_its_bound) {
    int excused = 0;
    for (uint32_t seed = 0; seed < 3 * PROGRAMS; seed++) {
        Rng rng = rng_seeded(seed, 2);
        Writer program = random_program(&rng, false);
        const Shader *shader = compile(program.text);
        Vec3 corner = random_vector(&rng, 3);
        Bounds box = {corner, corner + rng_vec4(&rng) * powf(10, 1 - 3 * rng_float(&rng))};
        Box bound = shader_bound(shader, &(Box){box.low, box.high}, 0.7f, true);
        for (int i = 0; i < 4 * POINTS; i++) {
            Vec3 point = box.low + rng_vec4(&rng) * (box.high - box.low);
            Surface surface = {.position = point, .object_position = point, .time = 0.7f};
            Vec3 value = shader_eval(shader, &surface);
            judge_miss(vec3_largest(vec3_max(bound.low - value, value - bound.high)), value, program.text, &surface,
                       &rng, &excused);
        }
    }
    cr_expect_lt(excused, 3 * PROGRAMS * 4 * POINTS / 1000);
}

Test(properties, no_program_gives_nan) {
    static const float sizes[] = {0, 1e-25f, 1, 1e12f, 3e38f, INFINITY, NAN};
    for (uint32_t seed = 0; seed < PROGRAMS; seed++) {
        Rng rng = rng_seeded(seed, 3);
        Writer program = random_program(&rng, true);
        const Shader *shader = compile(program.text);
        for (size_t i = 0; i < COUNT_OF(sizes); i++) {
            Surface surface = random_surface(&rng, sizes[i]);
            surface.footprint = sizes[rng_bits(&rng) % COUNT_OF(sizes)];
            Box bound = shader_bound(shader, &(Box){-vec3_abs(surface.view), vec3_abs(surface.color)}, 1, true);
            if (!vec3_is_finite(shader_eval(shader, &surface)) || !vec3_is_finite(bound.low + bound.high)) {
                cr_assert_fail("with inputs of size %g: %s", sizes[i], program.text);
            }
        }
    }
}
