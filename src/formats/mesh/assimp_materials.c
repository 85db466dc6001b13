// Metallic-roughness materials become a mix of plastic, metal and glass; Phong materials become plastic.
#include "formats/mesh/assimp_materials.h"

#include "shaderlang/texture.h"

#include <assimp/GltfMaterial.h>

enum { GLTF_NEAREST = 9728 };

typedef struct Source {
    const Imported *imported;
    const struct aiMaterial *material;
    Load *load;
    Graph *graph;
} Source;

// Assimp's keys are macros for three arguments.
static float number(const Source *source, const char *key, unsigned type, unsigned index, float fallback) {
    float value = fallback;
    aiGetMaterialFloatArray(source->material, key, type, index, &value, NULL);
    return isfinite(value) ? value : fallback;
}

static Vec3 color(const Source *source, const char *key, unsigned type, unsigned index, Vec3 fallback) {
    struct aiColor4D value;
    if (aiGetMaterialColor(source->material, key, type, index, &value) != aiReturn_SUCCESS) {
        return fallback;
    }
    Vec3 rgb = vec3(value.r, value.g, value.b);
    return vec3_is_finite(rgb) ? vec3_max(rgb, vec3_splat(0)) : fallback;
}

static bool has_text(const Source *source, const char *key, unsigned type, unsigned index, const char *text) {
    struct aiString value;
    return aiGetMaterialString(source->material, key, type, index, &value) == aiReturn_SUCCESS &&
           strcmp(value.data, text) == 0;
}

// NO_NODE if there is no such picture. `is_data` marks one that holds numbers, not sRGB colours.
static Node picture(const Source *source, enum aiTextureType kind, TextureChannel channel, bool is_data) {
    const RawImage *found = imported_picture(source->imported, source->material, kind);
    if (!found) {
        return NO_NODE;
    }
    RawImage *image = arena_copy(source->load->arena, found, sizeof *found);
    image->is_srgb &= !is_data;
    TextureOptions options = {
        .channel = channel,
        .nearest = number(source, AI_MATKEY_GLTF_MAPPINGFILTER_MAG(kind, 0), 0) == GLTF_NEAREST,
        .clamp = number(source, AI_MATKEY_MAPPINGMODE_U(kind, 0), 0) == aiTextureMapMode_Clamp,
    };
    return texture_from_image(source->graph, image, options);
}

static Node times(const Source *source, Node factor, Node optional) {
    return optional == NO_NODE ? factor : GRAPH_APPLY(source->graph, "*", factor, optional);
}

static enum aiTextureType base_kind(const Source *source) {
    bool has_base = imported_picture(source->imported, source->material, aiTextureType_BASE_COLOR);
    return has_base ? aiTextureType_BASE_COLOR : aiTextureType_DIFFUSE;
}

// In glTF a picture is multiplied by its colour. Elsewhere it replaces it.
static Node tinted(const Source *source, Vec3 tint, Node image) {
    return image != NO_NODE && !source->imported->is_gltf ? image
                                                          : times(source, graph_vector(source->graph, tint), image);
}

static Node base_color(const Source *source) {
    Vec3 tint = color(source, AI_MATKEY_COLOR_DIFFUSE, color(source, AI_MATKEY_BASE_COLOR, vec3_splat(0.6f)));
    Node base = tinted(source, tint, picture(source, base_kind(source), TEXTURE_COLOR, false));
    return source->imported->has_colors ? times(source, base, graph_apply(source->graph, "vertex_color", NULL, 0))
                                        : base;
}

static Node opacity(const Source *source) {
    Graph *graph = source->graph;
    float fraction = saturate(number(source, AI_MATKEY_OPACITY, 1));
    if (source->imported->is_gltf) {
        Node alpha =
            times(source, graph_scalar(graph, fraction), picture(source, base_kind(source), TEXTURE_ALPHA, false));
        if (has_text(source, AI_MATKEY_GLTF_ALPHAMODE, "MASK")) {
            return GRAPH_APPLY(graph, ">", alpha,
                               graph_scalar(graph, number(source, AI_MATKEY_GLTF_ALPHACUTOFF, 0.5f)));
        }
        return has_text(source, AI_MATKEY_GLTF_ALPHAMODE, "BLEND") ? alpha : NO_NODE;
    }
    const RawImage *mask = imported_picture(source->imported, source->material, aiTextureType_OPACITY);
    if (mask) {
        return picture(source, aiTextureType_OPACITY, mask->channels % 2 == 0 ? TEXTURE_ALPHA : TEXTURE_RED, true);
    }
    return fraction > 0 ? graph_scalar(graph, fraction) : NO_NODE; // exporters disagree on whether 0 is clear or solid
}

static Node emission(const Source *source) {
    Vec3 tint =
        color(source, AI_MATKEY_COLOR_EMISSIVE, vec3_splat(0)) * number(source, AI_MATKEY_EMISSIVE_INTENSITY, 1);
    return vec3_is_zero(tint) ? NO_NODE
                              : tinted(source, tint, picture(source, aiTextureType_EMISSIVE, TEXTURE_COLOR, false));
}

// OBJ files name normal maps as "bump" too. Those are mostly the blue of an unturned normal.
static bool looks_like_normals(const RawImage *image) {
    enum { PROBES = 61, MARGIN = 32 };
    if (!image || !image->bytes || image->channels < 3) {
        return false;
    }
    size_t pixel_count = (size_t)image->width * image->height;
    int blue = 0;
    for (size_t i = 0; i < PROBES; i++) {
        const uint8_t *pixel = image->bytes + i * pixel_count / PROBES * image->channels;
        blue += pixel[2] > pixel[0] + MARGIN && pixel[2] > pixel[1] + MARGIN;
    }
    return blue > PROBES / 2;
}

