// A material's numbers and pictures.
#include "formats/gltf/gltf.h"

#include <stdlib.h>

enum { NEAREST = 9728, CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };

static const GltfProperty *find(const MaterialDescription *description, const char *path, const char *member) {
    size_t length = strlen(path);
    for (size_t i = 0; i < description->material->properties.count; i++) {
        const GltfProperty *property = &description->material->properties.items[i];
        if (strncmp(property->path, path, length) == 0 && strcmp(property->path + length, member) == 0) {
            return property;
        }
    }
    return NULL;
}

static float member_number(const MaterialDescription *description, const char *path, const char *member, size_t place,
                           float fallback) {
    const GltfProperty *property = find(description, path, member);
    return property && place < property->numbers.count ? (float)fmax(fmin(property->numbers.items[place], 1e9), -1e9)
                                                       : fallback;
}

bool description_has(const MaterialDescription *description, const char *path) {
    return find(description, path, "") != NULL;
}

float description_number(const MaterialDescription *description, const char *path, size_t place, float fallback) {
    return member_number(description, path, "", place, fallback);
}

bool description_has_picture(const MaterialDescription *description, const char *path) {
    return member_number(description, path, ".index", 0, -1) >= 0;
}

static int uv_set_of(const MaterialDescription *description, const char *path) {
    return (int)member_number(description, path, ".KHR_texture_transform.texCoord", 0,
                              member_number(description, path, ".texCoord", 0, 0));
}

int description_uv_set(const MaterialDescription *description) {
    static const char *const paths[] = {"normalTexture", "KHR_materials_clearcoat.clearcoatNormalTexture",
                                        "baseColorTexture"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        if (description_has_picture(description, paths[i])) {
            return uv_set_of(description, paths[i]);
        }
    }
    return 0;
}

// The transform is stated for a v that runs down the picture.
static Node coordinates(const MaterialDescription *description, const char *path) {
    Graph *graph = description->graph;
    int set = uv_set_of(description, path);
    Node uv = set == description->request.uv_set
                  ? graph_apply(graph, "uv", NULL, 0)
                  : graph_attribute(graph, arena_format(description->gltf->scratch, "TEXCOORD_%d", set),
                                    graph_vector(graph, vec3(0, 1, 0)));
    const char *base = arena_format(description->gltf->scratch, "%s.KHR_texture_transform", path);
    float angle = member_number(description, base, ".rotation", 0, 0);
    Transform map = {vec3(cosf(angle), sinf(angle), 0) * member_number(description, base, ".scale", 0, 1),
                     vec3(-sinf(angle), cosf(angle), 0) * member_number(description, base, ".scale", 1, 1)};
    map.origin = vec3(member_number(description, base, ".offset", 0, 0),
                      1 - member_number(description, base, ".offset", 1, 0), 0) -
                 map.y;
    return model_mapped_uv(graph, uv, &map);
}

// A triangle wave, on the axes where `amount` is 1.
static Node mirrored(Graph *graph, Node uv, Vec3 amount) {
    Node one = graph_scalar(graph, 1);
    Node wave = GRAPH_APPLY(graph, "abs",
                            GRAPH_APPLY(graph, "sub", GRAPH_APPLY(graph, "mod", uv, graph_scalar(graph, 2)), one));
    return GRAPH_APPLY(graph, "mix", uv, graph_vector(graph, amount), GRAPH_APPLY(graph, "sub", one, wave));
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

// Leaves it NULL if the file is missing.
static bool find_image(Gltf *gltf, int index) {
    const GltfImage *image = &gltf->document->images.items[index];
    Load *load = gltf->load;
    if (image->uri[0]) {
        return model_find_picture(gltf->request, percent_decoded(image->uri, load->arena), &gltf->images[index]);
    }
    if (image->contents.size == 0) {
        return GLTF_ERROR(gltf, "images[%d] is empty", index);
    }
    Bytes bytes = {arena_copy(load->arena, image->contents.bytes, image->contents.size), image->contents.size};
    const char *kind = bytes.data[0] == 0xff ? "jpg" : bytes.data[0] == 'R' ? "webp" : "png";
    gltf->images[index] = texture_embedded_file(
        load->graph, arena_format(load->arena, "%s: image %d.%s", gltf->request->path, index, kind), bytes,
        gltf->request->place);
    return true;
}

Node description_picture(MaterialDescription *description, const char *path, TextureChannel channel, bool is_data) {
    Gltf *gltf = description->gltf;
    int index = (int)member_number(description, path, ".index", 0, -1);
    description->failed = description->failed || (index >= 0 && !GLTF_HAS(gltf, textures, index));
    const GltfTexture *texture = index >= 0 && !description->failed ? &gltf->document->textures.items[index] : NULL;
    if (texture && texture->image >= 0) {
        description->failed = !GLTF_HAS(gltf, images, texture->image) ||
                              (!gltf->images[texture->image] && !find_image(gltf, texture->image));
    }
    if (!texture || texture->image < 0 || description->failed || !gltf->images[texture->image]) {
        return graph_scalar(description->graph, 1);
    }
    bool repeats_u = texture->wrap_s != CLAMP_TO_EDGE && texture->wrap_s != MIRRORED_REPEAT;
    bool repeats_v = texture->wrap_t != CLAMP_TO_EDGE && texture->wrap_t != MIRRORED_REPEAT;
    TextureOptions options = {channel,
                              texture->mag_filter == NEAREST,
                              repeats_u ? (repeats_v ? MIP_REPEAT : MIP_REPEAT_U)
                                        : (repeats_v ? MIP_REPEAT_V : MIP_CLAMP),
                              is_data,
                              mirrored(description->graph, coordinates(description, path),
                                       vec3(texture->wrap_s == MIRRORED_REPEAT, texture->wrap_t == MIRRORED_REPEAT, 0)),
                              is_data || strcmp(description->material->alpha_mode, "OPAQUE") == 0};
    return texture_from_file(description->graph, gltf->images[texture->image], options);
}
