// formats/gltf/document.h: a glTF file as tinygltf has read it, with its compressed data unpacked. C and C++ both read
// this.
//
// An index is -1 if it is absent. None is checked, but each view lies within its buffer.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GLTF_LIST(Type)                                                                                                \
    struct {                                                                                                           \
        const Type *items;                                                                                             \
        size_t count;                                                                                                  \
    }

typedef GLTF_LIST(double) GltfNumbers;
typedef GLTF_LIST(int) GltfIndices;
typedef GLTF_LIST(char *const) GltfNames;

typedef struct GltfView {
    const uint8_t *bytes;
    size_t size, stride;
} GltfView;

typedef struct GltfAccessor {
    int view, component_type, width;
    size_t offset, count;
    bool is_normalized;
    int sparse_count, index_view, index_offset, index_type, value_view, value_offset;
} GltfAccessor;

typedef struct GltfAttribute {
    const char *name;
    int accessor;
} GltfAttribute;
typedef GLTF_LIST(GltfAttribute) GltfAttributes;

typedef struct GltfVariant {
    int variant, material;
} GltfVariant;

typedef struct GltfPrimitive {
    GltfAttributes attributes;
    GLTF_LIST(GltfAttributes) targets;
    GLTF_LIST(GltfVariant) variants;
    int indices, material, mode;
} GltfPrimitive;

typedef struct GltfMesh {
    const char *name;
    GLTF_LIST(GltfPrimitive) primitives;
    GltfNumbers weights;
} GltfMesh;

typedef struct GltfNode {
    const char *name;
    int mesh, skin, camera, light;
    bool is_hidden;
    GltfIndices children;
    GltfNumbers translation, rotation, scale, matrix, weights;
    GltfAttributes instancing;
} GltfNode;

typedef struct GltfSkin {
    GltfIndices joints;
    int inverse_binds;
} GltfSkin;

typedef struct GltfChannel {
    int node, input, output;
    const char *path, *interpolation;
} GltfChannel;

typedef struct GltfAnimation {
    const char *name;
    GLTF_LIST(GltfChannel) channels;
} GltfAnimation;

typedef struct GltfCamera {
    const char *name;
    bool is_orthographic;
    double yfov, aspect, ymag;
} GltfCamera;

typedef struct GltfLight {
    const char *type;
    GltfNumbers color;
    double intensity, range, inner_angle, outer_angle;
} GltfLight;

// A material's numbers, by paths such as "baseColorTexture.index" and "KHR_materials_ior.ior". Each object within its
// extensions also has an entry of its own.
typedef struct GltfProperty {
    const char *path;
    GltfNumbers numbers;
} GltfProperty;

typedef struct GltfMaterial {
    const char *name, *alpha_mode;
    GLTF_LIST(GltfProperty) properties;
} GltfMaterial;

typedef struct GltfTexture {
    int image, wrap_s, wrap_t, mag_filter;
} GltfTexture;

typedef struct GltfImage {
    const char *uri; // of a file; else empty
    GltfView contents;
} GltfImage;

typedef struct GltfDocument {
    GltfNames extensions_used, extensions_required, variants;
    GltfIndices roots;
    bool has_scene, is_from_blender;
    GLTF_LIST(GltfView) views;
    GLTF_LIST(GltfAccessor) accessors;
    GLTF_LIST(GltfMesh) meshes;
    GLTF_LIST(GltfNode) nodes;
    GLTF_LIST(GltfSkin) skins;
    GLTF_LIST(GltfAnimation) animations;
    GLTF_LIST(GltfCamera) cameras;
    GLTF_LIST(GltfLight) lights;
    GLTF_LIST(GltfMaterial) materials;
    GLTF_LIST(GltfTexture) textures;
    GLTF_LIST(GltfImage) images;
} GltfDocument;

typedef struct GltfRequest {
    const uint8_t *bytes;
    size_t size;
    size_t most_unpacked_bytes;
    // Gives a file that the document names. The bytes last until the reading is over.
    bool (*open)(void *user, const char *name, const uint8_t **bytes, size_t *size);
    void *user;
    char error[400];
} GltfRequest;

// No exception leaves these. The first gives NULL on failure.
typedef struct GltfBridge {
    GltfDocument *(*read)(GltfRequest *request);
    void (*release)(void *document);
} GltfBridge;
