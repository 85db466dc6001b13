#include "formats/pbrt/upgrade.h"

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

    // pbrt-v3's photon mapper has no use for the sampler.
    if (has_type(&parser->integrator, "sppm") && parser->dialect == DIALECT_V3) {
        Params *integrator = &parser->integrator.params;
        rename_param(integrator, "numiterations", "iterations");
        parser->sampler = (Described){.type.text = "halton", .params.place = integrator->place};
        params_set_float(&parser->sampler.params, parser->arena, "pixelsamples",
                         number_or(integrator, "iterations", 64));
        params_remove(integrator, "iterations");
    }
}

// pbrt-v3's amount is the share of its first material, so the two change places.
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

void upgrade_material(const Parser *parser, Described *material) {
    rename_type(material, "", "interface");
    rename_type(material, "none", "interface");
    rename_param(&material->params, "bumpmap", "displacement");
    if (has_type(material, "mix")) {
        upgrade_mix(parser, &material->params);
    }
}

void upgrade_light(const Parser *parser, Described *light) {
    Params *params = &light->params;
    rename_type(light, "area", "diffuse");
    rename_param(params, "mapname", "filename");
    params_remove(params, "nsamples");
    params_remove(params, "samples");

    const Param *scale = params_find(params, "scale");
    if (scale && scale->type == TYPE_RGB) {
        const char *name =
            has_type(light, "diffuse") || has_type(light, "distant") || has_type(light, "infinite") ? "L" : "I";
        Vec3 color = color_or(params, name, 1) * color_or(params, "scale", 1);
        params_remove(params, "scale");
        params_set_vec3(params, parser->arena, name, TYPE_RGB, color);
    }
    if (parser->dialect == DIALECT_V3 && has_type(light, "spot") && !params_find(params, "falloff")) {
        params_set_string(params, parser->arena, "falloff", "quartic");
    }
}

void upgrade_medium(const Parser *parser, Described *medium) {
    Params *params = &medium->params;
    rename_type(medium, "heterogeneous", "uniformgrid");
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
    params_remove(&shape->params, "shadowalpha");
}

static Node product_texture(const Parser *parser, Params *params, bool is_color) {
    ParamKind kind = is_color ? PARAM_COLOR_TEXTURE : PARAM_FLOAT_TEXTURE;
    const ParamSpec factors[] = {{"tex1", kind, "1"}, {"tex2", kind, "1"}, {0}};
    Node first = NO_NODE;
    Node second = NO_NODE;
    bool ok = params_bind(params, factors, "texture 'scale'", parser->arena, parser->diag) &&
              graph_from_param(parser->load, params, "tex1", kind, &first) &&
              graph_from_param(parser->load, params, "tex2", kind, &second);
    return ok ? GRAPH_APPLY(parser->load->graph, "*", first, second) : NO_NODE;
}

static void upgrade_image_map(const Parser *parser, Params *params) {
    const Param *gamma = params_find(params, "gamma");
    if (gamma && gamma->type == TYPE_BOOL && gamma->count == 1) {
        const char *encoding = gamma->integers[0] ? "sRGB" : "linear";
        params_remove(params, "gamma");
        params_set_string(params, parser->arena, "encoding", encoding);
    }
    params_remove(params, "trilinear");
}

static bool is_solid_texture(const Described *texture) {
    return has_type(texture, "fbm") || has_type(texture, "wrinkled") || has_type(texture, "windy") ||
           has_type(texture, "marble") || number_or(&texture->params, "dimension", 2) == 3;
}

Node upgraded_texture_create(const Parser *parser, Described *texture, bool is_color, Transform to_world) {
    Params *params = &texture->params;
    bool is_v3 = parser->dialect == DIALECT_V3;
    if (has_type(texture, "scale") && (params_find(params, "tex1") || params_find(params, "tex2"))) {
        return product_texture(parser, params, is_color);
    }
    params_remove(params, "aamode");
    if (is_v3 && is_solid_texture(texture)) { // pbrt-v3 applies their transform the wrong way round
        Transform given = to_world;
        transform_invert(&given, &to_world);
    }
    bool is_image = has_type(texture, "imagemap");
    if (is_image) {
        upgrade_image_map(parser, params);
    }
    bool takes_luminance = is_v3 && is_image && !is_color;
    Node node = texture_create(parser->load, texture->type.text, is_color || takes_luminance, params, &to_world);
    return node != NO_NODE && takes_luminance ? GRAPH_APPLY(parser->load->graph, "luminance", node) : node;
}
