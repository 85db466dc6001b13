// Attribute, transform and object blocks, and instances.
#include "formats/pbrt/parser.h"

#include "base/limits.h"
#include "base/suggest.h"
#include "shaderlang/texture.h"

static const char *const block_names[] = {"Attribute", "Transform", "Object"};

static bool begin_block(Parser *parser, BlockKind kind) {
    if (parser->blocks.count >= LIMIT_NESTING) {
        return diag_error(parser->diag, parser->directive, "blocks are nested more than %d deep", LIMIT_NESTING);
    }
    ARRAY_PUSH(parser->arena, &parser->blocks, (Block){kind, parser->directive, parser->state, parser->shadowed.count});
    parser->state.placement = placement_copy(&parser->state.placement, parser->arena);
    return true;
}

void remember_shadowed(Parser *parser, Shadowed shadowed) {
    if (parser->dialect == DIALECT_V3 && parser->blocks.count > 0) {
        ARRAY_PUSH(parser->arena, &parser->shadowed, shadowed);
    }
}

static void restore_shadowed(Parser *parser, size_t count) {
    while (parser->shadowed.count > count) {
        const Shadowed *shadowed = &parser->shadowed.items[--parser->shadowed.count];
        if (shadowed->material) {
            map_put(&parser->materials, parser->arena, shadowed->name, shadowed->material);
        } else {
            texture_name(parser->load->graph, shadowed->name, shadowed->is_color, shadowed->texture);
        }
    }
}

static void leave_block(Parser *parser) {
    const Block *block = &parser->blocks.items[--parser->blocks.count];
    if (block->kind == BLOCK_OBJECT) {
        builder_end_object(parser->builder);
        parser->object = NULL;
        parser->crowd = (ShapeCrowd){0};
    }
    if (block->kind == BLOCK_TRANSFORM && parser->dialect == DIALECT_V3) {
        parser->state.placement = block->saved.placement;
        return;
    }
    parser->state = block->saved;
    restore_shadowed(parser, block->shadowed_count);
}

// pbrt-v3 goes on after a stray end, so scenes written for it have them.
static bool end_block(Parser *parser, BlockKind kind) {
    const char *name = block_names[kind];
    if (parser->blocks.count == 0 && parser->dialect == DIALECT_V3) {
        diag_warning(parser->diag, parser->directive, "%sEnd has no %sBegin, and is ignored", name, name);
        return true;
    }
    if (parser->blocks.count == 0) {
        return diag_error(parser->diag, parser->directive, "%sEnd has no %sBegin", name, name);
    }
    const Block *block = &parser->blocks.items[parser->blocks.count - 1];
    if ((block->kind == BLOCK_OBJECT) != (kind == BLOCK_OBJECT)) {
        diag_error(parser->diag, parser->directive, "expected %sEnd before %sEnd", block_names[block->kind], name);
        diag_note(parser->diag, block->place, "the open block begins here");
        return false;
    }
    leave_block(parser);
    return true;
}

bool directive_attribute_begin(Parser *parser) {
    return begin_block(parser, BLOCK_ATTRIBUTE);
}

bool directive_attribute_end(Parser *parser) {
    return end_block(parser, BLOCK_ATTRIBUTE);
}

bool directive_transform_begin(Parser *parser) {
    return begin_block(parser, BLOCK_TRANSFORM);
}

bool directive_transform_end(Parser *parser) {
    return end_block(parser, BLOCK_TRANSFORM);
}

static bool check_outside_objects(const Parser *parser, const char *what) {
    return !parser->object || diag_error(parser->diag, parser->directive, "an object cannot hold %s", what);
}

bool directive_object_begin(Parser *parser) {
    Name name;
    if (!read_name(parser, "an object's name", parser->arena, &name) ||
        !check_outside_objects(parser, "another object") || !begin_block(parser, BLOCK_OBJECT)) {
        return false;
    }
    SceneObject *object = ARENA_NEW(parser->arena, SceneObject);
    object->index = builder_begin_object(parser->builder);
    parser->object = object;
    parser->crowd = (ShapeCrowd){0};
    map_put(&parser->objects, parser->arena, name.text, object);
    return true;
}

