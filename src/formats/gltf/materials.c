// glTF's materials and their extensions, as OpenPBR.
#include "formats/gltf/gltf.h"

#define APPLY(...) GRAPH_APPLY(description->graph, __VA_ARGS__)
#define SCALAR(value) graph_scalar(description->graph, value)
#define SPECULAR_GLOSSINESS "KHR_materials_pbrSpecularGlossiness."

static const float USUAL_REFLECTANCE = 0.04f;

static Vec3 color_of(const MaterialDescription *description, const char *path, float fallback) {
    return vec3_max(vec3(description_number(description, path, 0, fallback),
                         description_number(description, path, 1, fallback),
                         description_number(description, path, 2, fallback)),
                    vec3_splat(0));
}

// `stem` is that of both a factor and its texture.
static Node tinted(MaterialDescription *description, const char *stem, float fallback) {
    Arena *scratch = description->gltf->scratch;
    return APPLY(
        "*", graph_vector(description->graph, color_of(description, arena_format(scratch, "%sFactor", stem), fallback)),
        description_picture(description, arena_format(scratch, "%sTexture", stem), TEXTURE_COLOR, false));
}

static Node scaled(MaterialDescription *description, const char *stem, float fallback, TextureChannel channel) {
    Arena *scratch = description->gltf->scratch;
    return APPLY(
        "*", SCALAR(description_number(description, arena_format(scratch, "%sFactor", stem), 0, fallback)),
        description_picture(description, arena_format(scratch, "%sTexture", stem), channel, channel != TEXTURE_ALPHA));
}

static Node largest(const MaterialDescription *description, Node color) {
    return APPLY("max", APPLY("x", color), APPLY("max", APPLY("y", color), APPLY("z", color)));
}

static Node normal_map(MaterialDescription *description, const char *path) {
    float scale = description_number(description, arena_format(description->gltf->scratch, "%s.scale", path), 0, 1);
    Node color = description_picture(description, path, TEXTURE_COLOR, true);
    return graph_constant(description->graph, color, &(Vec3){0}) || scale == 0
               ? NO_NODE
               : APPLY("mix", SCALAR(0.5f), graph_vector(description->graph, vec3(scale, scale, 1)), color);
}

typedef struct Base {
    ModelNodes nodes;
    Node alpha;
    Node gloss; // multiplies a dielectric's reflectance head-on
} Base;

// The metalness at which a mix of metal and plastic has these two colours.
static Base base_from_specular(MaterialDescription *description) {
    Node diffuse = tinted(description, SPECULAR_GLOSSINESS "diffuse", 1), one = SCALAR(1),
         usual = SCALAR(USUAL_REFLECTANCE);
    const char *picture = SPECULAR_GLOSSINESS "specularGlossinessTexture";
    Node specular =
        APPLY("*", graph_vector(description->graph, color_of(description, SPECULAR_GLOSSINESS "specularFactor", 1)),
              description_picture(description, picture, TEXTURE_COLOR, false));
    Node glossiness = APPLY("*", SCALAR(description_number(description, SPECULAR_GLOSSINESS "glossinessFactor", 0, 1)),
                            description_picture(description, picture, TEXTURE_ALPHA, false));
    Node strength = largest(description, specular);
    diffuse = APPLY("/", APPLY("*", diffuse, APPLY("sub", one, strength)), SCALAR(1 - USUAL_REFLECTANCE));
    Node excess = APPLY("max", APPLY("sub", specular, usual), SCALAR(0)), shine = largest(description, excess);
    Node color = APPLY("+", diffuse, excess);
    Node metalness = APPLY("/", shine, APPLY("+", largest(description, diffuse), shine));
    color = APPLY("+", color, APPLY("*", usual, metalness));
    Node alpha = APPLY("*", SCALAR(description_number(description, SPECULAR_GLOSSINESS "diffuseFactor", 3, 1)),
                       description_picture(description, SPECULAR_GLOSSINESS "diffuseTexture", TEXTURE_ALPHA, false));
    return (Base){
        {color, APPLY("sub", one, glossiness), metalness}, alpha, APPLY("min", APPLY("/", strength, usual), one)};
}

