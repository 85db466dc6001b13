#include "formats/quake/materials/finish.h"

#include <fnmatch.h>

// The games show a glowing pixel as it is, which is no brighter than a well lit wall. A real one is.
static const float GLOW_GAIN = 2;
static const float LEAST_SHED = 0.02f; // a few glowing specks are not worth shadow rays
static const float POLISH = 0.2f, ROUGHNESS = 0.28f;
static const float SILVER = 0.85f;
static const float WATER_INDEX = 1.33f;
static const char RIPPLES[] = "object_position 0.035 * 0 0 time 0.7 * vec + noise 0.55 *";

Finish finish_from_bitmap(const Assets *assets, const char *name, const Bitmap *picture) {
    return (Finish){
        .name = name, .color = bitmap_node(assets, picture, (TextureOptions){0}), .mean_color = picture->mean};
}

// `during` until `end` seconds into each period, and `after` from then on. NO_NODE stands for `absent`.
static Node switch_at(Graph *graph, Node during, Node after, float end, float period, float absent) {
    if (during == after) {
        return during;
    }
    Node clock = GRAPH_APPLY(graph, "mod", graph_apply(graph, "time", NULL, 0), graph_scalar(graph, period));
    Node is_after = GRAPH_APPLY(graph, ">", clock, graph_scalar(graph, end - 1e-4f));
    Node constant = graph_scalar(graph, absent);
    return GRAPH_APPLY(graph, "mix", during ? during : constant, is_after, after ? after : constant);
}

static Finish finish_of_frame(Assets *assets, const char *name, Texels texels) {
    const Bitmap *picture = bitmap_from_texels(assets, texels, TEXELS_ALL);
    const Bitmap *glow = bitmap_from_texels(assets, texels, TEXELS_GLOWING);
    Finish finish = finish_from_bitmap(assets, name, picture);
    if (picture->mean_alpha < 1) {
        Graph *graph = assets->load->graph;
        Node alpha = bitmap_node(assets, picture, (TextureOptions){.channel = TEXTURE_ALPHA});
        finish.alpha = GRAPH_APPLY(graph, ">", alpha, graph_scalar(graph, 0.5f));
    }
    if (glow) {
        finish.glow = bitmap_node(assets, glow, (TextureOptions){0});
        finish.mean_glow = glow->mean;
    }
    return finish;
}

