// shaderlang/fixture.h: programs and textures in the test's workspace.
#pragma once

#include "shaderlang/shader.h"
#include "shaderlang/texture.h"
#include "support/near.h"
#include "support/workspace.h"

// The workspace, with a graph. Close it with `workspace_close`.
void fixture_open(void);

Place program_text(const char *text);
Node try_parse(const char *text);

// These fail the test on any error.
Node parse(const char *text);
const Shader *compile_node(Node node);
const Shader *compile(const char *text);
Vec3 value_at(const char *text, Surface surface);

// Makes a texture from a parameter list and names it. `to_world` may be NULL.
Node define_texture(const char *name, bool is_color, const char *type, const char *params, const Transform *to_world);

// A point of the plane y = 0, where uv is (x, z), seen from above.
Surface floor_at(float x, float z, float footprint);
