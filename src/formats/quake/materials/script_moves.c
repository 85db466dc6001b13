// formats/quake/materials/script_moves.c: a shader script's `tcMod`s and `deformVertexes`, as shade trees of the time.
#include "formats/quake/materials/script.h"

static Node input(Graph *graph, const char *word) {
    return graph_apply(graph, word, NULL, 0);
}

static Node linear(Graph *graph, Node node, float slope, float base) {
    return GRAPH_APPLY(graph, "+", GRAPH_APPLY(graph, "*", node, graph_scalar(graph, slope)),
                       graph_scalar(graph, base));
}

static Node dot(Graph *graph, Node node, Vec3 axis) {
    return GRAPH_APPLY(graph, "dot", node, graph_vector(graph, axis));
}

static Node pair(Graph *graph, Node s, Node t) {
    return GRAPH_APPLY(graph, "vec", s, t, graph_scalar(graph, 0));
}

static Vec3 numbers(const Word *words, int count) {
    return vec3(word_number(words[0]), word_number(words[1]), count > 2 ? word_number(words[2]) : 0);
}

// FUNCTION BASE AMPLITUDE PHASE FREQUENCY. `shift` is added to the phase, unless it is NO_NODE.
static Node wave(Graph *graph, const Word *words, Node shift) {
    Node turns = linear(graph, input(graph, "time"), word_number(words[4]), word_number(words[3]));
    turns = GRAPH_APPLY(graph, "fract", shift ? GRAPH_APPLY(graph, "+", turns, shift) : turns);
    Node shape = GRAPH_APPLY(graph, "sin", linear(graph, turns, 2 * PI, 0));
    if (word_is(words[0], "square")) {
        shape = linear(graph, GRAPH_APPLY(graph, "<", turns, graph_scalar(graph, 0.5f)), 2, -1);
    } else if (word_is(words[0], "triangle")) {
        Node late = GRAPH_APPLY(graph, "fract", linear(graph, turns, 1, 0.25f));
        shape = linear(graph, GRAPH_APPLY(graph, "abs", linear(graph, late, 1, -0.5f)), -4, 1);
    } else if (word_is(words[0], "sawtooth") || word_is(words[0], "inversesawtooth")) {
        shape = word_is(words[0], "sawtooth") ? turns : linear(graph, turns, -1, 1);
    }
    return linear(graph, shape, word_number(words[2]), word_number(words[1]));
}

// BASE AMPLITUDE PHASE FREQUENCY, of which the game ignores the first.
static Node turbulence(Graph *graph, const Word *words) {
    Node now = linear(graph, input(graph, "time"), word_number(words[3]), word_number(words[2])), parts[2];
    for (int i = 0; i < 2; i++) {
        Node place = dot(graph, input(graph, "object_position"), (i ? vec3(0, 1, 0) : vec3(1, 0, 1)) / 1024);
        parts[i] = GRAPH_APPLY(graph, "sin", linear(graph, GRAPH_APPLY(graph, "+", place, now), 2 * PI, 0));
    }
    return linear(graph, pair(graph, parts[0], parts[1]), word_number(words[1]), 0);
}

