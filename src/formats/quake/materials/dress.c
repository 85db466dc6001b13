#include "formats/quake/materials/dress.h"

#include <fnmatch.h>

static const float POLISH = 0.2f, ROUGHNESS = 0.28f;
static const float SILVER = 0.85f;
static const float WATER_INDEX = 1.33f;
static const char RIPPLES[] = "object_position 0.05 * 0 0 time 0.7 * vec + noise 0.9 *";

float staging_scale(const Staging *staging) {
    Transform to_world = motion_at(&staging->setup.to_world, 0);
    return maxf(cbrtf(fabsf(transform_determinant(&to_world))), 1e-9f);
}

// A liquid's texture gives it its hue: what the texture lacks is absorbed. Its murk scatters the light that comes in,
// and glows a little in the texture's own colour, which stands for the many scatters that would cost noise.
const Medium *finish_medium(const Finish *finish, Load *load, float scale, float ambient) {
    bool is_slime = finish->kind == FINISH_SLIME;
    float clear_depth = (is_slime ? 32 : 200) * scale; // light then has the texture's hue
    Vec3 hue = finish->mean_color / maxf(vec3_largest(finish->mean_color), 1e-6f);
    hue = is_slime ? vec3_clamp(0.6f * hue, 0.1f, 1) : vec3_lerp(0.8f * hue, vec3(0.62f, 0.85f, 0.85f), 0.55f);
    Params *params = ARENA_NEW(load->arena, Params);
    params_set_vec3(params, load->arena, "sigma_a", TYPE_RGB,
                    -vec3(logf(hue[0]), logf(hue[1]), logf(hue[2])) / clear_depth);
    params_set_vec3(params, load->arena, "sigma_s", TYPE_RGB, 0.2f * hue / clear_depth);
    params_set_float(params, load->arena, "g", 0.5f);
    params_set_vec3(params, load->arena, "Le", TYPE_RGB,
                    finish->mean_color * ((is_slime ? 1 : 0.5f) * ambient * square(WATER_INDEX)));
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

static Node times(Graph *graph, Node node, float factor) {
    return GRAPH_APPLY(graph, "*", node, graph_scalar(graph, factor));
}

// Hollows are dull and dirty, and what stands out is worn to bare metal. That is brighter than the paint has it, since
// the painter showed its reflection of a dark room.
static void set_substance(Params *params, Load *load, const Finish *finish, Substance substance, Node height) {
    const float metal_gain = 1.7f;
    Graph *graph = load->graph;
    Node worn = GRAPH_APPLY(graph, "smoothstep", height, graph_scalar(graph, 0.45f), graph_scalar(graph, 1.15f));
    Node gloss = finish->gloss ? times(graph, finish->gloss, 0.5f) : times(graph, worn, substance.gloss);
    Node matte = finish->color;
    if (substance.metalness > 0) {
        Node metal = GRAPH_APPLY(graph, "*", finish->color, times(graph, worn, substance.metalness));
        matte = GRAPH_APPLY(graph, "sub", matte, metal);
        gloss = GRAPH_APPLY(graph, "+", gloss, times(graph, metal, metal_gain));
    }
    set_node(params, load, "Kd", matte);
    if (substance.gloss > 0 || substance.metalness > 0 || finish->gloss) {
        set_node(params, load, "Ks", gloss);
        set_node(params, load, "roughness",
                 GRAPH_APPLY(graph, "mix", graph_scalar(graph, minf(1.6f * substance.roughness, 1)), worn,
                             graph_scalar(graph, substance.roughness)));
    }
}

// Painters made hollows dark and what stands out light, so brightness serves as height, and as polish.
static Material *relief_material(const Finish *finish, const Staging *staging, Load *load) {
    const float bump_depth = 2; // of a pack's picture of heights, in game units
    Graph *graph = load->graph;
    Node brightness = GRAPH_APPLY(graph, "luminance", finish->color);
    float mean = color_luminance(finish->mean_color) + 0.01f, relief = finish->relief;
    Node height = GRAPH_APPLY(graph, "sqrt", GRAPH_APPLY(graph, "/", brightness, graph_scalar(graph, mean)));
    Params params = {0};
    if (staging->rules && relief > 0) {
        Substance substance = substance_of(finish, staging->rules);
        set_substance(&params, load, finish, substance, height);
        relief *= substance.relief;
    } else {
        set_node(&params, load, "Kd", finish->color);
        set_node(&params, load, "Ks",
                 finish->gloss ? times(graph, finish->gloss, 0.5f) : times(graph, brightness, POLISH));
        params_set_float(&params, load->arena, "roughness", ROUGHNESS);
    }
    if (finish->normals) {
        set_node(&params, load, "normalmap", finish->normals);
    } else if (finish->heights || relief > 0) {
        set_node(&params, load, "bump",
                 times(graph, finish->heights ? finish->heights : height,
                       (finish->heights ? bump_depth : relief) * staging_scale(staging)));
    }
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
    } else if ((finish->relief > 0 || finish->normals || finish->heights || finish->gloss) && finish->color &&
               !staging->is_plain) {
        material = relief_material(finish, staging, load);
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
    if (use.air) {
        setup->inside = setup->outside = use.air;
    }
    if (finish_is_liquid(finish)) {
        setup->inside = use.liquid ? use.liquid : finish_medium(finish, load, staging_scale(staging), use.ambient);
    } else if (!setup->deform) {
        setup->deform = finish->deform;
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
