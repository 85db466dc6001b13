// pbrt's solid textures of noise.
#include "shaderlang/texture_types.h"

// clang-format off
#define OCTAVE_PARAMS \
    {.name = "octaves", .kind = PARAM_INT, .fallback = "8", .min = 0, .max = 64, .doc = "Layers of noise."}, \
    {.name = "roughness", .kind = PARAM_FLOAT, .fallback = "0.5", .min = -4, .max = 4, .doc = "Each layer's strength over the last one's."}
// clang-format on

static const ParamSpec octave_params[] = {OCTAVE_PARAMS, {0}};

static Node octaves_at(TextureSetup *setup, Op op, Node point) {
    Node operands[MAX_OPERANDS] = {point, texture_number(setup, "roughness"), texture_number(setup, "octaves")};
    return node_apply(setup->graph, op, operands);
}

static Node make_fbm(TextureSetup *setup) {
    return octaves_at(setup, op_pbrt_fbm, texture_point(setup));
}

const TextureType texture_fbm = {.info = {"fbm", "Layers of Perlin's noise.", octave_params}, .make = make_fbm};

static Node make_wrinkled(TextureSetup *setup) {
    return octaves_at(setup, op_pbrt_turbulence, texture_point(setup));
}

const TextureType texture_wrinkled = {
    .info = {"wrinkled", "Layers of the absolute value of Perlin's noise.", octave_params},
    .make = make_wrinkled,
};

static Node make_windy(TextureSetup *setup) {
    Graph *graph = setup->graph;
    Node point = texture_point(setup);
    Node gain = graph_scalar(graph, 0.5f);
    Node broad = NODE(graph, multiply, point, graph_scalar(graph, 0.1f));
    Node wind = NODE(graph, abs, NODE(graph, pbrt_fbm, broad, gain, graph_scalar(graph, 3)));
    return NODE(graph, multiply, wind, NODE(graph, pbrt_fbm, point, gain, graph_scalar(graph, 6)));
}

const TextureType texture_windy = {
    .info = {"windy", "Heights of small waves, in patches of wind and calm.", (const ParamSpec[]){{0}}},
    .make = make_windy,
};

// pbrt's colours. Each run of four is a Bezier curve that covers a sixth of the range of `t`.
static Node marble_color(Graph *graph, Node t) {
    enum { SEGMENTS = 6 };
    static const float colors[SEGMENTS + 3][3] = {{0.58f, 0.58f, 0.6f}, {0.58f, 0.58f, 0.6f}, {0.58f, 0.58f, 0.6f},
                                                  {0.5f, 0.5f, 0.5f},   {0.6f, 0.59f, 0.58f}, {0.58f, 0.58f, 0.6f},
                                                  {0.58f, 0.58f, 0.6f}, {0.2f, 0.2f, 0.33f},  {0.58f, 0.58f, 0.6f}};
    const float brightness = 1.5f;
    Node along = NODE(graph, multiply, t, graph_scalar(graph, SEGMENTS));
    Node segment = NODE(graph, min, NODE(graph, floor, along), graph_scalar(graph, SEGMENTS - 1));
    Node within = NODE(graph, subtract, along, segment);
    Node points[4];
    for (int i = 0; i < 4; i++) {
        points[i] = graph_vector(graph, brightness * vec3_load(colors[i]));
        for (int later = 1; later < SEGMENTS; later++) {
            Node is_reached = NODE(graph, step, segment, graph_scalar(graph, (float)later));
            Node color = graph_vector(graph, brightness * vec3_load(colors[i + later]));
            points[i] = NODE(graph, select, is_reached, color, points[i]);
        }
    }
    for (int count = 3; count > 0; count--) { // de Casteljau
        for (int i = 0; i < count; i++) {
            points[i] = NODE(graph, mix, points[i], within, points[i + 1]);
        }
    }
    return points[0];
}

static Node make_marble(TextureSetup *setup) {
    Graph *graph = setup->graph;
    Node point = NODE(graph, multiply, texture_point(setup), texture_number(setup, "scale"));
    Node bend = NODE(graph, multiply, octaves_at(setup, op_pbrt_fbm, point), texture_number(setup, "variation"));
    Node wave = NODE(graph, sin, NODE(graph, add, NODE(graph, y, point), bend));
    Node half = graph_scalar(graph, 0.5f);
    return marble_color(graph, NODE(graph, add, NODE(graph, multiply, wave, half), half));
}

const TextureType texture_marble = {
    .info = {"marble", "Pale stone with blue veins that lie across the y axis.",
             (const ParamSpec[]){
                 OCTAVE_PARAMS,
                 {.name = "scale", .kind = PARAM_FLOAT, .fallback = "1", .doc = "Multiplies the point."},
                 {.name = "variation", .kind = PARAM_FLOAT, .fallback = "0.2", .doc = "How far noise bends the veins."},
                 {0},
             }},
    .make = make_marble,
};
