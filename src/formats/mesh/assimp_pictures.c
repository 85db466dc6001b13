#include "formats/mesh/assimp_materials.h"

#include "formats/shape_request.h"

#include <stdlib.h>

static const enum aiTextureType used_kinds[] = {
    aiTextureType_DIFFUSE,   aiTextureType_BASE_COLOR,        aiTextureType_SPECULAR, aiTextureType_EMISSIVE,
    aiTextureType_NORMALS,   aiTextureType_NORMAL_CAMERA,     aiTextureType_HEIGHT,   aiTextureType_OPACITY,
    aiTextureType_METALNESS, aiTextureType_DIFFUSE_ROUGHNESS, aiTextureType_UNKNOWN,
};

typedef struct Picture {
    const Imported *imported;
    const char *name;
    const struct aiTexture *embedded;
    const char *path;
    RawImage image;
    bool is_read;
    const char *reason; // why not
} Picture;

static bool picture_name(const struct aiMaterial *material, enum aiTextureType kind, struct aiString *name) {
    return aiGetMaterialString(material, AI_MATKEY_TEXTURE(kind, 0), name) == aiReturn_SUCCESS && name->length > 0;
}

// By "*NUMBER", or by the name that it had before it was embedded.
static const struct aiTexture *find_embedded(const struct aiScene *scene, const char *name) {
    unsigned long number = name[0] == '*' ? strtoul(name + 1, NULL, 10) : scene->mNumTextures;
    for (unsigned i = 0; i < scene->mNumTextures; i++) {
        if (i == number || strcmp(path_last_name(scene->mTextures[i]->mFilename.data), path_last_name(name)) == 0) {
            return scene->mTextures[i];
        }
    }
    return NULL;
}

static bool decode_embedded(const struct aiTexture *texture, Arena *arena, Diag *diag, RawImage *image) {
    if (texture->mHeight == 0) { // a whole file, of mWidth bytes
        Bytes file = {(const uint8_t *)texture->pcData, texture->mWidth};
        return image_decode_raw(arena_format(arena, "embedded.%.8s", texture->achFormatHint), file, arena, diag, image);
    }
    size_t count = (size_t)texture->mWidth * texture->mHeight;
    *image = (RawImage){.width = (int)texture->mWidth, .height = (int)texture->mHeight, .channels = 4, .is_srgb = true};
    image->bytes = ARENA_ARRAY(arena, uint8_t, 4 * count);
    for (size_t i = 0; i < count; i++) {
        struct aiTexel texel = texture->pcData[i];
        memcpy(image->bytes + 4 * i, (uint8_t[]){texel.r, texel.g, texel.b, texel.a}, 4);
    }
    return true;
}

// glTF names are URIs.
static const char *percent_decoded(const char *name, Arena *arena) {
    char *decoded = arena_string(arena, name, strlen(name));
    char *out = decoded;
    for (; *name; name++) {
        bool is_escape = name[0] == '%' && strspn(name + 1, "0123456789abcdefABCDEF") >= 2;
        *out++ = is_escape ? (char)strtol((char[]){name[1], name[2], 0}, NULL, 16) : name[0];
        name += is_escape ? 2 : 0;
    }
    *out = 0;
    return decoded;
}

// Models often keep the paths of their author's machine, with the pictures beside them or in a folder "textures".
// False, after reporting, if the picture may not be read. One that is not found has no path.
static bool find_file(Picture *picture) {
    Load *load = picture->imported->load;
    Arena *arena = load->arena;
    const char *folder = path_folder(picture->imported->path, arena);
    const char *name = picture->name, *last = path_last_name(name);
    const char *above = arena_format(arena, "../textures/%s", last);
    const char *const tried[] = {name, percent_decoded(name, arena), last, arena_format(arena, "textures/%s", last),
                                 above};
    const char *outside = NULL;
    for (size_t i = 0; !picture->path && i < COUNT_OF(tried); i++) {
        Lookup lookup = finder_look(&load->finder, folder, tried[i]);
        picture->path = lookup.path;
        // The model does not name the folder above, so that is worth a word only if the picture is there.
        outside = outside || (tried[i] == above && !file_find(folder, above, arena)) ? outside : lookup.outside;
    }
    if (picture->path) {
        return finder_admit(&load->finder, picture->path, picture->imported->place);
    }
    return !outside || finder_refuse(&load->finder, name, outside, false, picture->imported->place);
}

