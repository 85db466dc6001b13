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
const Medium *description_medium(const MaterialDescription *description, Load *load, float scale, float ambient) {
    bool is_slime = description->kind == DESCRIPTION_SLIME;
    float clear_depth = (is_slime ? 32 : 200) * scale; // light then has the texture's hue
    Vec3 hue = description->mean_color / maxf(vec3_largest(description->mean_color), 1e-6f);
    hue = is_slime ? vec3_clamp(0.6f * hue, 0.1f, 1) : vec3_lerp(0.8f * hue, vec3(0.62f, 0.85f, 0.85f), 0.55f);
    Params *params = ARENA_NEW(load->arena, Params);
    params_set_vec3(params, load->arena, "sigma_a", TYPE_RGB,
                    -vec3(logf(hue[0]), logf(hue[1]), logf(hue[2])) / clear_depth);
    params_set_vec3(params, load->arena, "sigma_s", TYPE_RGB, 0.2f * hue / clear_depth);
    params_set_float(params, load->arena, "g", 0.5f);
    params_set_vec3(params, load->arena, "Le", TYPE_RGB,
                    description->mean_color * ((is_slime ? 1 : 0.5f) * ambient * square(WATER_INDEX)));
    Transform identity = transform_identity();
    return medium_create(load, "homogeneous", params, &identity);
}

static void set_node(Params *params, Load *load, const char *name, Node node) {
    params_set_int(params, load->arena, name, TYPE_NODE, (int32_t)node);
}

// Rippled glass, on which slime has a film of its texture.
static Material *liquid_material(const MaterialDescription *description, Load *load, float scale) {
    Graph *graph = load->graph;
    float film = description->kind == DESCRIPTION_SLIME && description->color ? 0.7f : 0;
    Node ripples = graph_parse(load, source_from_text("ripples", RIPPLES, load->arena));
    if (ripples == NO_NODE) {
        return NULL;
    }
    Params params = {0};
    if (film > 0) {
        set_node(&params, load, "Kd", GRAPH_APPLY(graph, "*", description->color, graph_scalar(graph, film)));
    }
    set_node(&params, load, "bump", GRAPH_APPLY(graph, "*", ripples, graph_scalar(graph, scale)));
    params_set_float(&params, load->arena, "Kt", 1 - film * minf(vec3_largest(description->mean_color), 1));
    params_set_float(&params, load->arena, "eta", WATER_INDEX);
    return material_create(load, "shader", &params);
}

static Node times(Graph *graph, Node node, float factor) {
    return GRAPH_APPLY(graph, "*", node, graph_scalar(graph, factor));
}

// Hollows are dull and dirty, and what stands out is worn to bare metal. That is brighter than the paint has it, since
// the painter showed its reflection of a dark room.
static void set_substance(Params *params, Load *load, const MaterialDescription *description, Substance substance,
                          Node height) {
    const float metal_gain = 1.7f;
    Graph *graph = load->graph;
    Node worn = GRAPH_APPLY(graph, "smoothstep", height, graph_scalar(graph, 0.45f), graph_scalar(graph, 1.15f));
    Node gloss = description->gloss ? times(graph, description->gloss, 0.5f) : times(graph, worn, substance.gloss);
    Node matte = description->color;
    if (substance.metalness > 0) {
        Node metal = GRAPH_APPLY(graph, "*", description->color, times(graph, worn, substance.metalness));
        matte = GRAPH_APPLY(graph, "sub", matte, metal);
        gloss = GRAPH_APPLY(graph, "+", gloss, times(graph, metal, metal_gain));
    }
    set_node(params, load, "Kd", matte);
    if (substance.gloss > 0 || substance.metalness > 0 || description->gloss) {
        set_node(params, load, "Ks", gloss);
        set_node(params, load, "roughness",
                 GRAPH_APPLY(graph, "mix", graph_scalar(graph, minf(1.6f * substance.roughness, 1)), worn,
                             graph_scalar(graph, substance.roughness)));
    }
}

