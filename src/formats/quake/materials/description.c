#include "formats/quake/materials/description.h"

static const float LEAST_SHED = 0.02f; // a few glowing specks are not worth shadow rays

MaterialDescription description_from_bitmap(const Assets *assets, const char *name, const Bitmap *picture) {
    return (MaterialDescription){.name = name,
                                 .color = bitmap_node(assets, picture, (TextureOptions){0}),
                                 .mean_color = picture->mean,
                                 .grain = picture->grain};
}

Node switch_at(Graph *graph, Node during, Node after, float end, float period, float absent) {
    if (during == after) {
        return during;
    }
    Node clock = GRAPH_APPLY(graph, "mod", graph_apply(graph, "time", NULL, 0), graph_scalar(graph, period));
    Node is_after = GRAPH_APPLY(graph, ">", clock, graph_scalar(graph, end - 1e-4f));
    Node constant = graph_scalar(graph, absent);
    return GRAPH_APPLY(graph, "mix", during ? during : constant, is_after, after ? after : constant);
}

static const Bitmap *companion(Assets *assets, const char *stem, const char *suffix) {
    return bitmap_find_exactly(assets, arena_format(assets->load->arena, "%s_%s", stem, suffix));
}

void description_add_companions(MaterialDescription *description, Assets *assets, const char *stem) {
    const Bitmap *normals = companion(assets, stem, "norm"), *heights = companion(assets, stem, "bump");
    const Bitmap *gloss = companion(assets, stem, "gloss"), *glow = companion(assets, stem, "glow");
    glow = glow ? glow : companion(assets, stem, "luma");
    description->normals =
        normals ? bitmap_node(assets, normals, (TextureOptions){.is_data = true, .is_opaque = true}) : NO_NODE;
    description->heights =
        heights ? bitmap_node(assets, heights, (TextureOptions){TEXTURE_MEAN, .is_data = true}) : NO_NODE;
    description->gloss = gloss ? bitmap_node(assets, gloss, (TextureOptions){.is_opaque = true}) : NO_NODE;
    if (glow) {
        description->glow = bitmap_node(assets, glow, (TextureOptions){0});
        description->mean_glow = glow->mean;
    }
}

// A pack is painted as dark as the palette, and is brightened as that is.
static MaterialDescription replaced_description(Assets *assets, const char *name, const Bitmap *picture) {
    Graph *graph = assets->load->graph;
    MaterialDescription description = description_from_bitmap(assets, name, picture);
    Node largest = GRAPH_APPLY(graph, "max", GRAPH_APPLY(graph, "x", description.color),
                               GRAPH_APPLY(graph, "max", GRAPH_APPLY(graph, "y", description.color),
                                           GRAPH_APPLY(graph, "z", description.color)));
    description.color =
        GRAPH_APPLY(graph, "/", description.color,
                    GRAPH_APPLY(graph, "mix", graph_scalar(graph, 1 / PALETTE_GAIN), largest, graph_scalar(graph, 1)));
    description.mean_color /= lerp(1 / PALETTE_GAIN, 1, vec3_largest(description.mean_color));
    description.is_replaced = true;
    return description;
}

static MaterialDescription description_of_frame(Assets *assets, const char *name, DescriptionFrame frame) {
    const Bitmap *replacement = bitmap_find_exactly(assets, frame.replacement);
    if (!replacement && !frame.texels.indices) {
        return description_from_bitmap(assets, name, bitmap_placeholder(assets, name));
    }
    const Bitmap *picture = replacement ? replacement : bitmap_from_texels(assets, frame.texels, TEXELS_ALL);
    const Bitmap *glow = replacement ? NULL : bitmap_from_texels(assets, frame.texels, TEXELS_GLOWING);
    MaterialDescription description =
        (replacement ? replaced_description(assets, name, picture) : description_from_bitmap(assets, name, picture));
    if (picture->mean_alpha < 1 && (*name == '{' || (frame.texels.indices && frame.texels.clear_index >= 0))) {
        Graph *graph = assets->load->graph;
        Node alpha = bitmap_node(assets, picture, (TextureOptions){.channel = TEXTURE_ALPHA});
        description.alpha = GRAPH_APPLY(graph, ">", alpha, graph_scalar(graph, 0.5f));
    }
    if (glow) {
        description.glow = bitmap_node(assets, glow, (TextureOptions){0});
        description.mean_glow = glow->mean;
    }
    description_add_companions(&description, assets, frame.replacement);
    return description;
}

MaterialDescription description_from_frames(Assets *assets, const char *name, const DescriptionFrame *frames,
                                            const float *ends, int count) {
    Graph *graph = assets->load->graph;
    float period = count > 1 ? ends[count - 1] : 0;
    MaterialDescription description = description_of_frame(assets, name, frames[count - 1]);
    for (int i = count - 2; i >= 0; i--) {
        MaterialDescription earlier = description_of_frame(assets, name, frames[i]);
        earlier.color = switch_at(graph, earlier.color, description.color, ends[i], period, 0);
        earlier.glow = switch_at(graph, earlier.glow, description.glow, ends[i], period, 0);
        earlier.alpha = switch_at(graph, earlier.alpha, description.alpha, ends[i], period, 1);
        description = earlier;
    }
    return description;
}

MaterialDescription description_faded(MaterialDescription description, float alpha, Graph *graph) {
    Node constant = graph_scalar(graph, alpha);
    description.alpha = description.alpha ? GRAPH_APPLY(graph, "*", description.alpha, constant) : constant;
    return description;
}

Vec3 description_shed(const MaterialDescription *description) {
    if (!vec3_is_zero(description->light)) {
        return description->light;
    }
    Vec3 shed = description->mean_glow * (description->kind == DESCRIPTION_SKY ? 1 : GLOW_GAIN);
    bool is_worthwhile = description->kind == DESCRIPTION_SKY || color_luminance(shed) > LEAST_SHED;
    return is_worthwhile && description->kind != DESCRIPTION_GLOW ? shed : vec3_splat(0);
}
