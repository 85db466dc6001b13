// Moves a scene that lies far from its origin to about its camera, before its numbers are rounded.
#include "formats/pbrt/parser.h"

// From here on, single precision has steps of over a millimetre to a metre.
static const float FAR = 8192;

static bool is_far(Vec3 point) {
    return vec3_largest(vec3_abs(point)) >= FAR;
}

Vec3 render_origin(const Parser *parser) {
    return builder_settings(parser->builder)->origin;
}

// A long lens that looks at the origin is best left where it is. So is a scene that has textures already.
void choose_origin(Parser *parser) {
    Transform64 camera = motion64_at(&parser->camera_to_world, 0);
    Vec3 eye = transform64_about(&camera, vec3_splat(0)).origin;
    bool looks_home = vec3_length(parser->camera_target) < 0.5f * vec3_length(eye);
    if (is_far(eye) && !looks_home && graph_set_origin(parser->load->graph, eye)) {
        builder_settings(parser->builder)->origin = eye;
    }
}

static Transform transform_after(const Parser *parser, Vec3 anchor) {
    Motion64 motion = current_motion(parser);
    motion = motion64_still(motion64_at(&motion, 0));
    return motion64_about(&motion, anchor, render_origin(parser), NULL).still;
}

Transform current_transform(const Parser *parser) {
    return transform_after(parser, vec3_splat(0));
}

// A list of points that stands in the file in hand, or NULL.
static Param *find_points(const Parser *parser, const Params *params, const char *name) {
    Param *param = params_find(params, name);
    return param && param->type == TYPE_VECTOR3 && param->count > 0 && param->value_place.file == parser->tokens->file
               ? param
               : NULL;
}

static void read_again(const Parser *parser, Param *points, Vec3 anchor, Arena *arena) {
    Tokens tokens = tokens_open(points->value_place.file, parser->diag);
    tokens.offset = points->value_place.offset;
    points->floats = ARENA_ARRAY(arena, float, points->count + 1);
    for (size_t i = 0; i < points->count; i++) {
        points->floats[i] = (float)(tokens_next(&tokens).number - anchor[i % 3]);
    }
}

Transform place_light(const Parser *parser, Described *light) {
    Vec3 origin = render_origin(parser);
    Param *from = find_points(parser, &light->params, "from");
    Param *to = find_points(parser, &light->params, "to");
    Param *portal = find_points(parser, &light->params, "portal");
    if (portal && is_far(origin)) { // in the world, whatever the transform
        read_again(parser, portal, origin, parser->arena);
    }
    if (!is_far(origin) || !from || (!to && type_takes_param(&light_registry, light->type.text, "to"))) {
        return current_transform(parser);
    }
    Vec3 anchor = vec3_load(from->floats);
    read_again(parser, from, anchor, parser->arena);
    if (to) {
        read_again(parser, to, anchor, parser->arena);
    }
    return transform_after(parser, anchor);
}

void place_shape(Parser *parser, Described *shape, ShapeSetup *setup, Arena *arena) {
    Vec3 origin = render_origin(parser);
    Param *points = is_far(origin) ? find_points(parser, &shape->params, "P") : NULL;
    Motion64 motion = current_motion(parser);
    // The point of the mesh's space that lands on the origin: a vast ground has no corner near the camera.
    Transform64 to_shape;
    if (points && is_far(vec3_load(points->floats)) && motion.key_count == 0 &&
        transform64_invert(&motion.still, &to_shape)) {
        to_shape.columns[3] = transform64_point(&to_shape, point64_from(origin));
        setup->anchor = parser->object ? vec3_load(points->floats) : transform64_about(&to_shape, vec3_splat(0)).origin;
        read_again(parser, points, setup->anchor, arena);
    }
    SceneObject *object = parser->object;
    if (object && !object->has_shapes && is_far(origin)) {
        Motion64 still = motion64_still(motion.still);
        object->origin = motion64_about(&still, setup->anchor, vec3_splat(0), NULL).still.origin;
        object->has_shapes = true;
    }
    if (motion.key_count > 0 && motion.keys == parser->rounded_keys &&
        !object) { // shapes that move as one form a crowd
        setup->to_world = parser->rounded_motion;
        return;
    }
    origin = object ? object->origin : origin;
    setup->to_world = motion64_about(&motion, setup->anchor, origin, parser->arena);
    const Param *radius = params_find(&shape->params, "radius");
    bool is_vast = radius && radius->floats && radius->count > 0 &&
                   radius->floats[0] * vec3_length(setup->to_world.still.x) > VAST_RADIUS;
    if (motion.key_count == 0 && (is_vast || params_find(&shape->params, "filename"))) {
        Transform64 shift = transform64_translate(point64_from(-origin));
        Transform64 precise = transform64_compose(&shift, &motion.still);
        setup->precise = arena_copy(parser->arena, &precise, sizeof precise);
    }
    parser->rounded_keys = object ? NULL : motion.keys;
    parser->rounded_motion = setup->to_world;
}