Finish finish_from_texels(Assets *assets, const char *name, const Texels *frames, const float *ends, int count) {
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

Vec3 finish_shed(const Finish *finish) {
    if (!vec3_is_zero(finish->light)) {
        return finish->light;
    }
    Vec3 shed = finish->mean_glow * (finish->kind == FINISH_SKY ? 1 : GLOW_GAIN);
    bool is_worthwhile = finish->kind == FINISH_SKY || color_luminance(shed) > LEAST_SHED;
    return is_worthwhile && finish->kind != FINISH_GLOW ? shed : vec3_splat(0);
}

float staging_scale(const Staging *staging) {
    Transform to_world = motion_at(&staging->setup.to_world, 0);
    return maxf(cbrtf(fabsf(transform_determinant(&to_world))), 1e-9f);
}

// A liquid's texture gives it its hue: what the texture lacks is absorbed. Deep down it has the texture's own colour,
// as if murk scattered the light around it; as a glow that costs no noise.
const Medium *finish_medium(const Finish *finish, Load *load, float scale, float ambient) {
    const float murk = 1;
    float clear_depth = finish->kind == FINISH_SLIME ? 32 : 220; // in game units: light then has the texture's hue
    Vec3 hue = finish->mean_color / maxf(vec3_largest(finish->mean_color), 1e-6f);
    hue = vec3_clamp(0.6f * hue, 0.1f, 1);
    Vec3 absorption = -vec3(logf(hue[0]), logf(hue[1]), logf(hue[2])) / (clear_depth * scale);
    Params *params = ARENA_NEW(load->arena, Params);
    params_set_vec3(params, load->arena, "sigma_a", TYPE_RGB, absorption);
    params_set_vec3(params, load->arena, "sigma_s", TYPE_RGB, vec3_splat(0));
    params_set_vec3(params, load->arena, "Le", TYPE_RGB, finish->mean_color * (murk * ambient * square(WATER_INDEX)));
    Transform identity = transform_identity();
    return medium_create(load, "homogeneous", params, &identity);
}

static void set_node(Params *params, Load *load, const char *name, Node node) {
    params_set_int(params, load->arena, name, TYPE_NODE, (int32_t)node);
}

// Rippled glass, on which slime has a film of its texture.
static Material *liquid_material(const Finish *finish, Load *load, float scale) {
    Graph *graph = load->graph;
    float film = finish->kind == FINISH_SLIME && finish->color ? 0.7f : 0;
    Node ripples = graph_parse(load, source_from_text("ripples", RIPPLES, load->arena));
    if (ripples == NO_NODE) {
        return NULL;
    }
    Params params = {0};
    if (film > 0) {
        set_node(&params, load, "Kd", GRAPH_APPLY(graph, "*", finish->color, graph_scalar(graph, film)));
    }
    set_node(&params, load, "bump", GRAPH_APPLY(graph, "*", ripples, graph_scalar(graph, scale)));
    params_set_float(&params, load->arena, "Kt", 1 - film * minf(vec3_largest(finish->mean_color), 1));
    params_set_float(&params, load->arena, "eta", WATER_INDEX);
    return material_create(load, "shader", &params);
}

// Painters made hollows dark and what stands out light, so brightness serves as height, and as polish.
static Material *relief_material(const Finish *finish, Load *load, float scale) {
    Graph *graph = load->graph;
    Node brightness = GRAPH_APPLY(graph, "luminance", finish->color);
    float mean = color_luminance(finish->mean_color) + 0.01f;
    Node height = GRAPH_APPLY(graph, "sqrt", GRAPH_APPLY(graph, "/", brightness, graph_scalar(graph, mean)));
    Params params = {0};
    set_node(&params, load, "Kd", finish->color);
    set_node(&params, load, "Ks", GRAPH_APPLY(graph, "*", brightness, graph_scalar(graph, POLISH)));
    set_node(&params, load, "bump", GRAPH_APPLY(graph, "*", height, graph_scalar(graph, finish->relief * scale)));
    params_set_float(&params, load->arena, "roughness", ROUGHNESS);
    return material_create(load, "shader", &params);
}

static Material *mirror_material(const Finish *finish, Load *load) {
    Params params = {0};
    set_node(&params, load, "Kd", finish->color);
    params_set_float(&params, load->arena, "Kr", SILVER * saturate(1 - vec3_largest(finish->mean_color)));
    return material_create(load, "shader", &params);
}

static Material *own_material(const Finish *finish, const Staging *staging, const char *group) {
    Load *load = builder_load(staging->builder);
    Params params = {0};
    Material *material;
    if (finish_is_liquid(finish)) {
        material = liquid_material(finish, load, staging_scale(staging));
        group = "water";
    } else if (finish->kind == FINISH_GLOW) {
        material = material_create(load, "interface", &params);
    } else if (finish->is_mirror && finish->color) {
        material = mirror_material(finish, load);
    } else if (finish->relief > 0 && finish->color && !staging->is_plain) {
        material = relief_material(finish, load, staging_scale(staging));
    } else {
        set_node(&params, load, "reflectance", finish->color ? finish->color : graph_scalar(load->graph, 0));
        material = material_create(load, "diffuse", &params);
        group = finish->kind == FINISH_SKY ? "sky" : group;
    }
    if (material) {
        material->name = finish->name;
        material->group = group;
    }
    return material;
}

static const Material *replacement_for(const Finish *finish, const Staging *staging) {
    for (size_t i = 0; i < staging->replacement_count; i++) {
        if (fnmatch(staging->replacements[i].pattern, finish->name, FNM_CASEFOLD) == 0) {
            return staging->replacements[i].material;
        }
    }
    return NULL;
}

static const Emitter *glow_emitter(const Finish *finish, Load *load, FinishUse use) {
    Graph *graph = load->graph;
    float gain = use.ambient * (finish->kind == FINISH_SOLID ? GLOW_GAIN : 1);
    Node seen = graph_scalar(graph, 0);
    if (finish->glow) {
        seen = GRAPH_APPLY(graph, "*", finish->glow, graph_scalar(graph, gain));
    }
    bool two_sided = finish->kind == FINISH_GLOW || finish->alpha;
    return emitter_with_disguise(load, use.shed, seen, two_sided);
}

bool finish_dress(const Finish *finish, const Staging *staging, FinishUse use, ShapeSetup *setup) {
    Load *load = builder_load(staging->builder);
    *setup = staging->setup;
    if (finish_is_liquid(finish)) {
        setup->inside = finish_medium(finish, load, staging_scale(staging), use.ambient);
    }
    const Material *replacement = replacement_for(finish, staging);
    if (replacement) {
        setup->material = replacement;
        return true;
    }
    if (finish->alpha) {
        setup->alpha = setup->alpha ? GRAPH_APPLY(load->graph, "*", setup->alpha, finish->alpha) : finish->alpha;
    }
    if (!setup->emitter && (finish->glow || !vec3_is_zero(use.shed))) {
        setup->emitter = glow_emitter(finish, load, use);
        if (!setup->emitter) {
            return false;
        }
    }
    if (!setup->material || finish->kind == FINISH_SKY || finish->kind == FINISH_GLOW) {
        setup->material = own_material(finish, staging, use.group);
    }
    return setup->material != NULL;
}