// Painters made hollows dark and what stands out light, so brightness serves as height, and as polish.
static Material *relief_material(const MaterialDescription *description, const Staging *staging, Load *load) {
    const float bump_depth = 2; // of a pack's picture of heights, in game units
    Graph *graph = load->graph;
    Node brightness = GRAPH_APPLY(graph, "luminance", description->color);
    float mean = color_luminance(description->mean_color) + 0.01f, relief = description->relief;
    Node height = GRAPH_APPLY(graph, "sqrt", GRAPH_APPLY(graph, "/", brightness, graph_scalar(graph, mean)));
    Params params = {0};
    if (staging->rules && relief > 0) {
        Substance substance = substance_of(description, staging->rules);
        set_substance(&params, load, description, substance, height);
        relief *= substance.relief;
    } else {
        set_node(&params, load, "Kd", description->color);
        set_node(&params, load, "Ks",
                 description->gloss ? times(graph, description->gloss, 0.5f) : times(graph, brightness, POLISH));
        params_set_float(&params, load->arena, "roughness", ROUGHNESS);
    }
    if (description->normals) {
        set_node(&params, load, "normalmap", description->normals);
    } else if (description->heights || relief > 0) {
        set_node(&params, load, "bump",
                 times(graph, description->heights ? description->heights : height,
                       (description->heights ? bump_depth : relief) * staging_scale(staging)));
    }
    return material_create(load, "shader", &params);
}

static Material *mirror_material(const MaterialDescription *description, Load *load) {
    Params params = {0};
    set_node(&params, load, "Kd", description->color);
    params_set_float(&params, load->arena, "Kr", SILVER * saturate(1 - vec3_largest(description->mean_color)));
    return material_create(load, "shader", &params);
}

static Material *own_material(const MaterialDescription *description, const Staging *staging, const char *group) {
    Load *load = builder_load(staging->builder);
    Params params = {0};
    Material *material;
    if (description_is_liquid(description)) {
        material = liquid_material(description, load, staging_scale(staging));
        group = "water";
    } else if (description->kind == DESCRIPTION_GLOW) {
        material = material_create(load, "interface", &params);
    } else if (description->is_mirror && description->color) {
        material = mirror_material(description, load);
    } else if ((description->relief > 0 || description->normals || description->heights || description->gloss) &&
               description->color && !staging->is_plain) {
        material = relief_material(description, staging, load);
    } else {
        set_node(&params, load, "reflectance", description->color ? description->color : graph_scalar(load->graph, 0));
        material = material_create(load, "diffuse", &params);
        group = description->kind == DESCRIPTION_SKY ? "sky" : group;
    }
    if (material) {
        material->name = description->name;
        material->group = group;
    }
    return material;
}

static const Material *replacement_for(const MaterialDescription *description, const Staging *staging) {
    for (size_t i = 0; i < staging->replacement_count; i++) {
        if (fnmatch(staging->replacements[i].pattern, description->name, FNM_CASEFOLD) == 0) {
            return staging->replacements[i].material;
        }
    }
    return NULL;
}

static const Emitter *glow_emitter(const MaterialDescription *description, Load *load, DescriptionUse use) {
    Graph *graph = load->graph;
    float gain = use.ambient * (description->kind == DESCRIPTION_SOLID ? GLOW_GAIN : 1);
    Node seen = graph_scalar(graph, 0);
    if (description->glow) {
        seen = GRAPH_APPLY(graph, "*", description->glow, graph_scalar(graph, gain));
    }
    bool two_sided = description->kind == DESCRIPTION_GLOW || description->alpha;
    return emitter_with_disguise(load, use.shed, seen, two_sided);
}

bool description_dress(const MaterialDescription *description, const Staging *staging, DescriptionUse use,
                       ShapeSetup *setup) {
    Load *load = builder_load(staging->builder);
    *setup = staging->setup;
    if (use.air) {
        setup->inside = setup->outside = use.air;
    }
    if (description_is_liquid(description)) {
        setup->inside =
            use.liquid ? use.liquid : description_medium(description, load, staging_scale(staging), use.ambient);
    } else if (!setup->deform) {
        setup->deform = description->deform;
    }
    const Material *replacement = replacement_for(description, staging);
    if (replacement) {
        setup->material = replacement;
        return true;
    }
    if (description->alpha) {
        setup->alpha =
            setup->alpha ? GRAPH_APPLY(load->graph, "*", setup->alpha, description->alpha) : description->alpha;
    }
    if (!setup->emitter && (description->glow || !vec3_is_zero(use.shed))) {
        setup->emitter = glow_emitter(description, load, use);
        if (!setup->emitter) {
            return false;
        }
    }
    if (!setup->material || description->kind == DESCRIPTION_SKY || description->kind == DESCRIPTION_GLOW) {
        setup->material = own_material(description, staging, use.group);
    }
    return setup->material != NULL;
}
