// pbrt's procedural cloud: wispy noise that fills the bottom of a box and thins toward the top.
#include "media/coefficients.h"
#include "media/program_density.h"

enum { CLOUD_OCTAVES = 5, WISP_OCTAVES = 2 };

static Node local_position(Graph *graph, const Transform *to_world) {
    Transform inverse;
    transform_invert(to_world, &inverse);
    Node position = graph_apply(graph, "position", NULL, 0);
    Node result = graph_vector(graph, inverse.origin);
    const char *const components[] = {"x", "y", "z"};
    const Vec3 axes[] = {inverse.x, inverse.y, inverse.z};
    for (int i = 0; i < 3; i++) {
        Node along = GRAPH_APPLY(graph, "*", GRAPH_APPLY(graph, components[i], position), graph_vector(graph, axes[i]));
        result = GRAPH_APPLY(graph, "+", result, along);
    }
    return result;
}

static Node scaled(Graph *graph, Node node, float factor) {
    return GRAPH_APPLY(graph, "*", node, graph_scalar(graph, factor));
}

// Octaves that double in frequency and halve in size.
static Node octaves(Graph *graph, Node point, int count, float size) {
    Node sum = graph_scalar(graph, 0);
    for (int i = 0; i < count; i++) {
        Node noise = GRAPH_APPLY(graph, "noise", scaled(graph, point, ldexpf(1, i)));
        sum = GRAPH_APPLY(graph, "+", sum, scaled(graph, noise, ldexpf(size, -i)));
    }
    return sum;
}

static Node unit_clamp(Graph *graph, Node node) {
    return GRAPH_APPLY(graph, "min", GRAPH_APPLY(graph, "max", node, graph_scalar(graph, 0)), graph_scalar(graph, 1));
}

static Node cloud_density(Graph *graph, const Params *params, const Transform *to_world) {
    Node local = local_position(graph, to_world);
    Node point = scaled(graph, local, params_float(params, "frequency"));
    Node wisps = octaves(graph, scaled(graph, point, 10), WISP_OCTAVES, 0.1f * params_float(params, "wispiness"));
    Node billows = octaves(graph, GRAPH_APPLY(graph, "+", point, wisps), CLOUD_OCTAVES, 0.5f);
    Node depth = GRAPH_APPLY(graph, "sub", graph_scalar(graph, 1), GRAPH_APPLY(graph, "y", local));
    Node upper = unit_clamp(
        graph, scaled(graph, GRAPH_APPLY(graph, "*", depth, billows), 4.5f * params_float(params, "density")));
    Node base =
        GRAPH_APPLY(graph, "max", GRAPH_APPLY(graph, "sub", depth, graph_scalar(graph, 0.5f)), graph_scalar(graph, 0));
    return unit_clamp(graph, GRAPH_APPLY(graph, "+", upper, scaled(graph, base, 2)));
}

static bool prepare(Medium *medium, Load *load, const Params *params, const Transform *to_world) {
    medium_read_coefficients(medium, params);
    Vec3 corner = params_vec3(params, "p0");
    Bounds extent = transform_bounds(to_world, bounds_with((Bounds){corner, corner}, params_vec3(params, "p1")));
    return program_density_set(medium, load, cloud_density(load->graph, params, to_world), &extent, params->place);
}

const MediumType medium_cloud = {
    .info =
        {
            .name = "cloud",
            .doc = "A procedural cloud in a box, thick at y = 0 and gone at y = 1.",
            .params =
                (const ParamSpec[]){
                    MEDIUM_COEFFICIENT_PARAMS,
                    {.name = "p0", .kind = PARAM_VECTOR, .fallback = "0 0 0", .doc = "One corner of the box."},
                    {.name = "p1", .kind = PARAM_VECTOR, .fallback = "1 1 1", .doc = "The opposite corner."},
                    {.name = "density", .kind = PARAM_FLOAT, .fallback = "1", .doc = "How solid the billows are."},
                    {.name = "wispiness", .kind = PARAM_FLOAT, .fallback = "1", .doc = "How frayed they are."},
                    {.name = "frequency", .kind = PARAM_FLOAT, .fallback = "5", .doc = "Billows per unit length."},
                    {0},
                },
        },
    .prepare = prepare,
};
