// glTF's materials and their extensions, as OpenPBR.
#include "formats/gltf/gltf.h"

#define APPLY(...) GRAPH_APPLY(finish->graph, __VA_ARGS__)
#define SCALAR(value) graph_scalar(finish->graph, value)
#define SPECULAR_GLOSSINESS "KHR_materials_pbrSpecularGlossiness."

static const float USUAL_REFLECTANCE = 0.04f;

static Vec3 color_of(const Finish *finish, const char *path, float fallback) {
    return vec3_max(vec3(finish_number(finish, path, 0, fallback), finish_number(finish, path, 1, fallback),
                         finish_number(finish, path, 2, fallback)),
                    vec3_splat(0));
}

// `stem` is that of both a factor and its texture.
static Node tinted(Finish *finish, const char *stem, float fallback) {
    Arena *scratch = finish->gltf->scratch;
    return APPLY("*", graph_vector(finish->graph, color_of(finish, arena_format(scratch, "%sFactor", stem), fallback)),
                 finish_picture(finish, arena_format(scratch, "%sTexture", stem), TEXTURE_COLOR, false));
}

static Node scaled(Finish *finish, const char *stem, float fallback, TextureChannel channel) {
    Arena *scratch = finish->gltf->scratch;
    return APPLY("*", SCALAR(finish_number(finish, arena_format(scratch, "%sFactor", stem), 0, fallback)),
                 finish_picture(finish, arena_format(scratch, "%sTexture", stem), channel, channel != TEXTURE_ALPHA));
}

static Node largest(const Finish *finish, Node color) {
    return APPLY("max", APPLY("x", color), APPLY("max", APPLY("y", color), APPLY("z", color)));
}

static Node normal_map(Finish *finish, const char *path) {
    float scale = finish_number(finish, arena_format(finish->gltf->scratch, "%s.scale", path), 0, 1);
    Node color = finish_picture(finish, path, TEXTURE_COLOR, true);
    return graph_constant(finish->graph, color, &(Vec3){0}) || scale == 0
               ? NO_NODE
               : APPLY("mix", SCALAR(0.5f), graph_vector(finish->graph, vec3(scale, scale, 1)), color);
}

typedef struct Base {
    ModelNodes nodes;
    Node alpha;
    Node gloss; // multiplies a dielectric's reflectance head-on
} Base;

// The metalness at which a mix of metal and plastic has these two colours.
static Base base_from_specular(Finish *finish) {
    Node diffuse = tinted(finish, SPECULAR_GLOSSINESS "diffuse", 1), one = SCALAR(1), usual = SCALAR(USUAL_REFLECTANCE);
    const char *picture = SPECULAR_GLOSSINESS "specularGlossinessTexture";
    Node specular = APPLY("*", graph_vector(finish->graph, color_of(finish, SPECULAR_GLOSSINESS "specularFactor", 1)),
                          finish_picture(finish, picture, TEXTURE_COLOR, false));
    Node glossiness = APPLY("*", SCALAR(finish_number(finish, SPECULAR_GLOSSINESS "glossinessFactor", 0, 1)),
                            finish_picture(finish, picture, TEXTURE_ALPHA, false));
    Node strength = largest(finish, specular);
    diffuse = APPLY("/", APPLY("*", diffuse, APPLY("sub", one, strength)), SCALAR(1 - USUAL_REFLECTANCE));
    Node excess = APPLY("max", APPLY("sub", specular, usual), SCALAR(0)), shine = largest(finish, excess);
    Node color = APPLY("+", diffuse, excess);
    Node metalness = APPLY("/", shine, APPLY("+", largest(finish, diffuse), shine));
    color = APPLY("+", color, APPLY("*", usual, metalness));
    Node alpha = APPLY("*", SCALAR(finish_number(finish, SPECULAR_GLOSSINESS "diffuseFactor", 3, 1)),
                       finish_picture(finish, SPECULAR_GLOSSINESS "diffuseTexture", TEXTURE_ALPHA, false));
    return (Base){
        {color, APPLY("sub", one, glossiness), metalness}, alpha, APPLY("min", APPLY("/", strength, usual), one)};
}

