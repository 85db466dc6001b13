// formats/mesh/phong.h: a material as OBJ, FBX and their like describe one. Private to this folder.
#pragma once

#include "formats/mesh/model.h"

// clang-format off
typedef enum PhongValue {
    PHONG_DIFFUSE, PHONG_SPECULAR, PHONG_AMBIENT, PHONG_EMISSION, PHONG_FILTER, PHONG_EXPONENT, PHONG_INDEX, PHONG_OPACITY, PHONG_CLEARNESS,
    PHONG_MODEL, PHONG_ROUGHNESS, PHONG_METALNESS, PHONG_SHEEN, PHONG_COAT, PHONG_COAT_ROUGHNESS, PHONG_ANISOTROPY, PHONG_TURN, PHONG_BUMP,
    PHONG_NORMAL, PHONG_VALUES,
} PhongValue;
// clang-format on

typedef struct PhongMap {
    PictureFile *file;      // or NULL
    Vec3 scale, offset;     // of the uv
    float base, gain;       // of its values
    float strength;         // of bumps
    TextureChannel channel; // that a number is read from, if it is not TEXTURE_COLOR
    bool clamps;
} PhongMap;

#define PHONG_MAP ((PhongMap){.scale = {1, 1, 1}, .gain = 1, .strength = 1})

typedef struct Phong {
    const char *name;
    Vec3 values[PHONG_VALUES];
    bool is_given[PHONG_VALUES];
    PhongMap maps[PHONG_VALUES];
    bool is_blenders; // which writes its own material into these in a way of its own
} Phong;

// On failure, these report and return false.
// Glass is thin-walled if `mesh`, the first to wear it, is given and is a sheet.
MUST_USE bool phong_look(const ModelRequest *request, const Phong *phong, const Mesh *mesh, bool has_colors,
                         ModelLook *look);

// mtl.c: adds a Phong to `materials`, in the load's arena, for each material of the file.
MUST_USE bool mtl_read(const ModelRequest *request, const char *path, Map *materials);
