// The textures that only combine other values.
#include "shaderlang/texture_types.h"

static Node make_constant(TextureSetup *setup) {
    return texture_operand(setup, "value");
}

const TextureType texture_constant = {
    .info = {"constant", "One value everywhere.",
             (const ParamSpec[]){
                 {.name = "value", .kind = PARAM_COLOR_TEXTURE, .fallback = "1", .doc = "The value."},
                 {0},
             }},
    .make = make_constant,
};

static Node make_scale(TextureSetup *setup) {
    static const char *const factors[] = {"scale", "tex1", "tex2"};
    Node product = texture_operand(setup, "tex");
    for (size_t i = 0; i < COUNT_OF(factors); i++) {
        const Param *factor = params_find(setup->params, factors[i]);
        bool is_float_texture =
            i == 0 && factor->type == TYPE_TEXTURE && texture_find(setup->graph, factor->strings[0], false);
        Node node = is_float_texture ? texture_scalar_operand(setup, factors[i]) : texture_operand(setup, factors[i]);
        product = NODE(setup->graph, multiply, product, node);
    }
    return product;
}

const TextureType texture_scale = {
    .info = {"scale", "The product of textures.",
             (const ParamSpec[]){
                 {.name = "tex", .kind = PARAM_COLOR_TEXTURE, .fallback = "1", .doc = "What is scaled."},
                 {.name = "scale", .kind = PARAM_COLOR_TEXTURE, .fallback = "1", .doc = "The factor."},
                 {.name = "tex1", .kind = PARAM_COLOR_TEXTURE, .fallback = "1", .doc = "pbrt-v3's first factor."},
                 {.name = "tex2", .kind = PARAM_COLOR_TEXTURE, .fallback = "1", .doc = "pbrt-v3's second factor."},
                 {0},
             }},
    .make = make_scale,
};

static Node make_mix(TextureSetup *setup) {
    Node first = texture_operand(setup, "tex1");
    Node second = texture_operand(setup, "tex2");
    return NODE(setup->graph, mix, first, texture_scalar_operand(setup, "amount"), second);
}

const TextureType texture_mix = {
    .info = {"mix", "A blend of two textures.",
             (const ParamSpec[]){
                 {.name = "tex1", .kind = PARAM_COLOR_TEXTURE, .fallback = "0", .doc = "The value at amount 0."},
                 {.name = "tex2", .kind = PARAM_COLOR_TEXTURE, .fallback = "1", .doc = "The value at amount 1."},
                 {.name = "amount", .kind = PARAM_FLOAT_TEXTURE, .fallback = "0.5", .doc = "The fraction of tex2."},
                 {0},
             }},
    .make = make_mix,
};

static Node make_directionmix(TextureSetup *setup) {
    Graph *graph = setup->graph;
    Node facing = texture_operand(setup, "tex1");
    Node edge_on = texture_operand(setup, "tex2");
    Node direction = graph_vector(graph, transform_vector(setup->to_world, params_vec3(setup->params, "dir")));
    Node cosine = NODE(graph, dot, node_input(graph, op_geom_norm), NODE(graph, normalize, direction));
    return NODE(graph, mix, edge_on, NODE(graph, abs, cosine), facing);
}

const TextureType texture_directionmix = {
    .info =
        {"directionmix", "A blend of two textures by how squarely the surface faces a direction.",
         (const ParamSpec[]){
             {.name = "tex1", .kind = PARAM_COLOR_TEXTURE, .fallback = "0", .doc = "The value where it faces it."},
             {.name = "tex2", .kind = PARAM_COLOR_TEXTURE, .fallback = "1", .doc = "The value where it is edge-on."},
             {.name = "dir", .kind = PARAM_VECTOR, .fallback = "0 1 0", .doc = "The direction."},
             {0},
         }},
    .make = make_directionmix,
};

static Node make_shader(TextureSetup *setup) {
    return texture_operand(setup, "program");
}

const TextureType texture_shader = {
    .info = {"shader", "The value of an RPN program.",
             (const ParamSpec[]){
                 {.name = "program", .kind = PARAM_STRING, .required = true, .doc = "The program."},
                 {0},
             }},
    .make = make_shader,
};