// Keeps the last error's words, to repeat in a warning.
static void keep_reason(void *user, Severity severity, const char *message) {
    Picture *picture = user;
    const char *words = strstr(message, "error: ");
    if (severity == SEVERITY_ERROR && words) {
        picture->reason = arena_format(picture->imported->load->arena, "%s", words + strlen("error: "));
    }
}

static bool read_picture(void *data) {
    Picture *picture = data;
    const Imported *imported = picture->imported;
    Load *load = imported->load;
    Diag unheard = {.sink = keep_reason, .user = picture};
    const struct aiTexture *embedded = picture->embedded;
    const char *path = picture->path;
    RawImage *image = &picture->image;
    picture->is_read = embedded ? decode_embedded(embedded, load->arena, &unheard, image)
                                : path && image_read_raw(path, load->arena, &unheard, NO_PLACE, image);
    if (!picture->is_read) {
        diag_warning(load->diag, imported->place, "the picture '%s' of '%s' is left out: %s", picture->name,
                     imported->path, picture->reason ? picture->reason : "it cannot be found");
    }
    return true;
}

bool imported_read_pictures(Imported *imported) {
    Arena *arena = imported->load->arena;
    ShapeJobs jobs = {0};
    for (unsigned i = 0; i < imported->scene->mNumMaterials; i++) {
        for (size_t kind = 0; kind < COUNT_OF(used_kinds); kind++) {
            struct aiString name;
            if (picture_name(imported->scene->mMaterials[i], used_kinds[kind], &name) &&
                !map_get(&imported->pictures, name.data)) {
                Picture *picture = ARENA_NEW(arena, Picture);
                *picture = (Picture){imported, arena_string(arena, name.data, name.length),
                                     find_embedded(imported->scene, name.data)};
                if (!picture->embedded && !find_file(picture)) {
                    return false;
                }
                map_put(&imported->pictures, arena, name.data, picture);
                ARRAY_PUSH(arena, &jobs, (ShapeJob){read_picture, picture});
            }
        }
    }
    return shape_jobs_run(&jobs, imported->load->diag);
}

const RawImage *imported_picture(const Imported *imported, const struct aiMaterial *material, enum aiTextureType kind) {
    struct aiString name;
    const Picture *picture = picture_name(material, kind, &name) ? map_get(&imported->pictures, name.data) : NULL;
    return picture && picture->is_read ? &picture->image : NULL;
}

// Assimp restates KHR_texture_transform about the picture's centre, in a way that its own post-processing does not
// undo. This recovers the file's offset, and applies it with v running down, as glTF's does.
static Transform gltf_uv_transform(const struct aiUVTransform *given) {
    Vec2 scale = {given->mScaling.x, given->mScaling.y};
    float cosine = cosf(-given->mRotation);
    float sine = sinf(-given->mRotation);
    Vec2 offset = {given->mTranslation.x - 0.5f * scale.x * (1 + sine - cosine),
                   0.5f * scale.y * (sine + cosine - 1) + 1 - scale.y - given->mTranslation.y};
    Transform flip = {vec3(1, 0, 0), vec3(0, -1, 0), vec3(0, 0, 1), vec3(0, 1, 0)};
    Transform own = {vec3(cosine, -sine, 0) * scale.x, vec3(sine, cosine, 0) * scale.y, vec3(0, 0, 1),
                     vec3(offset.x, offset.y, 0)};
    Transform flipped = transform_compose(&own, &flip);
    return transform_compose(&flip, &flipped);
}

Transform imported_uv_transform(const Imported *imported, const struct aiMaterial *material) {
    for (size_t kind = 0; kind < COUNT_OF(used_kinds); kind++) {
        const struct aiMaterialProperty *property = NULL;
        struct aiUVTransform given;
        aiGetMaterialProperty(material, AI_MATKEY_UVTRANSFORM(used_kinds[kind], 0), &property);
        if (!property || property->mDataLength != sizeof given) {
            continue;
        }
        memcpy(&given, property->mData, sizeof given);
        if (imported->is_gltf) {
            return gltf_uv_transform(&given);
        }
        return (Transform){vec3(given.mScaling.x, 0, 0), vec3(0, given.mScaling.y, 0), vec3(0, 0, 1),
                           vec3(given.mTranslation.x, given.mTranslation.y, 0)};
    }
    return transform_identity();
}
