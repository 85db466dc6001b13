// A mix is one of two materials at each hit, at random, so it costs no more to shade than they do.
#include "base/limits.h"
#include "materials/program.h"

static const MaterialType mix_type = {.info = {.name = "mix"}};

static Node node_or(Graph *graph, Node node, float absent) {
    return node == NO_NODE ? graph_scalar(graph, absent) : node;
}

static Node blend(Graph *graph, Node first, Node amount, Node second, float absent) {
    if (first == NO_NODE && second == NO_NODE) {
        return NO_NODE;
    }
    return GRAPH_APPLY(graph, "mix", node_or(graph, first, absent), amount, node_or(graph, second, absent));
}

static Node opacity_of(Graph *graph, const Material *material) {
    return material->is_interface ? graph_scalar(graph, 0) : material->opacity;
}

// Rays that pass through never ask for a Bsdf, so among those that do, the more opaque material is the likelier.
static Node probability_of_second(Graph *graph, const Material *second, Node amount, Node opacity) {
    if (opacity == NO_NODE) {
        return amount;
    }
    Node stopped = GRAPH_APPLY(graph, "*", amount, node_or(graph, opacity_of(graph, second), 1));
    return GRAPH_APPLY(graph, "/", stopped, opacity);
}

// A material that lets nothing through, such as foam on water, has no say.
static float eta_of_mix(const Material *first, const Material *second) {
    bool first_refracts = (first->lobes & LOBE_TRANSMIT) && (first->lobes & LOBE_SPECULAR) && !first->is_interface;
    bool second_refracts = (second->lobes & LOBE_TRANSMIT) && (second->lobes & LOBE_SPECULAR) && !second->is_interface;
    if (first_refracts != second_refracts) {
        return first_refracts ? first->eta : second->eta;
    }
    return first->eta == second->eta ? first->eta : 0;
}

bool material_refuse_nesting(Diag *diag, Place place) {
    return diag_error(diag, place, "mixed materials are nested more than %d deep", LIMIT_NESTING);
}

Material *material_mix(Load *load, const Material *first, const Material *second, Node amount, Place place) {
    Graph *graph = load->graph;
    int depth = MAX(first->mix_depth, second->mix_depth) + 1;
    if (depth > LIMIT_NESTING) {
        material_refuse_nesting(load->diag, place);
        return NULL;
    }
    Material *mix = ARENA_NEW(load->arena, Material);
    Vec3 constant;
    if (graph_constant(graph, amount, &constant) && (constant[0] <= 0 || constant[0] >= 1)) {
        *mix = constant[0] <= 0 ? *first : *second;
        mix->mix_depth = depth;
        return mix;
    }
    amount =
        GRAPH_APPLY(graph, "min", GRAPH_APPLY(graph, "max", amount, graph_scalar(graph, 0)), graph_scalar(graph, 1));
    MaterialProgram *program = ARENA_NEW(load->arena, MaterialProgram);
    *mix = (Material){
        .type = &mix_type,
        .name = mix_type.info.name,
        .lobes = first->lobes | second->lobes,
        .is_shiny = first->is_shiny || second->is_shiny,
        .is_interface = first->is_interface && second->is_interface,
        .needs_detail = first->needs_detail || second->needs_detail || graph_needs_detail(graph, amount),
        .eta = eta_of_mix(first, second),
        .dispersion = first->dispersion != 0 ? first->dispersion : second->dispersion,
        .priority = MAX(first->priority, second->priority),
        .filling = first->filling ? first->filling : second->filling,
        .emits_outward = first->emits_outward || second->emits_outward,
        .emission = blend(graph, first->emission, amount, second->emission, 0),
        .opacity = blend(graph, opacity_of(graph, first), amount, opacity_of(graph, second), 1),
        .mix_depth = depth,
        .program = program,
    };
    ARRAY_PUSH(load->arena, &load->programs, program);
    program->choices[0] = first;
    program->choices[1] = second;
    Node probability = probability_of_second(graph, second, amount, mix->opacity);
    if (graph_constant(graph, probability, &constant)) {
        program->amount = saturate(constant[0]);
        return mix;
    }
    program->shader = shader_compile(load, &probability, 1, place);
    return program->shader ? mix : NULL;
}
