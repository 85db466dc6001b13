// formats/quake/materials/script_finish.c: turns a shader script's stages into colour, cut-outs and glow.
//
// The game paints stage over stage, one of them the baked light. Here that one is left out, stages that add light
// after it become glow, and the rest make the colour.
#include "formats/quake/materials/script.h"
#include "formats/quake/materials/sky.h"
#include "formats/quake/vfs/words.h"

static const float RELIEF = 0.6f;
static const float SURFACE_LIGHT_UNIT = 220; // the q3map_surfacelight of a radiance of 1, before the fit

typedef struct Canvas {
    Assets *assets;
    Graph *graph;
    bool is_sky;
    bool is_covered; // some stage hides what lies behind
    bool is_lit;
    Paint color, glow;
    Node alpha;
    const char *missing; // a picture that was not found
} Canvas;

static Paint plain(Graph *graph, Vec3 color) {
    return (Paint){graph_vector(graph, color), color};
}

static Paint times(Graph *graph, Paint a, Paint b) {
    return (Paint){GRAPH_APPLY(graph, "*", a.node, b.node), a.mean * b.mean};
}

static Paint plus(Graph *graph, Paint a, Paint b) {
    return a.node && b.node ? (Paint){GRAPH_APPLY(graph, "+", a.node, b.node), a.mean + b.mean} : (a.node ? a : b);
}

static Paint mixed(Graph *graph, Paint under, Paint fraction, Paint over) {
    return (Paint){GRAPH_APPLY(graph, "mix", under.node, fraction.node, over.node),
                   vec3_lerp(under.mean, over.mean, fraction.mean[0])};
}

// NO_NODE for the surface's own. Our v runs upward from the bottom of a picture, the game's t down from the top.
static Node stage_uv(const Canvas *canvas, const ScriptStage *stage) {
    Graph *graph = canvas->graph;
    Node uv = canvas->is_sky ? sky_cloud_uv(canvas->assets) : NO_NODE;
    if (stage->scale[0] != 1 || stage->scale[1] != 1) {
        uv = GRAPH_APPLY(graph, "*", uv ? uv : graph_apply(graph, "uv", NULL, 0), graph_vector(graph, stage->scale));
        uv = GRAPH_APPLY(graph, "+", uv, graph_vector(graph, vec3(0, 1 - stage->scale[1], 0)));
    }
    if (!vec3_is_zero(stage->scroll)) {
        Node speed = graph_vector(graph, stage->scroll * vec3(1, -1, 0));
        uv = GRAPH_APPLY(graph, "+", uv ? uv : graph_apply(graph, "uv", NULL, 0),
                         GRAPH_APPLY(graph, "*", graph_apply(graph, "time", NULL, 0), speed));
    }
    return uv;
}

// The fraction of the stage that shows, as a scalar; NO_NODE where all of it does.
static Paint stage_alpha(const Canvas *canvas, const ScriptStage *stage, const Bitmap *picture,
                         TextureOptions options) {
    Graph *graph = canvas->graph;
    Paint alpha = {stage->alpha < 1 ? graph_scalar(graph, stage->alpha) : NO_NODE, vec3_splat(stage->alpha)};
    if (picture && picture->mean_alpha < 1 && !stage->is_reflection) {
        options.channel = TEXTURE_ALPHA;
        Paint own = {bitmap_node(canvas->assets, picture, options), vec3_splat(picture->mean_alpha)};
        alpha = alpha.node ? times(graph, alpha, own) : own;
    } else if (stage->is_reflection || stage->alpha_by_vertex) {
        alpha.mean *= picture && stage->is_reflection ? picture->mean_alpha : 0.5f;
        alpha.node = graph_scalar(graph, alpha.mean[0]);
    }
    if (alpha.node && stage->alpha_test != 0) {
        Node threshold = graph_scalar(graph, fabsf(stage->alpha_test));
        alpha.node = GRAPH_APPLY(graph, stage->alpha_test > 0 ? ">" : "<", alpha.node, threshold);
    }
    return alpha;
}

