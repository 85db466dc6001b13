#include "formats/pbrt/upgrade.h"

#include "base/file.h"
#include "base/suggest.h"
#include "media/measured.h"
#include "shaderlang/texture.h"

static bool has_type(const Described *described, const char *type) {
    return described->type.text && strcmp(described->type.text, type) == 0;
}

static void rename_type(Described *described, const char *old, const char *new) {
    if (has_type(described, old)) {
        described->type.text = new;
    }
}

static void rename_param(Params *params, const char *old, const char *new) {
    Param *param = params_find(params, old);
    if (param && params_find(params, new)) {
        params_remove(params, old);
    } else if (param) {
        param->name = new;
    }
}

// The value of a parameter that is not bound yet. One of the wrong form gives the fallback, and fails when bound.
static Vec3 color_or(const Params *params, const char *name, float fallback) {
    const Param *param = params_find(params, name);
    if (param && param->count == 1 && param->type == TYPE_INTEGER) {
        return vec3_splat((float)param->integers[0]);
    }
    if (param && param->floats && (param->count == 1 || param->count == 3)) {
        return params_vec3(params, name);
    }
    return vec3_splat(fallback);
}

static float number_or(const Params *params, const char *name, float fallback) {
    return color_or(params, name, fallback)[0];
}

// pbrt-v3 renders on without a picture that it cannot find. Warns, and takes the name out of the list.
static bool drop_missing_picture(const Parser *parser, Params *params, const char *name, const char *stand_in) {
    if (!forgive_file(parser, params_find(params, name), arena_format(parser->arena, "%s stands in", stand_in))) {
        return false;
    }
    params_remove(params, name);
    return true;
}

// The film, filters and cameras know pbrt-v3's names themselves, but not its defaults.
static void set_v3_view_defaults(Parser *parser) {
    parser->film.type.text = parser->film.type.text ? parser->film.type.text : "image";
    parser->filter.type.text = parser->filter.type.text ? parser->filter.type.text : "box";
    Params *filter = &parser->filter.params;
    if (has_type(&parser->filter, "gaussian")) {
        params_set_float(filter, parser->arena, "xradius", number_or(filter, "xradius", 2));
        params_set_float(filter, parser->arena, "yradius", number_or(filter, "yradius", 2));
    }
}

void upgrade_settings(Parser *parser) {
    if (parser->dialect == DIALECT_V3) {
        set_v3_view_defaults(parser);
    }

    static const char *const v2_integrators[] = {"photonmap", "igi", "irradiancecache", "dipolesubsurface"};
    for (size_t i = 0; i < COUNT_OF(v2_integrators); i++) {
        rename_type(&parser->integrator, v2_integrators[i], "photon");
    }

    // pbrt-v3's occlusion is pi in the open, and its lens is about as bright at any aperture.
    if (parser->dialect == DIALECT_V3 && has_type(&parser->integrator, "ambientocclusion") &&
        !params_find(&parser->integrator.params, "scale")) {
        params_set_float(&parser->integrator.params, parser->arena, "scale", PI);
    }
    if (parser->dialect == DIALECT_V3 && has_type(&parser->camera, "realistic") &&
        !params_find(&parser->camera.params, "simpleweighting")) {
        params_set_int(&parser->camera.params, parser->arena, "simpleweighting", TYPE_BOOL, true);
    }

    // pbrt-v3's photon mapper has no use for the sampler.
    if (has_type(&parser->integrator, "sppm") && parser->dialect == DIALECT_V3) {
        Params *integrator = &parser->integrator.params;
        parser->sampler = (Described){.type.text = "halton", .params.place = integrator->place};
        float passes = number_or(integrator, "numiterations", number_or(integrator, "iterations", 64));
        params_set_float(&parser->sampler.params, parser->arena, "pixelsamples", passes);
    }
}

