// Materials, named or not. In pbrt-v4 one may be used, and may use textures, before they are defined.
#include "formats/pbrt/parser.h"

#include "base/limits.h"
#include "base/suggest.h"
#include "formats/pbrt/pbrt.h"
#include "formats/pbrt/upgrade.h"
#include "shaderlang/texture.h"

static const ParamSpec mix_params[] = {
    {"materials", PARAM_STRINGS, .required = true, .group = 2, .doc = "The names of the two materials."},
    {"amount", PARAM_COLOR_TEXTURE, "0.5", .doc = "The fraction that is the second."},
    {0},
};

const Registry *pbrt_materials(Arena *arena) {
    static const TypeInfo mix = {"mix", "One of two named materials at each hit, at random.", mix_params};
    return registry_with(&material_registry, (const TypeInfo *const[]){&mix, NULL}, arena);
}

static bool make(Parser *parser, SceneMaterial *entry, int depth);

// Within a model, one that reads the model's own material is made again for that.
static const Material *worn(Parser *parser, SceneMaterial *entry, int depth) {
    const ModelNodes *model = graph_model(parser->load->graph);
    entry->is_used = true;
    parser->reads_model |= entry->reads_model;
    if (!model || !entry->reads_model) {
        return &entry->material;
    }
    const char *key = arena_format(parser->arena, "%p over %u %u %u", (void *)entry, model->color, model->roughness,
                                   model->metalness);
    SceneMaterial *again = map_get(&parser->load->tables, key);
    if (!again) {
        again = arena_copy(parser->arena, entry, sizeof *entry);
        again->stage = MATERIAL_DEFINED;
        map_put(&parser->load->tables, parser->arena, key, again);
    }
    return make(parser, again, depth) ? &again->material : NULL;
}

static const Material *made_by_name(Parser *parser, const char *name, Place place, int depth) {
    SceneMaterial *entry = map_get(&parser->materials, name);
    if (!entry) {
        map_report_missing(&parser->materials, name, parser->diag, place, "named material");
        return NULL;
    }
    return make(parser, entry, depth + 1) ? worn(parser, entry, depth + 1) : NULL;
}

static const Material *make_mix(Parser *parser, Params *params, int depth) {
    Node amount = NO_NODE;
    if (!params_bind(params, mix_params, "material 'mix'", parser->arena, parser->diag) ||
        !graph_from_param(parser->load, params, "amount", PARAM_COLOR_TEXTURE, &amount)) {
        return NULL;
    }
    const Param *names = params_find(params, "materials");
    if (names->count != 2) {
        diag_error(parser->diag, names->name_place, "a mix takes two materials");
        return NULL;
    }
    const Material *first = made_by_name(parser, names->strings[0], names->value_place, depth);
    const Material *second = first ? made_by_name(parser, names->strings[1], names->value_place, depth) : NULL;
    if (!second) {
        return NULL;
    }
    Graph *graph = parser->load->graph;
    Vec3 constant;
    amount = graph_constant(graph, amount, &constant) ? graph_scalar(graph, vec3_mean(constant))
                                                      : GRAPH_APPLY(graph, "luminance", amount);
    return material_mix(parser->load, first, second, amount, params->place);
}

static bool report_undefined(const Parser *parser, const SceneMaterial *entry) {
    Map defined = {0};
    for (size_t i = 0; i < parser->materials.entries.count; i++) {
        SceneMaterial *other = parser->materials.entries.items[i].value;
        if (other->stage != MATERIAL_UNDEFINED) {
            map_put(&defined, parser->arena, other->name, other);
        }
    }
    return map_report_missing(&defined, entry->name, parser->diag, entry->place, "named material");
}

