// Named textures and shader words.
#include "formats/pbrt/parser.h"

#include "formats/pbrt/upgrade.h"
#include "shaderlang/journal.h"
#include "shaderlang/texture.h"

static bool read_is_color(Parser *parser, bool *is_color) {
    Name kind;
    if (!read_name(parser, "\"float\" or \"spectrum\"", parser->arena, &kind)) {
        return false;
    }
    *is_color = strcmp(kind.text, "float") != 0;
    return !*is_color || strcmp(kind.text, "spectrum") == 0 || strcmp(kind.text, "color") == 0 ||
           strcmp(kind.text, "rgb") == 0 ||
           diag_error(parser->diag, kind.place, "a texture is \"float\" or \"spectrum\", not '%s'", kind.text);
}

bool directive_texture(Parser *parser) {
    Name name;
    bool is_color = false;
    Described texture;
    if (!read_name(parser, "a texture's name", parser->arena, &name) || !read_is_color(parser, &is_color) ||
        !read_described(parser, "a texture's type", parser->arena, &texture)) {
        return false;
    }
    add_attribute_defaults(parser, TARGET_TEXTURE, &texture_registry, &texture, parser->arena);
    Transform to_world = current_transform(parser);
    upgrade_texture(parser, &texture, is_color, &to_world);
    if (forgive_type(parser, &texture_registry, texture.type)) {
        return true;
    }
    Node node = texture_create(parser->load, texture.type.text, is_color, &texture.params, &to_world);
    if (node == NO_NODE) {
        return false;
    }
    Node earlier = texture_find(parser->load->graph, name.text, is_color);
    if (earlier != NO_NODE) {
        remember_shadowed(parser, (Shadowed){.name = name.text, .texture = earlier, .is_color = is_color});
    }
    if (earlier != NO_NODE && earlier != node && parser->dialect == DIALECT_V4) {
        diag_warning(parser->diag, name.place, "texture '%s' is defined again", name.text);
    }
    texture_name(parser->load->graph, name.text, is_color, node);
    return true;
}

bool directive_shader_words(Parser *parser) {
    Name definitions;
    return read_name(parser, "definitions of words", parser->arena, &definitions) &&
           journal_define_words(parser->load, definitions.place);
}