bool directive_object_end(Parser *parser) {
    return end_block(parser, BLOCK_OBJECT);
}

static void add_instance(const Parser *parser, const SceneObject *object, const EarlyInstance *instance) {
    ShapeSetup setup = {motion64_about(&instance->to_world, object->origin, render_origin(parser), parser->arena),
                        .values = instance->values, .name = instance->name, .place = instance->object.place};
    builder_add_instance(parser->builder, object->index, &setup);
}

static bool read_instance_params(Parser *parser, EarlyInstance *instance) {
    static const ParamSpec table[] = {{"name", PARAM_STRING, .doc = "For Cryptomatte; otherwise it has its object's."},
                                      {0}};
    Params params = {.place = instance->object.place};
    if (!read_params(parser, parser->arena, &params) ||
        !take_user_values(&params, parser->arena, parser->diag, &instance->values) ||
        !params_bind(&params, table, "an instance", parser->arena, parser->diag)) {
        return false;
    }
    instance->name = params_given(&params, "name") ? params_string(&params, "name") : instance->object.text;
    return true;
}

bool directive_object_instance(Parser *parser) {
    Name name;
    if (!read_name(parser, "an object's name", parser->arena, &name) || !check_outside_objects(parser, "an instance")) {
        return false;
    }
    EarlyInstance instance = {name, current_motion(parser)};
    if (!read_instance_params(parser, &instance)) {
        return false;
    }
    const SceneObject *object = map_get(&parser->objects, name.text);
    if (object) {
        add_instance(parser, object, &instance);
    } else {
        ARRAY_PUSH(parser->arena, &parser->early_instances, instance);
    }
    return true;
}

bool directive_attribute(Parser *parser) {
    static const char *const targets[TARGETS] = {"shape", "light", "material", "medium", "texture"};
    Name name;
    if (!read_name(parser, "a target", parser->arena, &name)) {
        return false;
    }
    Suggester suggester = {.wrong = name.text};
    for (int target = 0; target < TARGETS; target++) {
        if (strcmp(name.text, targets[target]) != 0) {
            suggest_offer(&suggester, targets[target]);
            continue;
        }
        Params *params = ARENA_NEW(parser->arena, Params);
        if (!read_params(parser, parser->arena, params)) {
            return false;
        }
        const Params *earlier = parser->state.defaults[target];
        for (size_t i = 0; earlier && i < earlier->list.count; i++) {
            if (!params_find(params, earlier->list.items[i].name)) {
                ARRAY_PUSH(parser->arena, &params->list, earlier->list.items[i]);
            }
        }
        parser->state.defaults[target] = params;
        return true;
    }
    return suggest_error(&suggester, parser->diag, name.place, "target");
}

bool finish_blocks(Parser *parser) {
    while (parser->blocks.count > 0) {
        const Block *block = &parser->blocks.items[parser->blocks.count - 1];
        const char *name = block_names[block->kind];
        if (block->kind == BLOCK_OBJECT) {
            return diag_error(parser->diag, block->place, "ObjectBegin has no ObjectEnd");
        }
        diag_warning(parser->diag, block->place, "%sBegin has no %sEnd", name, name);
        leave_block(parser);
    }
    for (size_t i = 0; i < parser->early_instances.count; i++) {
        const EarlyInstance *instance = &parser->early_instances.items[i];
        Name name = instance->object;
        const SceneObject *object = map_get(&parser->objects, name.text);
        if (object) {
            add_instance(parser, object, instance);
        } else if (!forgive_name(parser, &parser->objects, name, "object")) {
            return map_report_missing(&parser->objects, name.text, parser->diag, name.place, "object");
        }
    }
    return true;
}