static Base base_of(MaterialDescription *description) {
    if (description_has(description, "KHR_materials_pbrSpecularGlossiness")) {
        return base_from_specular(description);
    }
    Node roughness = APPLY("*", SCALAR(saturate(description_number(description, "roughnessFactor", 0, 1))),
                           description_picture(description, "metallicRoughnessTexture", TEXTURE_GREEN, true));
    Node metalness = APPLY("*", SCALAR(saturate(description_number(description, "metallicFactor", 0, 1))),
                           description_picture(description, "metallicRoughnessTexture", TEXTURE_BLUE, true));
    Node alpha = APPLY("*", SCALAR(description_number(description, "baseColorFactor", 3, 1)),
                       description_picture(description, "baseColorTexture", TEXTURE_ALPHA, false));
    return (Base){{tinted(description, "baseColor", 1), roughness, metalness},
                  alpha,
                  APPLY("*", scaled(description, "KHR_materials_specular.specular", 1, TEXTURE_ALPHA),
                        tinted(description, "KHR_materials_specular.specularColor", 1))};
}

static Node opacity(const MaterialDescription *description, Node alpha) {
    if (description->request.has_alphas) {
        alpha = APPLY("*", alpha, graph_attribute(description->graph, "alpha", SCALAR(1)));
    }
    if (strcmp(description->material->alpha_mode, "MASK") == 0) {
        return APPLY("step", alpha, SCALAR(description_number(description, "alphaCutoff", 0, 0.5f)));
    }
    return strcmp(description->material->alpha_mode, "BLEND") == 0 ? alpha : NO_NODE;
}

// In glTF these leave metal alone, and do not change how solid glass bends light.
static void set_gloss(MaterialDescription *description, const Base *base, bool is_solid, Recipe *recipe) {
    Node one = SCALAR(1), weight = is_solid ? one : largest(description, base->gloss);
    recipe_set(recipe, "specular_weight", APPLY("mix", weight, base->nodes.metalness, one));
    recipe_set(recipe, "specular_color",
               APPLY("mix", APPLY("select", weight, APPLY("/", base->gloss, weight), one), base->nodes.metalness, one));
    float index = description_number(description, "KHR_materials_ior.ior", 0, 1.5f);
    recipe_set(recipe, "specular_ior", SCALAR(index == 0 ? 100 : maxf(index, 1)));
}

// glTF widens the highlight along the tangent, where OpenPBR keeps its mean width.
static void set_roughness(MaterialDescription *description, Node roughness, Recipe *recipe) {
    float strength = saturate(description_number(description, "KHR_materials_anisotropy.anisotropyStrength", 0, 0));
    if (strength == 0) {
        recipe_set(recipe, "specular_roughness", roughness);
        return;
    }
    const char *path = "KHR_materials_anisotropy.anisotropyTexture";
    Node picture = description_has_picture(description, path)
                       ? description_picture(description, path, TEXTURE_COLOR, true)
                       : graph_vector(description->graph, vec3(1, 0.5f, 1));
    Node amount = APPLY("*", SCALAR(strength), APPLY("z", picture)), across = APPLY("*", roughness, roughness);
    Node along = APPLY("mix", across, APPLY("*", amount, amount), SCALAR(1));
    Node mean = APPLY("mix", APPLY("*", along, along), SCALAR(0.5f), APPLY("*", across, across));
    recipe_set(recipe, "specular_roughness", APPLY("sqrt", APPLY("sqrt", mean)));
    recipe_set(recipe, "specular_roughness_anisotropy", APPLY("sub", SCALAR(1), APPLY("/", across, along)));
    float angle = description_number(description, "KHR_materials_anisotropy.anisotropyRotation", 0, 0);
    Transform turn = {vec3(cosf(angle), sinf(angle), 0), vec3(-sinf(angle), cosf(angle), 0)};
    turn.origin = vec3(0.5f, 0.5f, 0) - 0.5f * (turn.x + turn.y);
    recipe_set(recipe, "geometry_tangent", model_mapped_uv(description->graph, picture, &turn));
}

