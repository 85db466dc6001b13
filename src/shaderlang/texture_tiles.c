// The regular patterns.
#include "shaderlang/texture_types.h"

static Node make_bilerp(TextureSetup *setup) {
    Graph *graph = setup->graph;
    Node at = texture_coordinates(setup);
    Node t = NODE(graph, y, at);
    Node left = NODE(graph, mix, texture_operand(setup, "v00"), t, texture_operand(setup, "v01"));
    Node right = NODE(graph, mix, texture_operand(setup, "v10"), t, texture_operand(setup, "v11"));
    return NODE(graph, mix, left, NODE(graph, x, at), right);
}

const TextureType texture_bilerp = {
    .info = {"bilerp", "A blend of values at the corners of the unit square.",
             (const ParamSpec[]){
                 {.name = "v00", .kind = PARAM_COLOR_TEXTURE, .fallback = "0", .doc = "The value at (0, 0)."},
                 {.name = "v01", .kind = PARAM_COLOR_TEXTURE, .fallback = "1", .doc = "The value at (0, 1)."},
                 {.name = "v10", .kind = PARAM_COLOR_TEXTURE, .fallback = "0", .doc = "The value at (1, 0)."},
                 {.name = "v11", .kind = PARAM_COLOR_TEXTURE, .fallback = "1", .doc = "The value at (1, 1)."},
                 {0},
             }},
    .make = make_bilerp,
};

static Node make_checkerboard(TextureSetup *setup) {
    Node at = params_int(setup->params, "dimension") == 3 ? texture_point(setup) : texture_coordinates(setup);
    Node even = texture_operand(setup, "tex1");
    Node odd = texture_operand(setup, "tex2");
    return NODE(setup->graph, mix, even, NODE(setup->graph, checker, at), odd);
}

const TextureType texture_checkerboard = {
    .info = {"checkerboard", "Squares or cubes of two textures.",
             (const ParamSpec[]){
                 {.name = "dimension",
                  .kind = PARAM_INT,
                  .fallback = "2",
                  .min = 2,
                  .max = 3,
                  .doc = "2 for squares, by the mapping; 3 for cubes in space."},
                 {.name = "tex1", .kind = PARAM_COLOR_TEXTURE, .fallback = "1", .doc = "The square at the origin."},
                 {.name = "tex2", .kind = PARAM_COLOR_TEXTURE, .fallback = "0", .doc = "Its neighbours."},
                 {.name = "aamode", .kind = PARAM_STRING},
                 {0},
             }},
    .make = make_checkerboard,
};

static Node cell_noise(Graph *graph, Node cell, float s, float t) {
    return NODE(graph, pbrt_noise, NODE(graph, add, cell, graph_vector(graph, vec3(s, t, 0.5f))));
}

// Noise decides whether a cell has a dot, and how far off its centre. The offsets are pbrt's.
static Node make_dots(TextureSetup *setup) {
    const float radius = 0.35f;
    Graph *graph = setup->graph;
    Node zero = graph_scalar(graph, 0);
    Node at = texture_coordinates(setup);
    Node cell = NODE(graph, floor, NODE(graph, add, at, graph_scalar(graph, 0.5f)));
    Node shift = NODE(graph, vec, cell_noise(graph, cell, 1.5f, 2.8f), cell_noise(graph, cell, 4.5f, 9.8f), zero);
    Node centre = NODE(graph, add, cell, NODE(graph, multiply, shift, graph_scalar(graph, 0.5f - radius)));
    Node is_near = NODE(graph, less, NODE(graph, distance, at, centre), graph_scalar(graph, radius));
    Node has_dot = NODE(graph, greater, cell_noise(graph, cell, 0.5f, 0.5f), zero);
    // pbrt has the two names the wrong way round, and scenes were made to look right in it.
    Node ground = texture_operand(setup, "inside");
    Node dots = texture_operand(setup, "outside");
    return NODE(graph, select, NODE(graph, multiply, has_dot, is_near), dots, ground);
}

const TextureType texture_dots = {
    .info = {"dots", "Polka dots, in about half of the unit squares.",
             (const ParamSpec[]){
                 {.name = "inside",
                  .kind = PARAM_COLOR_TEXTURE,
                  .fallback = "1",
                  .doc = "As in pbrt, the ground between the dots."},
                 {.name = "outside", .kind = PARAM_COLOR_TEXTURE, .fallback = "0", .doc = "As in pbrt, the dots."},
                 {0},
             }},
    .make = make_dots,
};

static Node make_uv(TextureSetup *setup) {
    return NODE(setup->graph, fract, texture_coordinates(setup));
}

const TextureType texture_uv = {
    .info = {"uv", "The fractions of the texture coordinates as red and green, from pbrt-v3.",
             (const ParamSpec[]){{0}}},
    .make = make_uv,
};