// pbrt-v3's amount is the fraction of its first material, so the two change places.
static void upgrade_mix(const Parser *parser, Params *params) {
    const Param *first = params_find(params, "namedmaterial1");
    const Param *second = params_find(params, "namedmaterial2");
    if (!first || !second || first->type != TYPE_STRING || second->type != TYPE_STRING || first->count != 1 ||
        second->count != 1) {
        return;
    }
    Param both = *first;
    both.name = "materials";
    both.count = 2;
    both.strings =
        arena_copy(parser->arena, (const char *[]){second->strings[0], first->strings[0]}, 2 * sizeof(char *));
    params_remove(params, "namedmaterial1");
    params_remove(params, "namedmaterial2");
    ARRAY_PUSH(parser->arena, &params->list, both);
}

// Some of pbrt-v3's own scenes rely on this.
static void make_unknown_matte(const Parser *parser, Described *material) {
    const Registry *registry = materials_of(parser->load);
    if (has_type(material, "mix") || registry_find(registry, material->type.text)) {
        return;
    }
    Suggester suggester = {.wrong = material->type.text};
    for (const TypeInfo *const *type = registry->types; *type; type++) {
        suggest_offer(&suggester, (*type)->name);
    }
    diag_warning(parser->diag, material->type.place, "unknown material '%s' is drawn as matte, as in pbrt-v3%s",
                 material->type.text, suggest_hint(&suggester));
    material->type.text = "matte";
}

void upgrade_material(const Parser *parser, Described *material) {
    rename_type(material, "", "interface");
    rename_type(material, "none", "interface");
    rename_param(&material->params, "bumpmap", "displacement");
    if (parser->dialect == DIALECT_V3) {
        make_unknown_matte(parser, material);
    }
    if (has_type(material, "mix")) {
        upgrade_mix(parser, &material->params);
    }
    Params *params = &material->params;
    const Param *height = params_find(params, "displacement");
    bool is_pbrts = !has_type(material, "openpbr") && !has_type(material, "shader") &&
                    registry_find(&material_registry, material->type.text);
    if (is_pbrts && ((height && height->type == TYPE_TEXTURE) || params_find(params, "normalmap")) &&
        !params_find(params, "bumpframe")) {
        params_set_string(params, parser->arena, "bumpframe", parser->dialect == DIALECT_V3 ? "pbrt-v3" : "pbrt-v4");
    }
    if (has_type(material, "uber") && params_find(params, "uroughness") && !params_find(params, "vroughness")) {
        Param same = *params_find(params, "uroughness");
        same.name = "vroughness";
        params_put(params, parser->arena, same);
    }
}

void upgrade_light(const Parser *parser, Described *light) {
    Params *params = &light->params;
    rename_type(light, "area", "diffuse");

    if (has_type(light, "infinite")) {
        drop_missing_picture(parser, params, "mapname", "an even sky");
    }

    const Param *scale = params_find(params, "scale");
    if (scale && scale->type == TYPE_RGB) {
        const char *name =
            has_type(light, "diffuse") || has_type(light, "distant") || has_type(light, "infinite") ? "L" : "I";
        Vec3 color = color_or(params, name, 1) * color_or(params, "scale", 1);
        params_remove(params, "scale");
        params_set_vec3(params, parser->arena, name, TYPE_RGB, color);
    }
    if (parser->dialect == DIALECT_V3 && params_find(params, "mapname") && !params_find(params, "linear")) {
        params_set_int(params, parser->arena, "linear", TYPE_BOOL, true);
    }
    if (parser->dialect == DIALECT_V3 && has_type(light, "projection") && !params_find(params, "flip")) {
        params_set_int(params, parser->arena, "flip", TYPE_BOOL, true);
    }
    if (parser->dialect == DIALECT_V3 && has_type(light, "spot") && !params_find(params, "falloff")) {
        params_set_string(params, parser->arena, "falloff", "quartic");
    }
}

