// Media, lights and shapes.
#include "formats/pbrt/parser.h"

#include "formats/pbrt/upgrade.h"

bool find_medium(const Parser *parser, Name name, const Medium **medium) {
    *medium = name.text ? map_get(&parser->media, name.text) : NULL;
    return *medium || !name.text || forgive_name(parser, &parser->media, name, "medium") ||
           map_report_missing(&parser->media, name.text, parser->diag, name.place, "medium");
}

bool directive_make_named_medium(Parser *parser) {
    Described medium;
    if (!read_described(parser, "a medium's name", parser->arena, &medium)) {
        return false;
    }
    Name name = medium.type;
    if (!take_type_param(parser, &medium)) {
        return false;
    }
    upgrade_medium(parser, &medium);
    if (forgive_type(parser, &medium_registry, medium.type)) {
        return true;
    }
    add_attribute_defaults(parser, TARGET_MEDIUM, &medium_registry, &medium, parser->arena);
    Motion64 motion = current_motion(parser);
    ARRAY_PUSH(parser->arena, &parser->early_media, (EarlyMedium){name.text, medium, motion64_at(&motion, 0)});
    parser->keeps_text |= !parser->world_begun;
    return (!parser->world_begun && !parser->options->may_be_part) || make_early_media(parser);
}

bool make_early_media(Parser *parser) {
    for (size_t i = 0; i < parser->early_media.count; i++) {
        EarlyMedium *medium = &parser->early_media.items[i];
        Transform to_world = transform64_about(&medium->to_world, render_origin(parser));
        const Medium *made =
            medium_create(parser->load, medium->description.type.text, &medium->description.params, &to_world);
        if (!made) {
            return false;
        }
        map_put(&parser->media, parser->arena, medium->name, (void *)made);
    }
    parser->early_media.count = 0;
    return true;
}

static bool read_medium_name(Parser *parser, Name *name) {
    if (!read_name(parser, "a medium's name", parser->arena, name)) {
        return false;
    }
    name->text = name->text[0] ? name->text : NULL;
    return true;
}

bool directive_medium_interface(Parser *parser) {
    Attributes *state = &parser->state;
    if (!read_medium_name(parser, &state->inside)) {
        return false;
    }
    state->outside = state->inside;
    return tokens_peek(parser->tokens).kind != TOKEN_STRING || read_medium_name(parser, &state->outside);
}

static bool check_in_world(const Parser *parser) {
    return parser->world_begun || parser->options->may_be_part ||
           diag_error(parser->diag, parser->directive, "this must come after WorldBegin");
}

bool directive_light_source(Parser *parser) {
    Described light;
    const Medium *medium = NULL;
    if (!check_in_world(parser) || !read_described(parser, "a light's type", parser->arena, &light) ||
        !find_medium(parser, parser->state.outside, &medium)) {
        return false;
    }
    upgrade_light(parser, &light);
    if (forgive_type(parser, &light_registry, light.type)) {
        return true;
    }
    add_attribute_defaults(parser, TARGET_LIGHT, &light_registry, &light, parser->arena);
    Transform to_world = place_light(parser, &light);
    const Param *from = params_find(&light.params, "from");
    if (parser->dialect == DIALECT_V3 && strcmp(light.type.text, "point") == 0 && from && from->floats &&
        from->count == 3) {
        to_world.origin += vec3_load(from->floats); // pbrt-v3 moves it after the transform
        params_remove(&light.params, "from");
    }
    Light *made = light_create(parser->load, light.type.text, &light.params, &to_world, medium);
    if (made) {
        builder_add_light(parser->builder, made);
    }
    return made != NULL;
}

bool directive_area_light_source(Parser *parser) {
    Described light;
    if (!check_in_world(parser) || !read_described(parser, "an area light's type", parser->arena, &light)) {
        return false;
    }
    upgrade_light(parser, &light);
    if (forgive_type(parser, &emitter_registry, light.type)) {
        parser->state.emitter = NULL;
        return true;
    }
    add_attribute_defaults(parser, TARGET_LIGHT, &emitter_registry, &light, parser->arena);
    parser->state.emitter = emitter_create(parser->load, light.type.text, &light.params);
    return parser->state.emitter != NULL;
}

bool directive_reverse_orientation(Parser *parser) {
    parser->state.reversed = !parser->state.reversed;
    return true;
}

static bool read_shape(Parser *parser, ShapeRequest *request) {
    const Attributes *state = &parser->state;
    Described shape;
    if (!read_described(parser, "a shape's type", request->scratch, &shape)) {
        return false;
    }
    upgrade_shape(&shape);
    if (forgive_type(parser, parser->shapes, shape.type) ||
        (strcmp(shape.type.text, "plymesh") == 0 &&
         forgive_file(parser, params_find(&shape.params, "filename"), "the shape is left out"))) {
        return true;
    }
    forgive_textures(parser, &shape.params);
    parser->has_models |= strcmp(shape.type.text, "model") == 0;
    add_attribute_defaults(parser, TARGET_SHAPE, parser->shapes, &shape, request->scratch);
    ShapeSetup *setup = &request->setup;
    *setup = (ShapeSetup){

        .material = material_for_shape(parser, &shape),
        .emitter = state->emitter,
        .reversed = state->reversed,
        .place = shape.type.place,
    };
    place_shape(parser, &shape, setup, request->scratch);
    request->params = &shape.params;
    bool ok = setup->material && find_medium(parser, state->inside, &setup->inside) &&
              find_medium(parser, state->outside, &setup->outside) && shape_add(shape.type.text, request);
    request->params = NULL;
    return ok;
}

bool directive_shape(Parser *parser) {
    ShapeRequest request = {
        .builder = parser->builder,
        .registry = parser->shapes,
        .options = parser->options,
        .scratch = arena_create(parser->arena),
        .has_default_material = parser->state.material == parser->default_material,
        .is_in_object = parser->object != NULL,
        .crowd = &parser->crowd,
        .jobs = &parser->jobs,
        .has_binary_alpha = parser->dialect == DIALECT_V3,
        .has_material = has_named_material,
        .dress = material_for_model,
        .scene = parser,
    };
    bool ok = check_in_world(parser) && read_shape(parser, &request);
    if (!request.keeps_scratch) {
        arena_destroy(request.scratch);
    }
    return ok;
}