static Base base_of(Finish *finish) {
    if (finish_has(finish, "KHR_materials_pbrSpecularGlossiness")) {
        return base_from_specular(finish);
    }
    Node roughness = APPLY("*", SCALAR(saturate(finish_number(finish, "roughnessFactor", 0, 1))),
                           finish_picture(finish, "metallicRoughnessTexture", TEXTURE_GREEN, true));
    Node metalness = APPLY("*", SCALAR(saturate(finish_number(finish, "metallicFactor", 0, 1))),
                           finish_picture(finish, "metallicRoughnessTexture", TEXTURE_BLUE, true));
    Node alpha = APPLY("*", SCALAR(finish_number(finish, "baseColorFactor", 3, 1)),
                       finish_picture(finish, "baseColorTexture", TEXTURE_ALPHA, false));
    return (Base){{tinted(finish, "baseColor", 1), roughness, metalness},
                  alpha,
                  APPLY("*", scaled(finish, "KHR_materials_specular.specular", 1, TEXTURE_ALPHA),
                        tinted(finish, "KHR_materials_specular.specularColor", 1))};
}

static Node opacity(const Finish *finish, Node alpha) {
    if (finish->request.has_alphas) {
        alpha = APPLY("*", alpha, graph_attribute(finish->graph, "alpha", SCALAR(1)));
    }
    if (strcmp(finish->material->alpha_mode, "MASK") == 0) {
        return APPLY("step", alpha, SCALAR(finish_number(finish, "alphaCutoff", 0, 0.5f)));
    }
    return strcmp(finish->material->alpha_mode, "BLEND") == 0 ? alpha : NO_NODE;
}

// In glTF these leave metal alone, and do not change how solid glass bends light.
static void set_gloss(Finish *finish, const Base *base, bool is_solid, Recipe *recipe) {
    Node one = SCALAR(1), weight = is_solid ? one : largest(finish, base->gloss);
    recipe_set(recipe, "specular_weight", APPLY("mix", weight, base->nodes.metalness, one));
    recipe_set(recipe, "specular_color",
               APPLY("mix", APPLY("select", weight, APPLY("/", base->gloss, weight), one), base->nodes.metalness, one));
    float index = finish_number(finish, "KHR_materials_ior.ior", 0, 1.5f);
    recipe_set(recipe, "specular_ior", SCALAR(index == 0 ? 100 : maxf(index, 1)));
}

// glTF widens the highlight along the tangent, where OpenPBR keeps its mean width.
static void set_roughness(Finish *finish, Node roughness, Recipe *recipe) {
    float strength = saturate(finish_number(finish, "KHR_materials_anisotropy.anisotropyStrength", 0, 0));
    if (strength == 0) {
        recipe_set(recipe, "specular_roughness", roughness);
        return;
    }
    const char *path = "KHR_materials_anisotropy.anisotropyTexture";
    Node picture = finish_has_picture(finish, path) ? finish_picture(finish, path, TEXTURE_COLOR, true)
                                                    : graph_vector(finish->graph, vec3(1, 0.5f, 1));
    Node amount = APPLY("*", SCALAR(strength), APPLY("z", picture)), across = APPLY("*", roughness, roughness);
    Node along = APPLY("mix", across, APPLY("*", amount, amount), SCALAR(1));
    Node mean = APPLY("mix", APPLY("*", along, along), SCALAR(0.5f), APPLY("*", across, across));
    recipe_set(recipe, "specular_roughness", APPLY("sqrt", APPLY("sqrt", mean)));
    recipe_set(recipe, "specular_roughness_anisotropy", APPLY("sub", SCALAR(1), APPLY("/", across, along)));
    float angle = finish_number(finish, "KHR_materials_anisotropy.anisotropyRotation", 0, 0);
    Transform turn = {vec3(cosf(angle), sinf(angle), 0), vec3(-sinf(angle), cosf(angle), 0)};
    turn.origin = vec3(0.5f, 0.5f, 0) - 0.5f * (turn.x + turn.y);
    recipe_set(recipe, "geometry_tangent", model_mapped_uv(finish->graph, picture, &turn));
}

