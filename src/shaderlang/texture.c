// The registry of textures, their names, and parameters that take one.
#include "base/suggest.h"
#include "shaderlang/journal.h"
#include "shaderlang/texture_types.h"

const Registry texture_registry = {
    .what = "texture",
    .types = (const TypeInfo *const[]){&texture_bilerp.info, &texture_checkerboard.info, &texture_constant.info,
                                       &texture_directionmix.info, &texture_dots.info, &texture_fbm.info,
                                       &texture_imagemap.info, &texture_marble.info, &texture_mix.info,
                                       &texture_ptex.info, &texture_scale.info, &texture_shader.info, &texture_uv.info,
                                       &texture_windy.info, &texture_wrinkled.info, NULL},
    .shared = texture_mapping_params,
};

Node texture_create(Load *load, const char *type, bool is_color, Params *params, const Transform *to_world) {
    const TextureType *found = registry_bind(&texture_registry, type, params, load->arena, load->diag);
    if (!found) {
        return NO_NODE;
    }
    Transform identity = transform_identity();
    TextureSetup setup = {load, load->graph, params, is_color, to_world ? to_world : &identity};
    Node node = found->make(&setup);
    if (setup.failed || !node_check_depth(load, node, params->place)) {
        return NO_NODE;
    }
    return !is_color && graph_is_vector(load->graph, node) ? NODE(load->graph, luminance, node) : node;
}

void texture_name(Graph *graph, const char *name, bool is_color, Node node) {
    map_put(&graph->textures[is_color], graph->arena, name, arena_copy(graph->arena, &node, sizeof node));
}

Node texture_find(const Graph *graph, const char *name, bool is_color) {
    const Node *node = map_get(&graph->textures[is_color], name);
    return node ? *node : NO_NODE;
}

Node texture_require(Load *load, const char *name, bool is_color, Place place) {
    Node node = texture_find(load->graph, name, is_color);
    node = node ? node : texture_find(load->graph, name, !is_color);
    if (node) {
        return node;
    }
    Suggester suggester = {.wrong = name};
    for (int kind = 0; kind < 2; kind++) {
        const Map *names = &load->graph->textures[kind];
        for (size_t i = 0; i < names->entries.count; i++) {
            if (*(const Node *)names->entries.items[i].value) {
                suggest_offer(&suggester, names->entries.items[i].name);
            }
        }
    }
    suggest_error(&suggester, load->diag, place, "texture");
    return NO_NODE;
}

Place graph_program_place(Load *load, const Param *param) {
    const SourceFile *file = param->value_place.file;
    if (file && file->text && !param->is_fallback) {
        return param->value_place;
    }
    return source_from_text(param->name, param->strings[0], load->arena);
}

static Node named_texture(Load *load, const Param *param, bool is_color, Place owner) {
    Node node = texture_require(load, param->strings[0], is_color, param->value_place);
    journal_note_texture(load, node, owner);
    return node;
}

static Node node_from_param(Load *load, const Param *param, bool is_color, Place owner) {
    switch (param->type) {
    case TYPE_NODE:
        return (Node)param->integers[0];
    case TYPE_TEXTURE:
        return named_texture(load, param, is_color, owner);
    case TYPE_STRING:
        return journal_parse(load, param, owner);
    default:
        break;
    }
    if (!param->floats) {
        return graph_scalar(load->graph, (float)param->integers[0]);
    }
    Vec3 value = param->count < 3 ? vec3_splat(param->floats[0]) : vec3_load(param->floats);
    return node_constant(load->graph, value, !mask_all(value == value[0]));
}

static Node with_model(Graph *graph, Node node) {
    const ModelNodes *model = graph->model;
    graph->model_reads += flags_have(node_record(graph, node)->flags, OP_MODEL);
    if (!model) {
        return node;
    }
    const Node nodes[OP_COUNT] = {[op_model_color] =
                                      NODE(graph, multiply, model->color, graph_vector(graph, vec3_splat(1))),
                                  [op_model_roughness] = model->roughness,
                                  [op_model_metalness] = model->metalness};
    return node_replaced(graph, node, nodes, OP_MODEL);
}

bool graph_from_param(Load *load, const Params *params, const char *name, ParamKind kind, Node *node) {
    const Param *param = params_find(params, name);
    bool is_color = kind != PARAM_FLOAT_TEXTURE;
    *node = param ? node_from_param(load, param, is_color, params->place) : NO_NODE;
    if (*node == NO_NODE) {
        return !param || param->type == TYPE_NODE;
    }
    *node = with_model(load->graph, *node);
    if (is_color || !graph_is_vector(load->graph, *node)) {
        return true;
    }
    if (param->type == TYPE_STRING) {
        return diag_error(load->diag, graph_program_place(load, param),
                          "'%s' needs a scalar, but this program leaves a vector; 'luminance' or 'x' makes a scalar",
                          name);
    }
    if (param->type != TYPE_NODE) {
        diag_warning(load->diag, param->value_place, "'%s' needs a scalar; using the luminance of this colour", name);
    }
    *node = NODE(load->graph, luminance, *node);
    return true;
}

static Node operand_of_kind(TextureSetup *setup, const char *name, ParamKind kind) {
    Node node = NO_NODE;
    setup->failed = setup->failed || !graph_from_param(setup->load, setup->params, name, kind, &node);
    return node && !setup->failed ? node : graph_scalar(setup->graph, 0);
}

Node texture_operand(TextureSetup *setup, const char *name) {
    return operand_of_kind(setup, name, setup->is_color ? PARAM_COLOR_TEXTURE : PARAM_FLOAT_TEXTURE);
}

Node texture_scalar_operand(TextureSetup *setup, const char *name) {
    return operand_of_kind(setup, name, PARAM_FLOAT_TEXTURE);
}

Node texture_number(const TextureSetup *setup, const char *name) {
    return node_from_param(setup->load, params_find(setup->params, name), false, setup->params->place);
}