static Node move_st(Graph *graph, Node st, const Word *words) {
    if (word_is(words[0], "scale")) {
        return GRAPH_APPLY(graph, "*", st, graph_vector(graph, numbers(words + 1, 2)));
    }
    if (word_is(words[0], "scroll")) {
        return GRAPH_APPLY(graph, "+", st,
                           GRAPH_APPLY(graph, "*", input(graph, "time"), graph_vector(graph, numbers(words + 1, 2))));
    }
    if (word_is(words[0], "rotate")) {
        Node angle = linear(graph, input(graph, "time"), -radians(word_number(words[1])), 0);
        Node along = linear(graph, st, 1, -0.5f),
             aside = GRAPH_APPLY(graph, "cross", graph_vector(graph, vec3(0, 0, 1)), along);
        along = GRAPH_APPLY(graph, "*", along, GRAPH_APPLY(graph, "cos", angle));
        return linear(graph,
                      GRAPH_APPLY(graph, "+", along, GRAPH_APPLY(graph, "*", aside, GRAPH_APPLY(graph, "sin", angle))),
                      1, 0.5f);
    }
    if (word_is(words[0], "stretch")) {
        return linear(graph, GRAPH_APPLY(graph, "/", linear(graph, st, 1, -0.5f), wave(graph, words + 1, NO_NODE)), 1,
                      0.5f);
    }
    if (word_is(words[0], "transform")) {
        Vec3 of_s = numbers(words + 1, 2), of_t = numbers(words + 3, 2), shift = numbers(words + 5, 2);
        return pair(graph, linear(graph, dot(graph, st, vec3(of_s[0], of_t[0], 0)), 1, shift[0]),
                    linear(graph, dot(graph, st, vec3(of_s[1], of_t[1], 0)), 1, shift[1]));
    }
    if (word_is(words[0], "vector")) {
        Node position = input(graph, "object_position");
        return pair(graph, dot(graph, position, numbers(words + 1, 3)), dot(graph, position, numbers(words + 4, 3)));
    }
    return word_is(words[0], "turb") ? GRAPH_APPLY(graph, "+", st, turbulence(graph, words + 1)) : st;
}

// Our v runs upward from the bottom of a picture, the game's t down from the top.
static Node flipped(Graph *graph, Node uv) {
    return GRAPH_APPLY(graph, "+", GRAPH_APPLY(graph, "*", uv, graph_vector(graph, vec3(1, -1, 0))),
                       graph_vector(graph, vec3(0, 1, 0)));
}

Node script_move_uv(Graph *graph, const ScriptStage *stage, Node uv) {
    if (stage->move_count == 0) {
        return uv;
    }
    Node st = flipped(graph, uv ? uv : input(graph, "uv"));
    for (int i = 0; i < stage->move_count; i++) {
        st = move_st(graph, st, stage->moves[i].words);
    }
    return flipped(graph, st);
}

static Node offset_of(Graph *graph, const Word *words) {
    Node height = NO_NODE;
    if (word_is(words[0], "move")) {
        return GRAPH_APPLY(graph, "*", graph_vector(graph, numbers(words + 1, 3)), wave(graph, words + 4, NO_NODE));
    }
    if (word_is(words[0], "wave")) {
        float spread = fabsf(word_number(words[1])) > 1e-6f ? 1 / word_number(words[1]) : 100;
        height = wave(graph, words + 2,
                      word_number(words[6]) != 0 ? dot(graph, input(graph, "object_position"), vec3_splat(spread))
                                                 : NO_NODE);
    } else if (word_is(words[0], "bulge")) {
        Node angle = GRAPH_APPLY(graph, "+", dot(graph, input(graph, "uv"), vec3(word_number(words[1]), 0, 0)),
                                 linear(graph, input(graph, "time"), word_number(words[3]), 0));
        height = linear(graph, GRAPH_APPLY(graph, "sin", angle), word_number(words[2]), 0);
    }
    return height ? GRAPH_APPLY(graph, "*", input(graph, "object_norm"), height) : NO_NODE;
}

void script_deform(Graph *graph, const Script *script, MaterialDescription *description) {
    const float farthest = 4096;
    for (const ScriptMove *move = script->deforms; move < script->deforms + script->deform_count; move++) {
        Node offset = offset_of(graph, move->words);
        offset =
            offset ? GRAPH_APPLY(graph, "clamp", offset, graph_scalar(graph, -farthest), graph_scalar(graph, farthest))
                   : NO_NODE;
        description->deform = offset && description->deform ? GRAPH_APPLY(graph, "+", description->deform, offset)
                                                            : MAX(offset, description->deform);
        description->facing = word_is(move->words[0], "autosprite")    ? FACING_CAMERA
                              : word_is(move->words[0], "autosprite2") ? FACING_UPRIGHT
                                                                       : description->facing;
    }
}
