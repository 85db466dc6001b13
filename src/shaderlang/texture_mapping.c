// pbrt's ways from a surface point to texture coordinates.
#include "shaderlang/texture_types.h"

typedef enum Mapping {
    MAPPING_UV,
    MAPPING_SPHERICAL,
    MAPPING_CYLINDRICAL,
    MAPPING_PLANAR,
    MAPPING_CYLINDRICAL_V3
} Mapping;

const ParamSpec texture_mapping_params[] = {
    {.name = "mapping",
     .kind = PARAM_STRING,
     .fallback = "uv",
     .choices = "uv spherical cylindrical planar cylindrical-v3",
     .doc = "Where a flat texture's coordinates come from. All but uv use the transform at the Texture line. The last "
            "is pbrt-v3's, whose v is the height of the unit vector."},
    {.name = "uscale", .kind = PARAM_FLOAT, .fallback = "1", .doc = "Multiplies u, in the uv mapping."},
    {.name = "vscale", .kind = PARAM_FLOAT, .fallback = "1", .doc = "Multiplies v, in the uv mapping."},
    {.name = "udelta", .kind = PARAM_FLOAT, .fallback = "0", .doc = "Added to u, in the uv and planar mappings."},
    {.name = "vdelta", .kind = PARAM_FLOAT, .fallback = "0", .doc = "Added to v, in the uv and planar mappings."},
    {.name = "v1", .kind = PARAM_VECTOR, .fallback = "1 0 0", .doc = "The planar mapping's u axis."},
    {.name = "v2", .kind = PARAM_VECTOR, .fallback = "0 1 0", .doc = "The planar mapping's v axis."},
    {0},
};

static Node transformed(Graph *graph, const Transform *transform, Node point) {
    Node origin = graph_vector(graph, transform->origin);
    Vec3 diagonal = vec3(transform->x[0], transform->y[1], transform->z[2]);
    Transform upright = transform_scale(diagonal);
    upright.origin = transform->origin;
    if (transform_equal(transform, &upright)) {
        return NODE(graph, add, NODE(graph, multiply, point, graph_vector(graph, diagonal)), origin);
    }
    Node x = NODE(graph, multiply, NODE(graph, x, point), graph_vector(graph, transform->x));
    Node y = NODE(graph, multiply, NODE(graph, y, point), graph_vector(graph, transform->y));
    Node z = NODE(graph, multiply, NODE(graph, z, point), graph_vector(graph, transform->z));
    return NODE(graph, add, x, NODE(graph, add, y, NODE(graph, add, z, origin)));
}

Node texture_point(TextureSetup *setup) {
    Transform to_texture;
    if (!transform_invert(setup->to_world, &to_texture)) {
        diag_warning(setup->load->diag, setup->params->place, "this texture's transform is flat, and is ignored");
    }
    return transformed(setup->graph, &to_texture, node_input(setup->graph, op_position));
}

// The angle about the z axis in turns, from -1/2 to 1/2.
static Node turns_about_z(Graph *graph, Node point) {
    Node angle = NODE(graph, atan2, NODE(graph, y, point), NODE(graph, x, point));
    return NODE(graph, multiply, angle, graph_scalar(graph, INV_PI / 2));
}

Node texture_coordinates(TextureSetup *setup) {
    Graph *graph = setup->graph;
    const Params *params = setup->params;
    Node zero = graph_scalar(graph, 0);
    Node delta = graph_vector(graph, vec3(params_float(params, "udelta"), params_float(params, "vdelta"), 0));
    Mapping mapping = params_choice(params, texture_mapping_params, "mapping");
    if (mapping == MAPPING_UV) {
        Vec3 scale = vec3(params_float(params, "uscale"), params_float(params, "vscale"), 1);
        return NODE(graph, add, NODE(graph, multiply, node_input(graph, op_uv), graph_vector(graph, scale)), delta);
    }
    Node point = texture_point(setup);
    if (mapping == MAPPING_SPHERICAL) {
        Node polar = NODE(graph, acos, NODE(graph, z, NODE(graph, normalize, point)));
        Node s = NODE(graph, multiply, polar, graph_scalar(graph, INV_PI));
        return NODE(graph, vec, s, NODE(graph, fract, turns_about_z(graph, point)), zero);
    }
    if (mapping == MAPPING_CYLINDRICAL || mapping == MAPPING_CYLINDRICAL_V3) {
        point = mapping == MAPPING_CYLINDRICAL ? point : NODE(graph, normalize, point);
        Node s = NODE(graph, add, turns_about_z(graph, point), graph_scalar(graph, 0.5f));
        return NODE(graph, vec, s, NODE(graph, z, point), zero);
    }
    Node s = NODE(graph, dot, point, graph_vector(graph, params_vec3(params, "v1")));
    Node t = NODE(graph, dot, point, graph_vector(graph, params_vec3(params, "v2")));
    return NODE(graph, add, NODE(graph, vec, s, t, zero), delta);
}
