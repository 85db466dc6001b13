// Turns every way of giving a colour into linear Rec. 709.
#include "formats/pbrt/parser.h"

#include "math/spectrum.h"

#include <stdlib.h>

static bool names_emission(const char *name) {
    return strcmp(name, "L") == 0 || strcmp(name, "I") == 0 || strcmp(name, "Le") == 0 ||
           strcmp(name, "emission") == 0 || strcmp(name, "emission_color") == 0;
}

static SpectrumUse use_of(const Param *param) {
    return names_emission(param->name) ? SPECTRUM_EMISSION : SPECTRUM_REFLECTANCE;
}

// An index is never 0, so past the ends of its samples it stays as it is there. In pbrt-v3 every spectrum does.
static bool names_index(const char *name) {
    return strcmp(name, "eta") == 0 || strcmp(name, "index") == 0;
}

static int compare_wavelengths(const void *a, const void *b) {
    float first = *(const float *)a;
    float second = *(const float *)b;
    return (first > second) - (first < second);
}

static bool from_samples(const Parser *parser, const Param *param, float *pairs, size_t count, Place place,
                         Arena *arena, Vec3 *color) {
    if (count == 0 || count % 2 != 0) {
        return diag_error(parser->diag, place, "a spectrum is pairs of a wavelength in nanometres and a value");
    }
    qsort(pairs, count / 2, 2 * sizeof(float), compare_wavelengths);
    if (count == 2 || names_index(param->name) || parser->dialect == DIALECT_V3) {
        float *held = ARENA_ARRAY(arena, float, count + 4);
        memcpy(held + 2, pairs, count * sizeof *pairs);
        held[1] = pairs[1];
        held[count + 2] = maxf(pairs[count - 2], LONGEST_NM) + 1;
        held[count + 3] = pairs[count - 1];
        pairs = held;
        count += 4;
    }
    *color = spectrum_from_samples(pairs, count / 2, use_of(param));
    return true;
}

static bool from_file(const Parser *parser, const Param *param, Arena *arena, Vec3 *color) {
    Place place = param->value_place;
    const char *path = finder_find(&parser->load->finder, param->strings[0], place);
    const SourceFile *source = path ? file_read_text(path, arena, parser->diag, place) : NULL;
    if (!source) {
        return false;
    }
    Tokens tokens = tokens_open(source, parser->diag);
    ARRAY(float) numbers = {0};
    for (Token token = tokens_next(&tokens); token.kind != TOKEN_END; token = tokens_next(&tokens)) {
        if (token.kind != TOKEN_NUMBER) {
            return token.kind != TOKEN_ERROR &&
                   diag_error(parser->diag, token.place, "a spectrum file holds only numbers, with spaces between");
        }
        ARRAY_PUSH(arena, &numbers, (float)token.number);
    }
    return from_samples(parser, param, numbers.items, numbers.count, place, arena, color);
}

static bool from_spectrum(const Parser *parser, const Param *param, Arena *arena, Vec3 *color) {
    if (!param->strings || param->count == 0) {
        return from_samples(parser, param, param->floats, param->count, param->name_place, arena, color);
    }
    const char *name = param->strings[0];
    if (spectrum_named(name, color) || forgive_file(parser, param, "the spectrum is black")) {
        return true;
    }
    if (strpbrk(name, "./") || finder_look(&parser->load->finder, parser->load->finder.folder, name).path) {
        return from_file(parser, param, arena, color);
    }
    Suggester suggester = {.wrong = name};
    spectrum_offer_names(&suggester);
    return suggest_error(&suggester, parser->diag, param->value_place, "spectrum");
}

// pbrt-v4 gives an emitted spectrum luminance 1; pbrt-v3 keeps its magnitude.
static bool convert_spectral(const Parser *parser, Param *param, Arena *arena) {
    bool emits = names_emission(param->name);
    Vec3 color = vec3_splat(0);
    float scale = 1;
    if (param->type == TYPE_SPECTRUM) {
        if (!from_spectrum(parser, param, arena, &color)) {
            return false;
        }
    } else if (param->count == 1 || param->count == 2) {
        color = spectrum_blackbody(param->floats[0], use_of(param));
        scale = param->count == 2 ? param->floats[1] : 1;
    } else {
        return diag_error(parser->diag, param->name_place, "a blackbody is a temperature in kelvin, and maybe a scale");
    }
    if (emits && parser->dialect == DIALECT_V4) {
        color = color_with_unit_luminance(color);
    }
    param->floats = ARENA_ARRAY(arena, float, 3);
    vec3_store(param->floats, vec3_max(color * scale, vec3_splat(0)));
    param->strings = NULL;
    param->count = 3;
    param->type = TYPE_RGB;
    return true;
}

static void convert_triples(const Parser *parser, Param *param) {
    for (size_t i = 0; i + 3 <= param->count; i += 3) {
        Vec3 given = vec3_load(param->floats + i);
        Vec3 color =
            param->type == TYPE_XYZ ? color_from_xyz(given) : transform_vector(parser->state.color_space, given);
        vec3_store(param->floats + i, vec3_max(color, vec3_splat(0)));
    }
    param->type = TYPE_RGB;
}

bool convert_colors(Parser *parser, Params *params, Arena *arena) {
    for (size_t i = 0; i < params->list.count; i++) {
        Param *param = &params->list.items[i];
        if (param->type == TYPE_XYZ || (param->type == TYPE_RGB && parser->state.color_space)) {
            convert_triples(parser, param);
        } else if ((param->type == TYPE_SPECTRUM || param->type == TYPE_BLACKBODY) &&
                   !convert_spectral(parser, param, arena)) {
            return false;
        }
    }
    return true;
}

bool directive_color_space(Parser *parser) {
    Name name;
    if (!read_name(parser, "a colour space's name", parser->arena, &name)) {
        return false;
    }
    Transform *to_rec709 = ARENA_NEW(parser->arena, Transform);
    if (!color_space_find(name.text, to_rec709)) {
        Suggester suggester = {.wrong = name.text};
        color_space_offer_names(&suggester);
        return suggest_error(&suggester, parser->diag, name.place, "colour space");
    }
    parser->state.color_space = strcmp(name.text, "srgb") == 0 ? NULL : to_rec709;
    return true;
}