static void paint_over(Canvas *canvas, Paint color, Paint alpha) {
    Graph *graph = canvas->graph;
    if (alpha.node && canvas->glow.node) {
        canvas->glow = mixed(graph, canvas->glow, alpha, plain(graph, vec3_splat(0)));
    }
    if (!alpha.node) {
        canvas->glow = (Paint){0};
        canvas->alpha = NO_NODE;
    } else if (!canvas->is_covered) {
        canvas->alpha = alpha.node;
    } else if (canvas->alpha) {
        canvas->alpha = GRAPH_APPLY(graph, "max", canvas->alpha, alpha.node);
    }
    canvas->color = alpha.node && canvas->color.node ? mixed(graph, canvas->color, alpha, color) : color;
    canvas->is_covered = true;
}

static void multiply(Canvas *canvas, Paint color, bool is_reflection) {
    if (canvas->glow.node && !is_reflection) {
        canvas->glow = times(canvas->graph, canvas->glow, color);
    }
    if (!canvas->color.node) {
        canvas->color = color;
    } else if (!is_reflection) {
        canvas->color = times(canvas->graph, canvas->color, color);
    }
}

static void paint_lightmap(Canvas *canvas, const ScriptStage *stage, bool is_first) {
    canvas->is_covered |= stage->blend == BLEND_REPLACE && is_first;
    if (stage->blend == BLEND_MULTIPLY && canvas->is_covered) { // what was added so far needs light to be seen
        canvas->color = plus(canvas->graph, canvas->color, canvas->glow);
        canvas->glow = (Paint){0};
    }
}

static void paint_stage(Canvas *canvas, const ScriptStage *stage) {
    Graph *graph = canvas->graph;
    const Bitmap *picture = stage->image ? bitmap_find(canvas->assets, stage->image) : NULL;
    if (stage->image && !picture) {
        canvas->missing = canvas->missing ? canvas->missing : stage->image;
        canvas->is_covered |= stage->blend == BLEND_REPLACE && stage->alpha_test == 0;
        return;
    }
    TextureOptions options = {.uv = stage_uv(canvas, stage), .wrap = stage->is_clamped ? MIP_CLAMP : MIP_REPEAT};
    Paint color = plain(graph, light_from_display(stage->tint) *
                                   (picture && stage->is_reflection ? picture->mean : vec3_splat(1)));
    if (picture && !stage->is_reflection) {
        color = times(graph, (Paint){bitmap_node(canvas->assets, picture, options), picture->mean}, color);
    }
    bool uses_alpha =
        stage->alpha_test != 0 || stage->blend == BLEND_ALPHA || stage->blend == BLEND_UNDER || stage->adds_by_alpha;
    Paint alpha = uses_alpha ? stage_alpha(canvas, stage, picture, options) : (Paint){0};
    if (stage->blend == BLEND_ADD && !(stage->is_lit && canvas->is_covered)) {
        bool is_sheen = stage->is_reflection && canvas->is_covered; // a painted reflection gives no light
        Paint *sum = is_sheen ? &canvas->color : &canvas->glow;
        *sum = plus(graph, *sum, alpha.node ? times(graph, color, alpha) : color);
    } else if (stage->blend == BLEND_ADD) {
        canvas->color = plus(graph, canvas->color, color);
    } else if (stage->blend == BLEND_MULTIPLY && (canvas->is_covered || stage->alpha_test == 0)) {
        multiply(canvas, color, stage->is_reflection);
    } else if (stage->blend == BLEND_UNDER && alpha.node && canvas->color.node) {
        canvas->color = mixed(graph, color, alpha, canvas->color);
    } else {
        paint_over(canvas, color, alpha);
    }
}

// A window on another place fades with distance, and a mirror does not.
static bool is_mirror(const Script *script) {
    bool fades = false;
    for (int i = 0; i < script->stage_count; i++) {
        fades |= script->stages[i].alpha_by_distance;
    }
    return script->is_portal && !fades;
}

