// shaderlang/shader.h: compiled shade trees.
#pragma once

#include "geometry/surface.h"
#include "shaderlang/graph.h"

typedef struct Shader Shader;

// One program that computes all the outputs and shares their work. It lives in the load's arena.
// If it is past a limit, reports at `place` and returns NULL.
MUST_USE const Shader *shader_compile(Load *load, const Node *outputs, int count, Place place);

// None of these fails, allocates or gives NaN. Safe from any thread. A scalar output fills all components.
void shader_eval_all(const Shader *shader, const Surface *surface, Vec3 *outputs);
Vec3 shader_eval(const Shader *shader, const Surface *surface); // of a shader with one output

// For a program from `graph_parse_with`: `inputs` has a value for each row of its table, a scalar in component 0.
Vec3 shader_eval_with(const Shader *shader, const Surface *surface, const Vec3 *inputs);

// Bounds on the first output, at all points of `region` in a medium: `position` and `object_position` lie in it,
// `time` is as given and the other inputs are zero.
Bounds shader_bound(const Shader *shader, Bounds region, float time);