static Node normal_map(const Source *source) {
    const enum aiTextureType kinds[] = {aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA, aiTextureType_HEIGHT};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const RawImage *image = imported_picture(source->imported, source->material, kinds[i]);
        if (image && (kinds[i] != aiTextureType_HEIGHT || looks_like_normals(image))) {
            return picture(source, kinds[i], TEXTURE_COLOR, true);
        }
    }
    return NO_NODE;
}

typedef struct Input {
    const char *name;
    Node node; // NO_NODE leaves it out
} Input;

// `inputs` ends with a zeroed row. Roughness is the microfacets' alpha.
static Material *create(const Source *source, const char *type, const Input *inputs) {
    Arena *arena = source->load->arena;
    Params params = {.place = source->imported->place};
    const Input shared[] = {
        {"opacity", opacity(source)}, {"emission", emission(source)}, {"normalmap", normal_map(source)}, {0}};
    const Input *const lists[] = {inputs, shared};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (const Input *input = lists[i]; input->name; input++) {
            if (input->node != NO_NODE) {
                params_set_int(&params, arena, input->name, TYPE_NODE, (int32_t)input->node);
            }
        }
    }
    if (inputs[0].name) {
        params_set_int(&params, arena, "remaproughness", TYPE_BOOL, false);
    }
    return material_create(source->load, type, &params);
}

static Material *mixed(const Source *source, Material *first, Material *second, Node amount) {
    Vec3 fraction;
    if (!first || !second) {
        return NULL;
    }
    if (graph_constant(source->graph, amount, &fraction) && (fraction[0] <= 0 || fraction[0] >= 1)) {
        return fraction[0] <= 0 ? first : second;
    }
    return material_mix(source->load, first, second, amount, source->imported->place);
}

// glTF packs roughness and metalness into the green and blue of one picture. Other formats have a grey one for each.
static Node packed_fraction(const Source *source, float factor, enum aiTextureType kind, TextureChannel gltf_channel) {
    Node scale = graph_scalar(source->graph, saturate(factor));
    Node image = picture(source, kind, source->imported->is_gltf ? gltf_channel : TEXTURE_RED, true);
    if (source->imported->is_gltf) {
        return times(source, scale,
                     image != NO_NODE ? image : picture(source, aiTextureType_UNKNOWN, gltf_channel, true));
    }
    return image != NO_NODE ? image : scale;
}

static Material *physical_material(const Source *source) {
    Graph *graph = source->graph;
    Node base = base_color(source);
    Node one = graph_scalar(graph, 1);
    Node roughness = packed_fraction(source, number(source, AI_MATKEY_ROUGHNESS_FACTOR, 0.5f),
                                     aiTextureType_DIFFUSE_ROUGHNESS, TEXTURE_GREEN);
    Node alpha = GRAPH_APPLY(graph, "*", roughness, roughness);
    Material *dielectric = create(source, "uber", (Input[]){{"Kd", base}, {"Ks", one}, {"roughness", alpha}, {0}});

    float transmission = number(source, AI_MATKEY_TRANSMISSION_FACTOR, 0);
    if (transmission > 0) {
        Node index = graph_scalar(graph, maxf(number(source, AI_MATKEY_REFRACTI, 1.5f), 1));
        const Input solid[] = {{"Kt", base}, {"uroughness", alpha}, {"vroughness", alpha}, {"eta", index}, {0}};
        bool is_solid = number(source, AI_MATKEY_VOLUME_THICKNESS_FACTOR, 0) > 0;
        Material *glass = is_solid ? create(source, "glass", solid) : create(source, "thindielectric", (Input[]){{0}});
        dielectric = mixed(source, dielectric, glass, graph_scalar(graph, transmission));
    }
    Node metalness =
        packed_fraction(source, number(source, AI_MATKEY_METALLIC_FACTOR, 0), aiTextureType_METALNESS, TEXTURE_BLUE);
    Material *metal = create(source, "conductor", (Input[]){{"reflectance", base}, {"roughness", alpha}, {0}});
    return mixed(source, dielectric, metal, metalness);
}

// An exponent n matches microfacets of alpha sqrt(2 / (n + 2)) (Walter et al. 2007).
static Material *phong_material(const Source *source) {
    float exponent = maxf(number(source, AI_MATKEY_SHININESS, 0), 0);
    float gloss = number(source, AI_MATKEY_GLOSSINESS_FACTOR, -1);
    float alpha = gloss >= 0 ? square(1 - saturate(gloss)) : sqrtf(2 / (exponent + 2));
    Vec3 specular = vec3_clamp(color(source, AI_MATKEY_COLOR_SPECULAR, vec3_splat(0)), 0, 1);
    const Input inputs[] = {
        {"Kd", base_color(source)},
        {"Ks", tinted(source, specular, picture(source, aiTextureType_SPECULAR, TEXTURE_COLOR, false))},
        {"roughness", graph_scalar(source->graph, alpha)},
        {0},
    };
    return create(source, "uber", inputs);
}

Material *imported_material(const Imported *imported, const struct aiMaterial *material) {
    Source source = {imported, material, imported->load, imported->load->graph};
    // Assimp gives every OBJ material a roughness of 0 or 1 and a metalness of 0, whether the file has them or not.
    bool is_physical = imported->is_gltf ? number(&source, AI_MATKEY_GLOSSINESS_FACTOR, -1) < 0
                                         : number(&source, AI_MATKEY_METALLIC_FACTOR, 0) > 0 ||
                                               imported_picture(imported, material, aiTextureType_METALNESS) ||
                                               imported_picture(imported, material, aiTextureType_DIFFUSE_ROUGHNESS);
    return is_physical ? physical_material(&source) : phong_material(&source);
}