static bool make(Parser *parser, SceneMaterial *entry, int depth) {
    if (entry->stage == MATERIAL_MADE) {
        return true;
    }
    if (entry->stage == MATERIAL_UNDEFINED) {
        return report_undefined(parser, entry);
    }
    if (entry->stage == MATERIAL_IN_MAKING) {
        return diag_error(parser->diag, entry->place, "this material is a mix of itself");
    }
    if (depth > LIMIT_NESTING) {
        return material_refuse_nesting(parser->diag, entry->place);
    }
    entry->stage = MATERIAL_IN_MAKING;
    const char *type = entry->description.type.text;
    Arena *scratch = arena_create(parser->arena);
    Params params = params_copy(&entry->description.params, scratch);
    forgive_textures(parser, &params);
    Graph *graph = parser->load->graph;
    size_t earlier_reads = graph_set_model(graph, graph_model(graph));
    bool outer_reads = parser->reads_model;
    parser->reads_model = false;
    const Material *made =
        strcmp(type, "mix") == 0 ? make_mix(parser, &params, depth) : material_create(parser->load, type, &params);
    arena_destroy(scratch);
    entry->reads_model = parser->reads_model || graph_set_model(graph, graph_model(graph)) > earlier_reads;
    parser->reads_model = outer_reads;
    if (!made) {
        return false;
    }
    entry->material = *made;
    entry->material.name = entry->name ? entry->name : type;
    entry->material.place = entry->description.params.place;
    entry->stage = MATERIAL_MADE;
    return true;
}

// Whether every texture and material that the list names exists by now.
static bool has_all_it_names(const Parser *parser, const Params *params) {
    const Graph *graph = parser->load->graph;
    for (size_t i = 0; i < params->list.count; i++) {
        const Param *param = &params->list.items[i];
        bool names_materials = param->type == TYPE_STRING && strcmp(param->name, "materials") == 0;
        for (size_t j = 0; (names_materials || param->type == TYPE_TEXTURE) && j < param->count; j++) {
            const char *name = param->strings[j];
            const SceneMaterial *material = map_get(&parser->materials, name);
            bool exists = names_materials ? material && material->stage == MATERIAL_MADE
                                          : texture_find(graph, name, true) || texture_find(graph, name, false);
            if (!exists) {
                return false;
            }
        }
    }
    return true;
}

static bool define(Parser *parser, SceneMaterial *entry, Described description) {
    upgrade_material(parser, &description);
    add_attribute_defaults(parser, TARGET_MATERIAL, &material_registry, &description, parser->arena);
    entry->description = description;
    entry->place = description.params.place;
    entry->stage = MATERIAL_DEFINED;
    if (has_all_it_names(parser, &description.params)) {
        return make(parser, entry, 0);
    }
    ARRAY_PUSH(parser->arena, &parser->unmade_materials, entry);
    return true;
}

bool set_default_material(Parser *parser) {
    parser->default_material = ARENA_NEW(parser->arena, SceneMaterial);
    parser->state.material = parser->default_material;
    return define(parser, parser->default_material, (Described){.type.text = "diffuse"});
}

bool directive_material(Parser *parser) {
    Described description;
    parser->state.material = ARENA_NEW(parser->arena, SceneMaterial);
    return read_described(parser, "a material's type", parser->arena, &description) &&
           define(parser, parser->state.material, description);
}

static SceneMaterial *add_named(Parser *parser, Name name) {
    SceneMaterial *entry = ARENA_NEW(parser->arena, SceneMaterial);
    entry->name = name.text;
    entry->place = name.place;
    map_put(&parser->materials, parser->arena, name.text, entry);
    return entry;
}

bool directive_make_named_material(Parser *parser) {
    Described description;
    if (!read_described(parser, "a material's name", parser->arena, &description)) {
        return false;
    }
    Name name = description.type;
    if (!take_type_param(parser, &description)) {
        return false;
    }
    SceneMaterial *earlier = map_get(&parser->materials, name.text);
    if (earlier && earlier->stage == MATERIAL_UNDEFINED) {
        return define(parser, earlier, description);
    }
    // A redefinition may be a mix of the earlier one, so it takes the name only once it is made.
    SceneMaterial *entry = ARENA_NEW(parser->arena, SceneMaterial);
    entry->name = name.text;
    if (!define(parser, entry, description)) {
        return false;
    }
    if (earlier) {
        remember_shadowed(parser, (Shadowed){.name = name.text, .material = earlier});
    }
    if (earlier && parser->dialect == DIALECT_V4) {
        diag_warning(parser->diag, name.place, "material '%s' is defined again", name.text);
    }
    map_put(&parser->materials, parser->arena, name.text, entry);
    return true;
}