static Canvas paint_script(Assets *assets, const Script *script) {
    Canvas canvas = {.assets = assets, .graph = assets->load->graph, .is_sky = script->kind == FINISH_SKY};
    if (is_mirror(script)) {
        canvas.color = plain(canvas.graph, vec3_splat(0));
        canvas.is_covered = true;
    }
    if (script->sky_box) {
        canvas.color = sky_from_box(assets, arena_format(assets->load->arena, "%s_", script->sky_box));
        canvas.is_covered = canvas.color.node != NO_NODE;
    }
    for (const ScriptStage *stage = script->stages; stage < script->stages + script->stage_count; stage++) {
        canvas.is_lit |= stage->is_lit || stage->is_lightmap || stage->is_reflection;
        if (stage->is_lightmap) {
            paint_lightmap(&canvas, stage, stage == script->stages);
        } else if (!stage->is_detail) {
            paint_stage(&canvas, stage);
        }
    }
    if (!canvas.color.node && canvas.missing && (canvas.is_covered || canvas.is_sky)) {
        const Bitmap *stand_in = script->editor_image ? bitmap_find(assets, script->editor_image) : NULL;
        stand_in = stand_in ? stand_in : bitmap_placeholder(assets, canvas.missing);
        canvas.color = canvas.is_sky ? plain(canvas.graph, stand_in->mean)
                                     : (Paint){bitmap_node(assets, stand_in, (TextureOptions){0}), stand_in->mean};
    } else if (canvas.missing) {
        diag_warning(assets->load->diag, NO_PLACE, "texture '%s' is missing, so its layer is left out", canvas.missing);
    }
    return canvas;
}

static FinishKind kind_of(const Script *script, const Canvas *canvas) {
    if (script->is_lava) {
        return FINISH_SOLID;
    }
    if (script->kind != FINISH_SOLID) {
        return script->kind;
    }
    if (script->is_fog) {
        return FINISH_HIDDEN;
    }
    if (canvas->is_covered) {
        return FINISH_SOLID;
    }
    return canvas->glow.node ? FINISH_GLOW : FINISH_HIDDEN;
}

static Finish finish_from_script(Assets *assets, const char *name, const Script *script) {
    Canvas canvas = paint_script(assets, script);
    Finish finish = {.name = name, .kind = kind_of(script, &canvas), .is_decal = script->is_decal, .sun = script->sun};
    Paint all = plus(canvas.graph, canvas.color, canvas.glow);
    Paint color = canvas.color;
    Paint glow = canvas.glow;
    if (finish_is_liquid(&finish)) {
        color = all;
        glow = script->surface_light > 0 && all.node ? times(canvas.graph, all, plain(canvas.graph, vec3_splat(0.3f)))
                                                     : (Paint){0};
    } else if (finish.kind == FINISH_SKY || script->is_lava || (finish.kind == FINISH_SOLID && !canvas.is_lit)) {
        bool is_lamp = finish.kind == FINISH_SKY || script->is_lava || script->surface_light > 0;
        color = is_lamp ? (Paint){0} : color;
        glow = is_lamp || !all.node ? all : times(canvas.graph, all, plain(canvas.graph, vec3_splat(0.3f)));
    }
    finish.color = color.node;
    finish.mean_color = color.node ? color.mean : vec3_splat(0.1f);
    finish.glow = glow.node;
    finish.mean_glow = glow.mean;
    finish.alpha = finish.kind == FINISH_SOLID && !script->is_lava ? canvas.alpha : NO_NODE;
    finish.is_mirror = finish.kind == FINISH_SOLID && is_mirror(script);
    if (script->surface_light > 0) {
        const Bitmap *source = script->light_image ? bitmap_find(assets, script->light_image) : NULL;
        Vec3 hue = color_hue(source ? source->mean : all.mean, vec3_splat(1));
        finish.light = hue * (script->surface_light / SURFACE_LIGHT_UNIT / vec3_largest(hue));
    }
    return finish;
}

const Finish *finish_named(Assets *assets, const char *name, const char *user) {
    Arena *arena = assets->load->arena;
    const char *plain_name = words_plain_name(name, arena);
    const char *key = words_without_extension(plain_name, arena);
    Finish *finish = map_get(&assets->finishes, key);
    if (finish) {
        return finish;
    }
    finish = ARENA_NEW(arena, Finish);
    Script script;
    bool has_script = script_find(assets, key, &script);
    if (has_script && (script.stage_count > 0 || script.kind != FINISH_SOLID || script.is_fog || script.is_portal)) {
        *finish = finish_from_script(assets, key, &script);
    } else {
        const Bitmap *picture = bitmap_find(assets, plain_name);
        if (!picture && user) {
            picture = bitmap_find(assets, game_beside(&assets->game, user, words_last_name(plain_name)));
        }
        *finish = !picture && has_script
                      ? (Finish){.name = key, .kind = FINISH_HIDDEN}
                      : finish_from_bitmap(assets, key, picture ? picture : bitmap_placeholder(assets, key));
    }
    finish->relief = user ? 0 : RELIEF;
    map_put(&assets->finishes, arena, key, finish);
    return finish;
}
