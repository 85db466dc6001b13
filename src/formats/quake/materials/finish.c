#include "formats/quake/materials/finish.h"

static const float LEAST_SHED = 0.02f; // a few glowing specks are not worth shadow rays

Finish finish_from_bitmap(const Assets *assets, const char *name, const Bitmap *picture) {
    return (Finish){.name = name,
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

void finish_add_companions(Finish *finish, Assets *assets, const char *stem) {
    const Bitmap *normals = companion(assets, stem, "norm"), *heights = companion(assets, stem, "bump");
    const Bitmap *gloss = companion(assets, stem, "gloss"), *glow = companion(assets, stem, "glow");
    glow = glow ? glow : companion(assets, stem, "luma");
    finish->normals =
        normals ? bitmap_node(assets, normals, (TextureOptions){.is_data = true, .is_opaque = true}) : NO_NODE;
    finish->heights = heights ? bitmap_node(assets, heights, (TextureOptions){TEXTURE_MEAN, .is_data = true}) : NO_NODE;
    finish->gloss = gloss ? bitmap_node(assets, gloss, (TextureOptions){.is_opaque = true}) : NO_NODE;
    if (glow) {
        finish->glow = bitmap_node(assets, glow, (TextureOptions){0});
        finish->mean_glow = glow->mean;
    }
}

// A pack is painted as dark as the palette, and is brightened as that is.
static Finish replaced_finish(Assets *assets, const char *name, const Bitmap *picture) {
    Graph *graph = assets->load->graph;
    Finish finish = finish_from_bitmap(assets, name, picture);
    Node largest = GRAPH_APPLY(
        graph, "max", GRAPH_APPLY(graph, "x", finish.color),
        GRAPH_APPLY(graph, "max", GRAPH_APPLY(graph, "y", finish.color), GRAPH_APPLY(graph, "z", finish.color)));
    finish.color =
        GRAPH_APPLY(graph, "/", finish.color,
                    GRAPH_APPLY(graph, "mix", graph_scalar(graph, 1 / PALETTE_GAIN), largest, graph_scalar(graph, 1)));
    finish.mean_color /= lerp(1 / PALETTE_GAIN, 1, vec3_largest(finish.mean_color));
    finish.is_replaced = true;
    return finish;
}

static Finish finish_of_frame(Assets *assets, const char *name, FinishFrame frame) {
    const Bitmap *replacement = bitmap_find_exactly(assets, frame.replacement);
    if (!replacement && !frame.texels.indices) {
        return finish_from_bitmap(assets, name, bitmap_placeholder(assets, name));
    }
    const Bitmap *picture = replacement ? replacement : bitmap_from_texels(assets, frame.texels, TEXELS_ALL);
    const Bitmap *glow = replacement ? NULL : bitmap_from_texels(assets, frame.texels, TEXELS_GLOWING);
    Finish finish = (replacement ? replaced_finish(assets, name, picture) : finish_from_bitmap(assets, name, picture));
    if (picture->mean_alpha < 1 && (*name == '{' || (frame.texels.indices && frame.texels.clear_index >= 0))) {
        Graph *graph = assets->load->graph;
        Node alpha = bitmap_node(assets, picture, (TextureOptions){.channel = TEXTURE_ALPHA});
        finish.alpha = GRAPH_APPLY(graph, ">", alpha, graph_scalar(graph, 0.5f));
    }
    if (glow) {
        finish.glow = bitmap_node(assets, glow, (TextureOptions){0});
        finish.mean_glow = glow->mean;
    }
    finish_add_companions(&finish, assets, frame.replacement);
    return finish;
}

Finish finish_from_frames(Assets *assets, const char *name, const FinishFrame *frames, const float *ends, int count) {
    Graph *graph = assets->load->graph;
    float period = count > 1 ? ends[count - 1] : 0;
    Finish finish = finish_of_frame(assets, name, frames[count - 1]);
    for (int i = count - 2; i >= 0; i--) {
        Finish earlier = finish_of_frame(assets, name, frames[i]);
        earlier.color = switch_at(graph, earlier.color, finish.color, ends[i], period, 0);
        earlier.glow = switch_at(graph, earlier.glow, finish.glow, ends[i], period, 0);
        earlier.alpha = switch_at(graph, earlier.alpha, finish.alpha, ends[i], period, 1);
        finish = earlier;
    }
    return finish;
}

Finish finish_faded(Finish finish, float alpha, Graph *graph) {
    Node constant = graph_scalar(graph, alpha);
    finish.alpha = finish.alpha ? GRAPH_APPLY(graph, "*", finish.alpha, constant) : constant;
    return finish;
}

Vec3 finish_shed(const Finish *finish) {
    if (!vec3_is_zero(finish->light)) {
        return finish->light;
    }
    Vec3 shed = finish->mean_glow * (finish->kind == FINISH_SKY ? 1 : GLOW_GAIN);
    bool is_worthwhile = finish->kind == FINISH_SKY || color_luminance(shed) > LEAST_SHED;
    return is_worthwhile && finish->kind != FINISH_GLOW ? shed : vec3_splat(0);
}