static void warn_of_unknown_name(const Parser *parser, Name name) {
    Suggester suggester = {.wrong = name.text};
    for (size_t i = 0; i < parser->materials.entries.count; i++) {
        suggest_offer(&suggester, parser->materials.entries.items[i].name);
    }
    diag_warning(parser->diag, name.place, "unknown named material '%s' leaves the current one, as in pbrt-v3%s",
                 name.text, suggest_hint(&suggester));
}

bool directive_named_material(Parser *parser) {
    Name name;
    if (!read_name(parser, "a material's name", parser->arena, &name)) {
        return false;
    }
    SceneMaterial *entry = map_get(&parser->materials, name.text);
    if (!entry && parser->dialect == DIALECT_V3) {
        warn_of_unknown_name(parser, name);
        return true;
    }
    if (!entry) {
        entry = add_named(parser, name);
        ARRAY_PUSH(parser->arena, &parser->unmade_materials, entry);
    }
    parser->state.material = entry;
    entry->is_used = true;
    return true;
}

const Material *material_for_shape(Parser *parser, Described *shape) {
    SceneMaterial *current = parser->state.material;
    if (parser->dialect != DIALECT_V3 || current->stage == MATERIAL_UNDEFINED) {
        return &current->material;
    }
    const char *type = current == parser->default_material ? "matte" : current->description.type.text;
    Described changed = {.type.text = type};
    for (size_t i = shape->params.list.count; i-- > 0;) {
        Param param = shape->params.list.items[i];
        bool is_materials =
            type_takes_param(&material_registry, type, param.name) || strcmp(param.name, "bumpmap") == 0;
        if (is_materials && !type_takes_param(parser->shapes, shape->type.text, param.name)) {
            ARRAY_PUSH(parser->arena, &changed.params.list, param);
            params_remove(&shape->params, param.name);
        }
    }
    if (changed.params.list.count == 0) {
        return &current->material;
    }
    upgrade_material(parser, &changed);
    const Params *original = &current->description.params;
    for (size_t i = 0; i < original->list.count; i++) {
        if (!params_find(&changed.params, original->list.items[i].name)) {
            ARRAY_PUSH(parser->arena, &changed.params.list, original->list.items[i]);
        }
    }
    // Made at once, because the shape's values do not outlast its directive.
    changed.params.place = shape->params.place;
    SceneMaterial *entry = ARENA_NEW(parser->arena, SceneMaterial);
    *entry = (SceneMaterial){.name = current->name, .description = changed, .stage = MATERIAL_DEFINED};
    return make(parser, entry, 0) ? &entry->material : NULL;
}

bool has_named_material(const ShapeRequest *request, const char *name) {
    const SceneMaterial *entry = map_get(&((const Parser *)request->scene)->materials, name);
    return entry && entry->stage != MATERIAL_UNDEFINED;
}

const Material *material_for_model(const ShapeRequest *request, const char *name, const ModelNodes *model) {
    Parser *parser = request->scene;
    SceneMaterial *entry = name ? map_get(&parser->materials, name) : parser->state.material;
    if (!name && request->setup.material != &entry->material) {
        return request->setup.material;
    }
    graph_set_model(parser->load->graph, model);
    const Material *material = worn(parser, entry, 0);
    graph_set_model(parser->load->graph, NULL);
    return material;
}

// In a scene with a model, a named material that nothing has was most likely meant to replace one of the model's.
static void warn_of_unused(const Parser *parser) {
    for (size_t i = 0; parser->has_models && i < parser->materials.entries.count; i++) {
        const SceneMaterial *entry = parser->materials.entries.items[i].value;
        if (!entry->is_used) {
            diag_warning(parser->diag, entry->place,
                         "no shape has the material '%s', and no model after it has one of that name to replace; "
                         "`shoal info` lists a model's",
                         entry->name);
        }
    }
}

bool finish_materials(Parser *parser) {
    for (size_t i = 0; i < parser->unmade_materials.count; i++) {
        if (!make(parser, parser->unmade_materials.items[i], 0)) {
            return false;
        }
    }
    warn_of_unused(parser);
    return true;
}
