// formats/quake/materials/script_description.c: turns a shader script's stages into colour, cut-outs and glow.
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
    const Bitmap *lightmap;
    const char *stem; // of the first picture that covers
    float grain;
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

// An `animMap` shows each of its pictures in turn. One that is missing gives way to the first.
static Node stage_node(const Canvas *canvas, const ScriptStage *stage, const Bitmap *first, TextureOptions options) {
    int count = 1;
    for (; count < MOST_STAGE_IMAGES && stage->images[count]; count++) {
    }
    Node node = NO_NODE;
    for (int i = count - 1; i >= 0; i--) {
        const Bitmap *picture = i > 0 ? bitmap_find(canvas->assets, stage->images[i]) : first;
        Node own = bitmap_node(canvas->assets, picture ? picture : first, options);
        node = node ? switch_at(canvas->graph, own, node, (float)(i + 1) / stage->images_a_second,
                                (float)count / stage->images_a_second, 0)
                    : own;
    }
    return node;
}

// The fraction of the stage that shows, as a scalar; NO_NODE where all of it does.
static Paint stage_alpha(const Canvas *canvas, const ScriptStage *stage, const Bitmap *picture,
                         TextureOptions options) {
    Graph *graph = canvas->graph;
    Paint alpha = {stage->alpha < 1 ? graph_scalar(graph, stage->alpha) : NO_NODE, vec3_splat(stage->alpha)};
    if (picture && picture->mean_alpha < 1 && !stage->is_reflection) {
        options.channel = TEXTURE_ALPHA;
        Paint own = {stage_node(canvas, stage, picture, options), vec3_splat(picture->mean_alpha)};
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
    canvas->lightmap = stage->images[0] ? bitmap_find(canvas->assets, stage->images[0]) : canvas->lightmap;
    if ((stage->blend == BLEND_MULTIPLY || stage->own_factor == BY_UNDER) &&
        canvas->is_covered) { // what was added so far needs light to be seen
        canvas->color = plus(canvas->graph, canvas->color, canvas->glow);
        canvas->glow = (Paint){0};
    }
}

static Paint plain_scalar(Graph *graph, float value) {
    return (Paint){graph_scalar(graph, value), vec3_splat(value)};
}

static Paint inverse(Graph *graph, Paint paint) {
    return (Paint){GRAPH_APPLY(graph, "sub", graph_scalar(graph, 1), paint.node), 1 - paint.mean};
}

// Of what does not depend on what lies under. NO_NODE for zero.
static Paint factor_paint(Graph *graph, Factor factor, Paint color, Paint alpha) {
    switch (factor) {
    case BY_ZERO:
    case BY_UNDER:
        return (Paint){0};
    case BY_COLOR:
    case BY_INVERSE_COLOR:
        return factor == BY_COLOR ? color : inverse(graph, color);
    case BY_ALPHA:
    case BY_INVERSE_ALPHA:
        return factor == BY_ALPHA ? alpha : inverse(graph, alpha);
    default:
        return plain_scalar(graph, 1);
    }
}

// Any blend is what lies under, times something, plus something. What is added glows, unless it hides the rest.
static void blend_by_factors(Canvas *canvas, const ScriptStage *stage, Paint color, Paint alpha) {
    const float doubled = 4.6f; // twice as bright on a display, which makes a mid grey do nothing
    Graph *graph = canvas->graph;
    Paint kept = factor_paint(graph, stage->under_factor, color, alpha),
          added = factor_paint(graph, stage->own_factor, color, alpha);
    if (stage->own_factor == BY_UNDER) {
        kept = stage->under_factor == BY_COLOR ? times(graph, color, plain_scalar(graph, doubled))
                                               : plus(graph, kept, color);
    } else if (stage->own_factor == BY_INVERSE_UNDER && kept.node) {
        kept = times(graph, kept, inverse(graph, color));
    }
    added = added.node ? times(graph, color, added) : added;
    if (!kept.node) {
        paint_over(canvas, added.node ? added : plain(graph, vec3_splat(0)), (Paint){0});
        return;
    }
    if (canvas->color.node || canvas->glow.node || (canvas->is_covered && stage->own_factor == BY_UNDER)) {
        multiply(canvas, kept, stage->is_reflection);
    }
    bool is_paint = canvas->is_covered && (stage->is_reflection || stage->under_factor == BY_ALPHA ||
                                           stage->under_factor == BY_INVERSE_ALPHA);
    Paint *sum = is_paint ? &canvas->color : &canvas->glow;
    *sum = plus(graph, *sum, added);
}

static void paint_stage(Canvas *canvas, const ScriptStage *stage) {
    Graph *graph = canvas->graph;
    const Bitmap *picture = stage->images[0] ? bitmap_find(canvas->assets, stage->images[0]) : NULL;
    if (stage->images[0] && !picture) {
        canvas->missing = canvas->missing ? canvas->missing : stage->images[0];
        canvas->is_covered |= stage->blend == BLEND_REPLACE && stage->alpha_test == 0;
        return;
    }
    TextureOptions options = {.uv =
                                  script_move_uv(graph, stage, canvas->is_sky ? sky_cloud_uv(canvas->assets) : NO_NODE),
                              .wrap = stage->is_clamped ? MIP_CLAMP : MIP_REPEAT};
    Paint color = plain(graph, light_from_display(stage->tint) *
                                   (picture && stage->is_reflection ? picture->mean : vec3_splat(1)));
    if (picture && !stage->is_reflection) {
        color = times(graph, (Paint){stage_node(canvas, stage, picture, options), picture->mean}, color);
    }
    bool uses_alpha = stage->alpha_test != 0 || stage->blend == BLEND_ALPHA || stage->blend == BLEND_UNDER ||
                      stage->adds_by_alpha || stage->blend == BLEND_OTHER;
    Paint alpha = uses_alpha ? stage_alpha(canvas, stage, picture, options) : (Paint){0};
    if (picture && !canvas->stem && !stage->is_reflection && stage->blend != BLEND_ADD && stage->move_count == 0) {
        canvas->stem = words_without_extension(stage->images[0], canvas->assets->load->arena);
        canvas->grain = picture->grain;
    }
    if (stage->blend == BLEND_OTHER) {
        blend_by_factors(canvas, stage, color,
                         stage->alpha_by_highlight ? plain_scalar(graph, 0)
                         : alpha.node              ? alpha
                                                   : plain_scalar(graph, 1));
    } else if (stage->blend == BLEND_ADD && !(stage->is_lit && canvas->is_covered)) {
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
    Canvas canvas = {.assets = assets, .graph = assets->load->graph, .is_sky = script->kind == DESCRIPTION_SKY};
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

static DescriptionKind kind_of(const Script *script, const Canvas *canvas) {
    if (script->is_lava) {
        return DESCRIPTION_SOLID;
    }
    if (script->kind != DESCRIPTION_SOLID) {
        return script->kind;
    }
    if (script->is_fog || script->fog[3] > 0) {
        return DESCRIPTION_HIDDEN;
    }
    if (canvas->is_covered) {
        return DESCRIPTION_SOLID;
    }
    return canvas->glow.node ? DESCRIPTION_GLOW : DESCRIPTION_HIDDEN;
}

static MaterialDescription description_from_script(Assets *assets, const char *name, const Script *script) {
    Canvas canvas = paint_script(assets, script);
    MaterialDescription description = {
        .name = name, .kind = kind_of(script, &canvas), .is_decal = script->is_decal, .sun = script->sun};
    Paint all = plus(canvas.graph, canvas.color, canvas.glow);
    Paint color = canvas.color;
    Paint glow = canvas.glow;
    if (description_is_liquid(&description)) {
        color = all;
        glow = script->surface_light > 0 && all.node ? times(canvas.graph, all, plain(canvas.graph, vec3_splat(0.3f)))
                                                     : (Paint){0};
    } else if (description.kind == DESCRIPTION_SKY || script->is_lava ||
               (description.kind == DESCRIPTION_SOLID && !canvas.is_lit)) {
        bool is_lamp = description.kind == DESCRIPTION_SKY || script->is_lava || script->surface_light > 0;
        color = is_lamp ? (Paint){0} : color;
        glow = is_lamp || !all.node ? all : times(canvas.graph, all, plain(canvas.graph, vec3_splat(0.3f)));
    }
    if (canvas.stem && description.kind == DESCRIPTION_SOLID) {
        description_add_companions(&description, assets, canvas.stem);
        glow = glow.node ? glow : (Paint){description.glow, description.mean_glow};
    }
    script_deform(canvas.graph, script, &description);
    description.fog = script->fog;
    description.lightmap = canvas.lightmap;
    description.grain = canvas.grain;
    description.color = color.node;
    description.mean_color = color.node ? color.mean : vec3_splat(0.1f);
    description.glow = glow.node;
    description.mean_glow = glow.mean;
    description.alpha = description.kind == DESCRIPTION_SOLID && !script->is_lava ? canvas.alpha : NO_NODE;
    description.is_mirror = description.kind == DESCRIPTION_SOLID && is_mirror(script);
    if (script->surface_light > 0) {
        const Bitmap *source = script->light_image ? bitmap_find(assets, script->light_image) : NULL;
        Vec3 hue = color_hue(source ? source->mean : all.mean, vec3_splat(1));
        description.light = hue * (script->surface_light / SURFACE_LIGHT_UNIT / vec3_largest(hue));
    }
    return description;
}

const MaterialDescription *description_named(Assets *assets, const char *name, const char *user) {
    Arena *arena = assets->load->arena;
    const char *plain_name = words_plain_name(name, arena);
    const char *key = words_without_extension(plain_name, arena);
    MaterialDescription *description = map_get(&assets->descriptions, key);
    if (description) {
        return description;
    }
    description = ARENA_NEW(arena, MaterialDescription);
    Script script;
    bool has_script = script_find(assets, key, &script);
    if (has_script && (script.stage_count > 0 || script.kind != DESCRIPTION_SOLID || script.is_fog ||
                       script.fog[3] > 0 || script.is_portal)) {
        *description = description_from_script(assets, key, &script);
    } else {
        const Bitmap *picture = bitmap_find(assets, plain_name);
        if (!picture && user) {
            picture = bitmap_find(assets, game_beside(&assets->game, user, words_last_name(plain_name)));
        }
        *description = !picture && has_script
                           ? (MaterialDescription){.name = key, .kind = DESCRIPTION_HIDDEN}
                           : description_from_bitmap(assets, key, picture ? picture : bitmap_placeholder(assets, key));
        description_add_companions(description, assets, key);
    }
    description->relief = user ? 0 : RELIEF;
    map_put(&assets->descriptions, arena, key, description);
    return description;
}