static void set_layers(MaterialDescription *description, Recipe *recipe) {
    if (description_has(description, "KHR_materials_clearcoat")) {
        recipe_set(recipe, "coat_weight", scaled(description, "KHR_materials_clearcoat.clearcoat", 0, TEXTURE_RED));
        recipe_set(recipe, "coat_roughness",
                   scaled(description, "KHR_materials_clearcoat.clearcoatRoughness", 0, TEXTURE_GREEN));
        recipe_set(recipe, "geometry_coat_normal",
                   normal_map(description, "KHR_materials_clearcoat.clearcoatNormalTexture"));
        recipe_set(recipe, "coat_ior", SCALAR(1.5f));
        recipe_set(recipe, "coat_darkening", SCALAR(0));
    }
    if (description_has(description, "KHR_materials_sheen")) {
        Node sheen = tinted(description, "KHR_materials_sheen.sheenColor", 0);
        recipe_set(recipe, "fuzz_weight", largest(description, sheen));
        recipe_set(recipe, "fuzz_color", APPLY("/", sheen, largest(description, sheen)));
        recipe_set(recipe, "fuzz_roughness",
                   scaled(description, "KHR_materials_sheen.sheenRoughness", 0, TEXTURE_ALPHA));
    }
    if (description_has(description, "KHR_materials_iridescence")) {
        Node thinnest = SCALAR(
            description_number(description, "KHR_materials_iridescence.iridescenceThicknessMinimum", 0, 100) / 1000);
        Node thickest = SCALAR(
            description_number(description, "KHR_materials_iridescence.iridescenceThicknessMaximum", 0, 400) / 1000);
        recipe_set(recipe, "thin_film_weight",
                   scaled(description, "KHR_materials_iridescence.iridescence", 0, TEXTURE_RED));
        recipe_set(recipe, "thin_film_ior",
                   SCALAR(description_number(description, "KHR_materials_iridescence.iridescenceIor", 0, 1.3f)));
        recipe_set(recipe, "thin_film_thickness",
                   APPLY("mix", thinnest,
                         description_picture(description, "KHR_materials_iridescence.iridescenceThicknessTexture",
                                             TEXTURE_GREEN, true),
                         thickest));
    }
}

// Returns what the medium leaves of white light over the depth that it sets. The base colour tints the surface.
static Vec3 set_transmission(MaterialDescription *description, Node color, bool is_solid, Recipe *recipe) {
    float distance = description_number(description, "KHR_materials_volume.attenuationDistance", 0, 0);
    Vec3 left = is_solid && distance > 0
                    ? vec3_clamp(color_of(description, "KHR_materials_volume.attenuationColor", 1), 1e-6f, 1)
                    : vec3_splat(1);
    bool absorbs = mask_any(left < 1);
    recipe_set(recipe, "transmission_weight",
               scaled(description, "KHR_materials_transmission.transmission", 0, TEXTURE_RED));
    recipe_set(recipe, "transmission_color",
               absorbs    ? APPLY("*", color, graph_vector(description->graph, left))
               : is_solid ? APPLY("sqrt", color)
                          : color);
    recipe_set(recipe, "transmission_depth", SCALAR(absorbs ? distance : 0));
    params_set_int(&recipe->params, description->gltf->load->arena, "geometry_thin_walled", TYPE_BOOL, !is_solid);
    float dispersion = description_number(description, "KHR_materials_dispersion.dispersion", 0, 0);
    if (dispersion > 0) {
        recipe_set(recipe, "transmission_dispersion_scale", SCALAR(1));
        recipe_set(recipe, "transmission_dispersion_abbe_number", SCALAR(20 / dispersion));
    }
    return left;
}

