// The materials of a model that Assimp has read.
#include "formats/mesh/assimp.h"
#include "formats/mesh/phong.h"

#include <stdlib.h>

// Assimp's keys are macros for three arguments, of which the first is enough.
#define KEY(...) FIRST_OF(__VA_ARGS__)
#define FIRST_OF(first, ...) first

static const char *const keys[PHONG_VALUES] = {
    [PHONG_DIFFUSE] = KEY(AI_MATKEY_COLOR_DIFFUSE),     [PHONG_SPECULAR] = KEY(AI_MATKEY_COLOR_SPECULAR),
    [PHONG_EMISSION] = KEY(AI_MATKEY_COLOR_EMISSIVE),   [PHONG_EXPONENT] = KEY(AI_MATKEY_SHININESS),
    [PHONG_OPACITY] = KEY(AI_MATKEY_OPACITY),           [PHONG_METALNESS] = KEY(AI_MATKEY_METALLIC_FACTOR),
    [PHONG_ROUGHNESS] = KEY(AI_MATKEY_ROUGHNESS_FACTOR)};

// Of two kinds for one value, the later wins.
static const struct {
    enum aiTextureType kind;
    PhongValue value;
} kinds[] = {{aiTextureType_DIFFUSE, PHONG_DIFFUSE},      {aiTextureType_BASE_COLOR, PHONG_DIFFUSE},
             {aiTextureType_SPECULAR, PHONG_SPECULAR},    {aiTextureType_EMISSIVE, PHONG_EMISSION},
             {aiTextureType_NORMAL_CAMERA, PHONG_NORMAL}, {aiTextureType_NORMALS, PHONG_NORMAL},
             {aiTextureType_HEIGHT, PHONG_BUMP},          {aiTextureType_OPACITY, PHONG_OPACITY},
             {aiTextureType_METALNESS, PHONG_METALNESS},  {aiTextureType_DIFFUSE_ROUGHNESS, PHONG_ROUGHNESS}};

static PictureFile *copy_embedded(const ModelRequest *request, const struct aiTexture *texture) {
    Load *load = request->load;
    if (texture->mHeight == 0) { // a whole file, of mWidth bytes
        Bytes file = {arena_copy(load->arena, texture->pcData, texture->mWidth), texture->mWidth};
        return texture_embedded_file(
            load->graph, arena_format(load->arena, "%s: embedded.%.8s", request->path, texture->achFormatHint), file,
            request->place);
    }
    size_t count = (size_t)texture->mWidth * texture->mHeight;
    RawImage image = {(int)texture->mWidth, (int)texture->mHeight, 4, ARENA_ARRAY(load->arena, uint8_t, 4 * count),
                      .is_srgb = true};
    for (size_t i = 0; i < count; i++) {
        struct aiTexel texel = texture->pcData[i];
        memcpy(image.bytes + 4 * i, (uint8_t[]){texel.r, texel.g, texel.b, texel.a}, 4);
    }
    return texture_file_of_pixels(load->graph, &image);
}

// An embedded one goes by "*NUMBER", or by the name that it had before.
static bool find_picture(const ModelRequest *request, const struct aiScene *scene, const char *name,
                         PictureFile **embedded, PictureFile **file) {
    unsigned long number = name[0] == '*' ? strtoul(name + 1, NULL, 10) : scene->mNumTextures;
    for (unsigned i = 0; i < scene->mNumTextures; i++) {
        if (i == number || strcmp(path_last_name(scene->mTextures[i]->mFilename.data), path_last_name(name)) == 0) {
            *file = embedded[i] = embedded[i] ? embedded[i] : copy_embedded(request, scene->mTextures[i]);
            return true;
        }
    }
    return model_find_picture(request, arena_format(request->load->arena, "%s", name), file);
}

static PhongMap map_of(const struct aiMaterial *material, enum aiTextureType kind) {
    PhongMap map = PHONG_MAP;
    const struct aiMaterialProperty *property = NULL;
    struct aiUVTransform given;
    aiGetMaterialProperty(material, AI_MATKEY_UVTRANSFORM(kind, 0), &property);
    if (property && property->mDataLength == sizeof given) {
        memcpy(&given, property->mData, sizeof given);
        map.scale = vec3(given.mScaling.x, given.mScaling.y, 1);
        map.offset = vec3(given.mTranslation.x, given.mTranslation.y, 0);
    }
    int mode = aiTextureMapMode_Wrap;
    aiGetMaterialIntegerArray(material, AI_MATKEY_MAPPINGMODE_U(kind, 0), &mode, NULL);
    map.clamps = mode == aiTextureMapMode_Clamp;
    return map;
}

bool assimp_look(const ModelRequest *request, const struct aiScene *scene, const struct aiMaterial *material,
                 bool has_colors, PictureFile **embedded, ModelLook *look) {
    struct aiString name = {0};
    aiGetMaterialString(material, AI_MATKEY_NAME, &name);
    if (strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) == 0 &&
        aiGetMaterialTextureCount(material, aiTextureType_DIFFUSE) == 0) {
        return model_plain_look(request->load, has_colors, NULL, look);
    }
    Phong phong = {arena_string(request->load->arena, name.data, name.length)};
    for (PhongValue value = 0; value < PHONG_VALUES; value++) {
        float numbers[4] = {0};
        unsigned count = COUNT_OF(numbers);
        phong.is_given[value] =
            keys[value] && aiGetMaterialFloatArray(material, keys[value], 0, 0, numbers, &count) == aiReturn_SUCCESS &&
            vec3_is_finite(vec3_load(numbers));
        phong.values[value] = vec3_load(numbers);
    }
    // Some readers give every material these two, whether the file has them or not.
    phong.is_given[PHONG_METALNESS] &= phong.values[PHONG_METALNESS][0] > 0;
    phong.is_given[PHONG_ROUGHNESS] &= phong.is_given[PHONG_METALNESS];
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (aiGetMaterialString(material, AI_MATKEY_TEXTURE(kinds[i].kind, 0), &name) == aiReturn_SUCCESS &&
            name.length > 0) {
            phong.maps[kinds[i].value] = map_of(material, kinds[i].kind);
            if (!find_picture(request, scene, name.data, embedded, &phong.maps[kinds[i].value].file)) {
                return false;
            }
        }
    }
    return phong_look(request, &phong, NULL, has_colors, look);
}
