// shaderlang/shader.h: compiled shade trees.
#pragma once

#include "geometry/surface.h"
#include "shaderlang/graph.h"

typedef struct Shader Shader;

// One program that computes all the outputs and shares their work. It lives in the load's arena.
// If it is past a limit, reports at `place` and returns NULL.
MUST_USE const Shader *shader_compile(Load *load, const Node *outputs, int count, Place place);

// Says that it will never run, so that its pictures need not be read. It may be NULL.
void shader_release(const Shader *shader);

// Calls `each` for the pictures whose colours it reads. It may be NULL.
struct TexturePicture;
void shader_each_picture(const Shader *shader, void (*each)(void *user, struct TexturePicture *picture), void *user);

// None of these fails, allocates or gives NaN. Safe from any thread. A scalar output fills all components.
// `inputs` is NULL or, for a program from `graph_parse_with`, has a value for each row of its table, a scalar in x.
void shader_run(const Shader *shader, const Surface *surface, const Float3 *inputs, Mask active, Float3 *outputs)
    PER_WIDTH(shader_run);

// Of a shader with one output.
static inline Float3 shader_eval_where(Mask active, const Shader *shader, const Surface *surface) {
    Float3 value;
    shader_run(shader, surface, NULL, active, &value);
    return value;
}

static inline Float3 shader_eval_with(const Shader *shader, const Surface *surface, const Float3 *inputs) {
    Float3 value;
    shader_run(shader, surface, inputs, ALL_LANES, &value);
    return value;
}

static inline Float3 shader_eval(const Shader *shader, const Surface *surface) {
    return shader_eval_where(ALL_LANES, shader, surface);
}

// The first output at points in a medium, where `position` and `object_position` are the same and all else but `time`
// is zero.
Float shader_eval_in_medium(const Shader *shader, Float3 position, Float time, Mask active)
    PER_WIDTH(shader_eval_in_medium);

// A Bounds for each lane.
typedef struct Box {
    Float3 low, high;
} Box;

// Bounds on the first output, at all points of `region` in a medium.
Box shader_bound(const Shader *shader, const Box *region, Float time, Mask active) PER_WIDTH(shader_bound);