void upgrade_medium(const Parser *parser, Described *medium) {
    Params *params = &medium->params;
    rename_type(medium, "heterogeneous", "uniformgrid");
    const Param *preset = params_find(params, "preset");
    Diag silent = diag_silent();
    if (parser->dialect == DIALECT_V3 && preset && preset->strings && preset->count == 1 &&
        !measured_medium_find(preset->strings[0], &silent, NO_PLACE)) {
        diag_warning(parser->diag, preset->value_place, "unknown preset '%s' leaves the defaults, as in pbrt-v3",
                     preset->strings[0]);
        params_remove(params, "preset");
    }
    const Param *density = has_type(medium, "uniformgrid") ? params_find(params, "density") : NULL;
    for (size_t i = 0; density && density->floats && i < density->count; i++) {
        density->floats[i] = maxf(density->floats[i], 0); // simulations undershoot, and pbrt lets it pass
    }
    bool has_v3_defaults = parser->dialect == DIALECT_V3 && !params_find(params, "preset") &&
                           (has_type(medium, "homogeneous") || has_type(medium, "uniformgrid"));
    if (has_v3_defaults && !params_find(params, "sigma_a")) {
        params_set_vec3(params, parser->arena, "sigma_a", TYPE_RGB, vec3(0.0011f, 0.0024f, 0.014f));
    }
    if (has_v3_defaults && !params_find(params, "sigma_s")) {
        params_set_vec3(params, parser->arena, "sigma_s", TYPE_RGB, vec3(2.55f, 3.21f, 3.77f));
    }
}

void upgrade_shape(Described *shape) {
    rename_param(&shape->params, "st", "uv");
    rename_param(&shape->params, "nlevels", "levels");
}

static bool is_solid_texture(const Described *texture) {
    return has_type(texture, "fbm") || has_type(texture, "wrinkled") || has_type(texture, "windy") ||
           has_type(texture, "marble") || number_or(&texture->params, "dimension", 2) == 3;
}

static void upgrade_image_map(const Parser *parser, Params *params, bool is_color) {
    const Param *gamma = params_find(params, "gamma");
    if (gamma && gamma->type == TYPE_FLOAT) {
        diag_warning(parser->diag, gamma->name_place, "'gamma' as a number is ignored, as in pbrt-v3; see 'encoding'");
        params_remove(params, "gamma");
    }
    if (parser->dialect == DIALECT_V3 && !is_color && !params_find(params, "channel")) {
        params_set_string(params, parser->arena, "channel", "luma");
    }
}

void upgrade_texture(const Parser *parser, Described *texture, bool is_color, Transform *to_world) {
    if (parser->dialect == DIALECT_V3 && is_solid_texture(texture)) { // it applies their transform backwards
        Transform given = *to_world;
        transform_invert(&given, to_world);
    }
    const Param *mapping = params_find(&texture->params, "mapping");
    if (parser->dialect == DIALECT_V3 && mapping && mapping->type == TYPE_STRING && mapping->count == 1 &&
        strcmp(mapping->strings[0], "planar") == 0) {
        *to_world = transform_identity();
    }
    if (parser->dialect == DIALECT_V3 && mapping && mapping->type == TYPE_STRING && mapping->count == 1 &&
        strcmp(mapping->strings[0], "cylindrical") == 0) {
        params_set_string(&texture->params, parser->arena, "mapping", "cylindrical-v3");
    }
    forgive_textures(parser, &texture->params);
    forgive_choice(parser, &texture_registry, texture, "wrap");
    if (has_type(texture, "imagemap") && drop_missing_picture(parser, &texture->params, "filename", "grey")) {
        Params grey = {.place = texture->params.place};
        params_set_float(&grey, parser->arena, "value", 0.5f * number_or(&texture->params, "scale", 1));
        *texture = (Described){{"constant", texture->type.place}, grey};
    } else if (has_type(texture, "imagemap")) {
        upgrade_image_map(parser, &texture->params, is_color);
    }
}