static void set_layers(Finish *finish, Recipe *recipe) {
    if (finish_has(finish, "KHR_materials_clearcoat")) {
        recipe_set(recipe, "coat_weight", scaled(finish, "KHR_materials_clearcoat.clearcoat", 0, TEXTURE_RED));
        recipe_set(recipe, "coat_roughness",
                   scaled(finish, "KHR_materials_clearcoat.clearcoatRoughness", 0, TEXTURE_GREEN));
        recipe_set(recipe, "geometry_coat_normal",
                   normal_map(finish, "KHR_materials_clearcoat.clearcoatNormalTexture"));
        recipe_set(recipe, "coat_ior", SCALAR(1.5f));
        recipe_set(recipe, "coat_darkening", SCALAR(0));
    }
    if (finish_has(finish, "KHR_materials_sheen")) {
        Node sheen = tinted(finish, "KHR_materials_sheen.sheenColor", 0);
        recipe_set(recipe, "fuzz_weight", largest(finish, sheen));
        recipe_set(recipe, "fuzz_color", APPLY("/", sheen, largest(finish, sheen)));
        recipe_set(recipe, "fuzz_roughness", scaled(finish, "KHR_materials_sheen.sheenRoughness", 0, TEXTURE_ALPHA));
    }
    if (finish_has(finish, "KHR_materials_iridescence")) {
        Node thinnest =
            SCALAR(finish_number(finish, "KHR_materials_iridescence.iridescenceThicknessMinimum", 0, 100) / 1000);
        Node thickest =
            SCALAR(finish_number(finish, "KHR_materials_iridescence.iridescenceThicknessMaximum", 0, 400) / 1000);
        recipe_set(recipe, "thin_film_weight", scaled(finish, "KHR_materials_iridescence.iridescence", 0, TEXTURE_RED));
        recipe_set(recipe, "thin_film_ior",
                   SCALAR(finish_number(finish, "KHR_materials_iridescence.iridescenceIor", 0, 1.3f)));
        recipe_set(
            recipe, "thin_film_thickness",
            APPLY("mix", thinnest,
                  finish_picture(finish, "KHR_materials_iridescence.iridescenceThicknessTexture", TEXTURE_GREEN, true),
                  thickest));
    }
}

// Returns what the medium leaves of white light over the depth that it sets. The base colour tints the surface.
static Vec3 set_transmission(Finish *finish, Node color, bool is_solid, Recipe *recipe) {
    float distance = finish_number(finish, "KHR_materials_volume.attenuationDistance", 0, 0);
    Vec3 left = is_solid && distance > 0
                    ? vec3_clamp(color_of(finish, "KHR_materials_volume.attenuationColor", 1), 1e-6f, 1)
                    : vec3_splat(1);
    bool absorbs = mask_any(left < 1);
    recipe_set(recipe, "transmission_weight",
               scaled(finish, "KHR_materials_transmission.transmission", 0, TEXTURE_RED));
    recipe_set(recipe, "transmission_color",
               absorbs    ? APPLY("*", color, graph_vector(finish->graph, left))
               : is_solid ? APPLY("sqrt", color)
                          : color);
    recipe_set(recipe, "transmission_depth", SCALAR(absorbs ? distance : 0));
    params_set_int(&recipe->params, finish->gltf->load->arena, "geometry_thin_walled", TYPE_BOOL, !is_solid);
    float dispersion = finish_number(finish, "KHR_materials_dispersion.dispersion", 0, 0);
    if (dispersion > 0) {
        recipe_set(recipe, "transmission_dispersion_scale", SCALAR(1));
        recipe_set(recipe, "transmission_dispersion_abbe_number", SCALAR(20 / dispersion));
    }
    return left;
}

