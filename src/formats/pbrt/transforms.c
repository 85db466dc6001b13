// The directives that change the current transform.
#include "formats/pbrt/parser.h"

#include "base/limits.h"

Motion64 current_motion(const Parser *parser) {
    return placement_motion(&parser->state.placement, parser->arena);
}

void name_coordinate_system(Parser *parser, const char *name, Motion64 motion) {
    map_put(&parser->coordinate_systems, parser->arena, name, arena_copy(parser->arena, &motion, sizeof motion));
}

static bool apply(Parser *parser, Transform64 transform) {
    placement_apply(&parser->state.placement, &transform, parser->arena);
    return true;
}

static bool replace(Parser *parser, Transform64 transform) {
    placement_replace(&parser->state.placement, &transform);
    return true;
}

static Point64 point_from(const double *numbers, double scale) {
    return (Point64){{numbers[0] * scale, numbers[1] * scale, numbers[2] * scale}};
}

bool directive_identity(Parser *parser) {
    return replace(parser, transform64_from(transform_identity()));
}

bool directive_translate(Parser *parser) {
    Point64 offset;
    return read_numbers(parser, offset.at, 3) && apply(parser, transform64_translate(offset));
}

bool directive_scale(Parser *parser) {
    double factors[3];
    return read_numbers(parser, factors, 3) &&
           apply(parser, (Transform64){{{{factors[0], 0, 0}}, {{0, factors[1], 0}}, {{0, 0, factors[2]}}}});
}

bool directive_rotate(Parser *parser) {
    double numbers[4];
    if (!read_numbers(parser, numbers, 4)) {
        return false;
    }
    if (numbers[1] == 0 && numbers[2] == 0 && numbers[3] == 0) {
        return numbers[0] == 0 || diag_error(parser->diag, parser->directive, "the axis of a rotation cannot be 0 0 0");
    }
    return apply(parser, transform64_rotate(numbers[0], point_from(numbers + 1, 1)));
}

bool directive_look_at(Parser *parser) {
    double numbers[9];
    if (!read_numbers(parser, numbers, 9)) {
        return false;
    }
    Transform64 to_world;
    Transform64 to_camera;
    if (!transform64_look_at(point_from(numbers, 1), point_from(numbers + 3, 1), point_from(numbers + 6, 1),
                             &to_world) ||
        !transform64_invert(&to_world, &to_camera)) {
        return diag_error(parser->diag, parser->directive,
                          "LookAt needs a target away from the eye, and an up vector that is not along the view");
    }
    parser->camera_target = vec3((float)numbers[3], (float)numbers[4], (float)numbers[5]);
    parser->camera_up =
        parser->camera.type.text ? parser->camera_up : vec3((float)numbers[6], (float)numbers[7], (float)numbers[8]);
    return apply(parser, to_camera);
}

// Sixteen numbers, column by column.
static bool read_matrix(Parser *parser, Transform64 *transform) {
    static const double ROUNDING = 1e-4;
    double m[16];
    if (!read_numbers(parser, m, 16)) {
        return false;
    }
    if (fabs(m[3]) + fabs(m[7]) + fabs(m[11]) > ROUNDING || m[15] == 0) {
        if (!load_stand_in(
                parser->load, parser->directive,
                "a matrix that is not affine (list one column by column, with its translation as numbers 13 to 15)",
                "its last row is ignored")) {
            return false;
        }
        m[15] = 1;
    }
    for (size_t i = 0; i < COUNT_OF(transform->columns); i++) {
        transform->columns[i] = point_from(m + 4 * i, 1 / m[15]);
    }
    return true;
}

bool directive_transform(Parser *parser) {
    Transform64 transform;
    return read_matrix(parser, &transform) && replace(parser, transform);
}

bool directive_concat_transform(Parser *parser) {
    Transform64 transform;
    return read_matrix(parser, &transform) && apply(parser, transform);
}

bool directive_coordinate_system(Parser *parser) {
    Name name;
    if (!read_name(parser, "a name", parser->arena, &name)) {
        return false;
    }
    name_coordinate_system(parser, name.text, current_motion(parser));
    return true;
}

bool directive_coord_sys_transform(Parser *parser) {
    Name name;
    if (!read_name(parser, "a coordinate system's name", parser->arena, &name)) {
        return false;
    }
    const Motion64 *motion = map_get(&parser->coordinate_systems, name.text);
    if (!motion) {
        return map_report_missing(&parser->coordinate_systems, name.text, parser->diag, name.place,
                                  "coordinate system");
    }
    parser->state.placement = placement_from_motion(*motion);
    return true;
}

bool directive_transform_times(Parser *parser) {
    double times[2];
    if (!read_numbers(parser, times, 2)) {
        return false;
    }
    parser->start_time = (float)times[0];
    parser->end_time = (float)times[1];
    return times[0] <= times[1] || diag_error(parser->diag, parser->directive, "the end time is before the start");
}

bool directive_active_transform(Parser *parser) {
    Placement *placement = &parser->state.placement;
    Token which = tokens_next(parser->tokens);
    if (token_is(which, "All")) {
        placement_select_all(placement, parser->arena);
        return true;
    }
    bool is_start = token_is(which, "StartTime");
    if (!is_start && !token_is(which, "EndTime")) {
        return which.kind != TOKEN_ERROR &&
               diag_error(parser->diag, parser->directive, "ActiveTransform needs StartTime, EndTime or All");
    }
    // Both keys must exist, so that the one that is never selected stays where it is.
    float end_time = maxf(parser->end_time, nextafterf(parser->start_time, INFINITY));
    placement_select_key(placement, is_start ? end_time : parser->start_time, parser->arena);
    placement_select_key(placement, is_start ? parser->start_time : end_time, parser->arena);
    return true;
}

bool directive_keyframe(Parser *parser) {
    Placement *placement = &parser->state.placement;
    if (token_is(tokens_peek(parser->tokens), "All")) {
        return directive_active_transform(parser);
    }
    double time;
    if (!read_numbers(parser, &time, 1)) {
        return false;
    }
    if (placement->keys.count + placement->base.key_count >= LIMIT_MOTION_KEYS) {
        return diag_error(parser->diag, parser->directive, "a transform may have at most %d keys", LIMIT_MOTION_KEYS);
    }
    placement_select_key(placement, (float)time, parser->arena);
    return true;
}
