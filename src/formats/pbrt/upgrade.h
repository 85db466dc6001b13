// formats/pbrt/upgrade.h: rewrites pbrt-v3's names and meanings as pbrt-v4's, which the registries speak.
//
// A name that only pbrt-v3 has is rewritten in either dialect, because exporters mix them. Only defaults, and names
// that mean different things in the two, follow the dialect.
#pragma once

#include "formats/pbrt/parser.h"

void upgrade_settings(Parser *parser);
void upgrade_material(const Parser *parser, Described *material);
void upgrade_light(const Parser *parser, Described *light);
void upgrade_medium(const Parser *parser, Described *medium);
void upgrade_shape(Described *shape);
void upgrade_texture(const Parser *parser, Described *texture, bool is_color, Transform *to_world);