static bool make_lit(Finish *finish, const Base *base, Recipe *recipe, ModelLook *look) {
    bool transmits = finish_number(finish, "KHR_materials_transmission.transmissionFactor", 0, 0) > 0;
    bool is_solid =
        transmits && finish_number(finish, "KHR_materials_volume.thicknessFactor", 0, finish->request.is_solid) > 0;
    recipe_set(recipe, "base_color", base->nodes.color);
    recipe_set(recipe, "base_metalness", base->nodes.metalness);
    recipe_set(recipe, "geometry_normal", normal_map(finish, "normalTexture"));
    recipe_set(recipe, "emission_color", tinted(finish, "emissive", 0));
    recipe_set(recipe, "emission_luminance",
               SCALAR(1000 * maxf(finish_number(finish, "KHR_materials_emissive_strength.emissiveStrength", 0, 1), 0)));
    set_gloss(finish, base, is_solid, recipe);
    set_roughness(finish, base->nodes.roughness, recipe);
    set_layers(finish, recipe);
    Vec3 left = transmits ? set_transmission(finish, base->nodes.color, is_solid, recipe) : vec3_splat(1);
    look->is_single_sided &= !is_solid;
    Material *material = finish->failed ? NULL : recipe_make(recipe, look);
    if (material && material->filling) {
        material->filling->has_own_color = true;
        material->filling->lightest = left;
    }
    return material != NULL;
}

// It shows its colour, and neither takes light nor gives any.
static bool make_unlit(Finish *finish, const Base *base, Recipe *recipe, ModelLook *look) {
    recipe_set(recipe, "base_color", SCALAR(0));
    recipe_set(recipe, "specular_weight", SCALAR(0));
    look->emitter =
        finish->failed ? NULL : emitter_with_disguise(finish->gltf->load, vec3_splat(0), base->nodes.color, true);
    return look->emitter && recipe_make(recipe, look);
}

static bool make_look(Finish *finish, ModelLook *look) {
    Load *load = finish->gltf->load;
    Base base = base_of(finish);
    if (finish->request.has_colors) {
        base.nodes.color = APPLY("*", base.nodes.color, graph_apply(finish->graph, "vertex_color", NULL, 0));
    }
    const char *name = finish->material->name;
    *look = (ModelLook){.name = name[0] ? arena_format(load->arena, "%s", name)
                                        : arena_format(load->arena, "material %d", finish->request.material),
                        .nodes = base.nodes,
                        .is_single_sided = finish_number(finish, "doubleSided", 0, 0) == 0};
    Recipe recipe = {load, {.place = finish->gltf->request->place}};
    recipe_set(&recipe, "geometry_opacity", opacity(finish, base.alpha));
    return (finish_has(finish, "KHR_materials_unlit") ? make_unlit : make_lit)(finish, &base, &recipe, look);
}

// The format's default material is a rough white metal, which shows a shape badly; so one without any gets clay.
bool gltf_look(Gltf *gltf, LookRequest request, ModelLook *look) {
    const char *key = arena_format(gltf->scratch, "%d %d %d %d", request.material, request.is_solid, request.has_colors,
                                   request.has_alphas);
    ModelLook *made = map_get(&gltf->looks, key);
    if (!made) {
        made = ARENA_NEW(gltf->scratch, ModelLook);
        Finish finish = {gltf, gltf->load->graph,
                         request.material >= 0 ? &gltf->document->materials.items[request.material] : NULL, request};
        if (finish.material ? !make_look(&finish, made)
                            : !model_plain_look(gltf->load, request.has_colors, NULL, made)) {
            return false;
        }
        map_put(&gltf->looks, gltf->scratch, key, made);
    }
    *look = *made;
    return true;
}
