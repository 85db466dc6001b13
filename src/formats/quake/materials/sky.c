#include "formats/quake/materials/sky.h"

// The unit direction toward the sky along one of the map's axes, or along any sum of them.
static Node toward(const Assets *assets, Vec3 axis) {
    Graph *graph = assets->load->graph;
    Vec3 in_world = vec3_normalize_or(transform_vector(&assets->to_world, axis), axis);
    return GRAPH_APPLY(graph, "dot", graph_apply(graph, "view_dir", NULL, 0), graph_vector(graph, -in_world));
}

static Node scaled(Graph *graph, Node node, Vec3 scale, Vec3 offset) {
    return GRAPH_APPLY(graph, "+", GRAPH_APPLY(graph, "*", node, graph_vector(graph, scale)),
                       graph_vector(graph, offset));
}

// The direction with its height stretched, which flattens the dome of the sky.
static Node dome(const Assets *assets, float flatness) {
    Graph *graph = assets->load->graph;
    Node up = GRAPH_APPLY(graph, "*", toward(assets, vec3(0, 0, 1)), graph_scalar(graph, flatness));
    Node direction = GRAPH_APPLY(graph, "vec", toward(assets, vec3(1, 0, 0)), toward(assets, vec3(0, -1, 0)), up);
    return GRAPH_APPLY(graph, "normalize", direction);
}

static Node drifting(const Assets *assets, float repeats_a_second) {
    const float repeats_to_horizon = 2.95f;
    Graph *graph = assets->load->graph;
    Node drift = GRAPH_APPLY(graph, "*", graph_apply(graph, "time", NULL, 0),
                             graph_vector(graph, vec3(repeats_a_second, -repeats_a_second, 0)));
    return GRAPH_APPLY(graph, "+", GRAPH_APPLY(graph, "*", dome(assets, 3), graph_scalar(graph, repeats_to_horizon)),
                       drift);
}

Paint sky_from_layers(Assets *assets, Texels texels) {
    Texels front = texels;
    front.width = MAX(texels.width / 2, 1);
    front.clear_index = 0;
    Texels back = front;
    back.indices += texels.width - front.width;
    back.clear_index = -1;
    const Bitmap *near = bitmap_from_texels(assets, front, TEXELS_ALL);
    const Bitmap *far = bitmap_from_texels(assets, back, TEXELS_ALL);
    Node near_uv = drifting(assets, 1.0f / 8);
    Node node = GRAPH_APPLY(assets->load->graph, "mix",
                            bitmap_node(assets, far, (TextureOptions){.uv = drifting(assets, 1.0f / 16)}),
                            bitmap_node(assets, near, (TextureOptions){.uv = near_uv, .channel = TEXTURE_ALPHA}),
                            bitmap_node(assets, near, (TextureOptions){.uv = near_uv}));
    return (Paint){node, vec3_lerp(far->mean, near->mean, near->mean_alpha)};
}

typedef struct BoxSide {
    const char *suffix;
    Vec3 ahead, right, up;
} BoxSide;

static const BoxSide BOX_SIDES[] = {
    {"rt", {1, 0, 0}, {0, -1, 0}, {0, 0, 1}},  {"bk", {0, 1, 0}, {1, 0, 0}, {0, 0, 1}},
    {"lf", {-1, 0, 0}, {0, 1, 0}, {0, 0, 1}},  {"ft", {0, -1, 0}, {-1, 0, 0}, {0, 0, 1}},
    {"up", {0, 0, 1}, {0, -1, 0}, {-1, 0, 0}}, {"dn", {0, 0, -1}, {0, -1, 0}, {1, 0, 0}},
};

Paint sky_from_box(Assets *assets, const char *prefix) {
    Graph *graph = assets->load->graph;
    Paint sky = {0};
    Node best = graph_scalar(graph, 0); // how squarely the ray meets the side that shows so far
    for (const BoxSide *side = BOX_SIDES; side < BOX_SIDES + COUNT_OF(BOX_SIDES); side++) {
        const Bitmap *picture =
            bitmap_find(assets, arena_format(assets->load->arena, "%s%s.tga", prefix, side->suffix));
        if (!picture) {
            continue;
        }
        Node ahead = toward(assets, side->ahead);
        Node across = GRAPH_APPLY(graph, "vec", toward(assets, side->right), toward(assets, side->up), ahead);
        Node uv = scaled(graph, GRAPH_APPLY(graph, "/", across, ahead), vec3_splat(0.5f), vec3_splat(0.5f));
        Node color = bitmap_node(assets, picture, (TextureOptions){.uv = uv, .wrap = MIP_CLAMP});
        sky.node = sky.node ? GRAPH_APPLY(graph, "mix", sky.node, GRAPH_APPLY(graph, ">", ahead, best), color) : color;
        best = GRAPH_APPLY(graph, "max", best, ahead);
        sky.mean += picture->mean / 6;
    }
    return sky;
}

Node sky_cloud_uv(const Assets *assets) {
    const float flatness = 3.5f;
    const float repeats_to_horizon = 0.5f;
    return scaled(assets->load->graph, dome(assets, flatness), vec3_splat(-repeats_to_horizon),
                  vec3(PI / 2, 1 - PI / 2, 0));
}
