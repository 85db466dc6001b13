// formats/mesh/assimp_materials.h: the materials and pictures of a model that Assimp has read.
#pragma once

#include "base/map.h"
#include "image/image.h"
#include "materials/material.h"

#include <assimp/scene.h>

typedef struct Imported {
    const struct aiScene *scene;
    const char *path;
    Load *load;
    Place place;
    bool is_gltf;
    bool has_colors; // some mesh has vertex colours
    Map pictures;    // by the name that materials give
} Imported;

// Reads, in parallel, the pictures that the materials use. One that is missing or unreadable is a warning, and one
// outside the scope an error.
MUST_USE bool imported_read_pictures(Imported *imported);

// The material's first picture of a kind, or NULL.
const RawImage *imported_picture(const Imported *imported, const struct aiMaterial *material, enum aiTextureType kind);

// From a mesh's uv, as x and y, to the material's pictures, all of which follow the first that has a transform.
Transform imported_uv_transform(const Imported *imported, const struct aiMaterial *material);

// The nearest of Shoal's materials. On failure, reports and returns NULL.
MUST_USE Material *imported_material(const Imported *imported, const struct aiMaterial *material);
