#include "formats/pbrt/parser.h"

#include "base/suggest.h"
#include "formats/pbrt/pbrt.h"

typedef struct Directive {
    const char *name;
    bool (*run)(Parser *parser);
    bool keeps_text; // see Parser
} Directive;

// The commonest come first.
static const Directive directives[] = {
    {"Shape", directive_shape},
    {"AttributeBegin", directive_attribute_begin},
    {"AttributeEnd", directive_attribute_end},
    {"ObjectInstance", directive_object_instance},
    {"ConcatTransform", directive_concat_transform},
    {"Transform", directive_transform},
    {"Translate", directive_translate},
    {"Rotate", directive_rotate},
    {"Scale", directive_scale},
    {"NamedMaterial", directive_named_material},
    {"Accelerator", directive_without_effect},
    {"ActiveTransform", directive_active_transform},
    {"AreaLightSource", directive_area_light_source},
    {"Attribute", directive_attribute, .keeps_text = true},
    {"Camera", directive_camera},
    {"ColorSpace", directive_color_space},
    {"CoordinateSystem", directive_coordinate_system},
    {"CoordSysTransform", directive_coord_sys_transform},
    {"Define", directive_define},
    {"Film", directive_film},
    {"Identity", directive_identity},
    {"Import", directive_import},
    {"Include", directive_include},
    {"Integrator", directive_integrator},
    {"Keyframe", directive_keyframe},
    {"LightSource", directive_light_source},
    {"LookAt", directive_look_at},
    {"MakeNamedMaterial", directive_make_named_material, .keeps_text = true},
    {"MakeNamedMedium", directive_make_named_medium},
    {"Material", directive_material, .keeps_text = true},
    {"MediumInterface", directive_medium_interface},
    {"ObjectBegin", directive_object_begin},
    {"ObjectEnd", directive_object_end},
    {"Option", directive_option},
    {"PixelFilter", directive_pixel_filter},
    {"ReverseOrientation", directive_reverse_orientation},
    {"Sampler", directive_sampler},
    {"ShaderWords", directive_shader_words, .keeps_text = true},
    {"Stylize", directive_stylize, .keeps_text = true},
    {"Texture", directive_texture},
    {"TransformBegin", directive_transform_begin},
    {"TransformEnd", directive_transform_end},
    {"TransformTimes", directive_transform_times},
    {"WorldBegin", directive_world_begin},
    {"WorldEnd", directive_world_end},
    // From pbrt-v2, whose scenes are otherwise mostly pbrt-v3's.
    {"Renderer", directive_without_effect},
    {"SurfaceIntegrator", directive_integrator},
    {"VolumeIntegrator", directive_without_effect},
};

static const Directive *find_directive(const Parser *parser, Token token) {
    if (token.kind != TOKEN_WORD) {
        if (token.kind != TOKEN_ERROR) {
            diag_error(parser->diag, token.place, "expected a directive, such as Shape or Translate");
        }
        return NULL;
    }
    for (size_t i = 0; i < COUNT_OF(directives); i++) {
        if (token_is(token, directives[i].name)) {
            return &directives[i];
        }
    }
    Suggester suggester = {.wrong = token_text(token, parser->arena)};
    for (size_t i = 0; i < COUNT_OF(directives); i++) {
        suggest_offer(&suggester, directives[i].name);
    }
    suggest_error(&suggester, parser->diag, token.place, "directive");
    return NULL;
}

bool parse_directives(Parser *parser, const SourceFile *source) {
    Tokens tokens = tokens_open(source, parser->diag);
    for (Token token = tokens_next(&tokens); token.kind != TOKEN_END; token = tokens_next(&tokens)) {
        const Directive *directive = find_directive(parser, token);
        if (!directive) {
            return false;
        }
        parser->tokens = &tokens;
        parser->directive = token.place;
        parser->keeps_text |= directive->keeps_text;
        bool ok = directive->run(parser);
        parser->tokens = NULL;
        if (!ok) {
            return false;
        }
    }
    return true;
}

bool pbrt_recognise(const char *first_word) {
    for (size_t i = 0; i < COUNT_OF(directives); i++) {
        if (strcmp(first_word, directives[i].name) == 0) {
            return true;
        }
    }
    return false;
}