static bool make_lit(MaterialDescription *description, const Base *base, Recipe *recipe, ModelLook *look) {
    bool transmits = description_number(description, "KHR_materials_transmission.transmissionFactor", 0, 0) > 0;
    bool is_solid = transmits && description_number(description, "KHR_materials_volume.thicknessFactor", 0,
                                                    description->request.is_solid) > 0;
    recipe_set(recipe, "base_color", base->nodes.color);
    recipe_set(recipe, "base_metalness", base->nodes.metalness);
    recipe_set(recipe, "geometry_normal", normal_map(description, "normalTexture"));
    recipe_set(recipe, "emission_color", tinted(description, "emissive", 0));
    recipe_set(
        recipe, "emission_luminance",
        SCALAR(1000 *
               maxf(description_number(description, "KHR_materials_emissive_strength.emissiveStrength", 0, 1), 0)));
    set_gloss(description, base, is_solid, recipe);
    set_roughness(description, base->nodes.roughness, recipe);
    set_layers(description, recipe);
    Vec3 left = transmits ? set_transmission(description, base->nodes.color, is_solid, recipe) : vec3_splat(1);
    look->is_single_sided &= !is_solid;
    Material *material = description->failed ? NULL : recipe_make(recipe, look);
    if (material && material->filling) {
        material->filling->has_own_color = true;
        material->filling->lightest = left;
    }
    return material != NULL;
}

// It shows its colour, and neither takes light nor gives any.
static bool make_unlit(MaterialDescription *description, const Base *base, Recipe *recipe, ModelLook *look) {
    recipe_set(recipe, "base_color", SCALAR(0));
    recipe_set(recipe, "specular_weight", SCALAR(0));
    look->emitter = description->failed
                        ? NULL
                        : emitter_with_disguise(description->gltf->load, vec3_splat(0), base->nodes.color, true);
    return look->emitter && recipe_make(recipe, look);
}

static bool make_look(MaterialDescription *description, ModelLook *look) {
    Load *load = description->gltf->load;
    Base base = base_of(description);
    if (description->request.has_colors) {
        base.nodes.color = APPLY("*", base.nodes.color, graph_apply(description->graph, "vertex_color", NULL, 0));
    }
    const char *name = description->material->name;
    *look = (ModelLook){.name = name[0] ? arena_format(load->arena, "%s", name)
                                        : arena_format(load->arena, "material %d", description->request.material),
                        .nodes = base.nodes,
                        .is_single_sided = description_number(description, "doubleSided", 0, 0) == 0};
    Recipe recipe = {load, {.place = description->gltf->request->place}};
    recipe_set(&recipe, "geometry_opacity", opacity(description, base.alpha));
    return (description_has(description, "KHR_materials_unlit") ? make_unlit : make_lit)(description, &base, &recipe,
                                                                                         look);
}

// The format's default material is a rough white metal, which shows a shape badly; so one without any gets clay.
bool gltf_look(Gltf *gltf, LookRequest request, ModelLook *look) {
    const char *key = arena_format(gltf->scratch, "%d %d %d %d", request.material, request.is_solid, request.has_colors,
                                   request.has_alphas);
    ModelLook *made = map_get(&gltf->looks, key);
    if (!made) {
        made = ARENA_NEW(gltf->scratch, ModelLook);
        MaterialDescription description = {
            gltf, gltf->load->graph, request.material >= 0 ? &gltf->document->materials.items[request.material] : NULL,
            request};
        if (description.material ? !make_look(&description, made)
                                 : !model_plain_look(gltf->load, request.has_colors, NULL, made)) {
            return false;
        }
        map_put(&gltf->looks, gltf->scratch, key, made);
    }
    *look = *made;
    return true;
}
