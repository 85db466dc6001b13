// formats/quake/bsp/level.h: a map of either game, as triangles with descriptions and baked light, and its entities.
//
// In the map's own coordinates, with front faces counter-clockwise.
#pragma once

#include "formats/quake/bsp/entities.h"
#include "formats/quake/materials/description.h"

typedef struct LevelVertex {
    Vec3 position;
    Vec3 normal; // zero on a flat face
    Vec3 light;  // baked, as displayed; for a face without a lightmap
    Vec2 uv;
    Vec2 light_uv; // in the lightmap's texels
} LevelVertex;

typedef struct Lightmap {
    const uint8_t *texels; // or NULL
    int width, height, channels;
    unsigned layers; // a bit for each of the pictures that follow each other and is to be added
    float unit;      // the value that shows a texture as it is
    bool is_e5bgr9;  // its four bytes are then three mantissas and an exponent, and 1 is the unit
} Lightmap;

typedef struct LevelFace {
    uint32_t description; // among the level's
    uint32_t submodel;    // 0 is the world; the others belong to entities
    bool has_light;       // baked, in the lightmap or at the vertices
    Lightmap lightmap;
} LevelFace;

typedef struct LevelTriangle {
    uint32_t corners[3]; // no vertex serves two faces
    uint32_t face;
} LevelTriangle;

// The world, or the brushes of one entity.
typedef struct Submodel {
    Bounds bounds;
    Vec3 offset;       // by which it has been moved
    size_t first, end; // among `every_triangle`
} Submodel;

// One of Quake III's boxes of fog.
typedef struct LevelFog {
    Bounds bounds;
    Vec3 color;  // as displayed
    float depth; // at which it hides all
} LevelFog;

typedef ARRAY(LevelTriangle) LevelTriangles;

typedef struct Level {
    GameFile file;
    const char *format;
    bool is_quake3;
    bool has_light; // some was baked
    Entities entities;
    ARRAY(const MaterialDescription *) descriptions;
    ARRAY(LevelVertex) vertices;
    ARRAY(LevelFace) faces;
    LevelTriangles triangles;      // that show when the game starts
    LevelTriangles every_triangle; // by submodel
    ARRAY(LevelFog) fogs;
    Submodel *submodels;
    uint32_t submodel_count;

    // The file's own figures.
    uint64_t face_count, triangle_count;
    Bounds bounds;
} Level;

bool level_recognise(Bytes start);

// On failure, these report the lump at fault and return NULL. `level_read` also arranges the level.
MUST_USE Level *level_read(Assets *assets, const GameFile *file);
MUST_USE Level *bsp_read(Assets *assets, const GameFile *file);
MUST_USE Level *ibsp_read(Assets *assets, const GameFile *file);

// Leaves out triggers, and puts doors, platforms and trains where they are when the game starts.
void level_arrange(Level *level, Load *load);

// Whether the entity is there in a game of normal skill, or in a deathmatch if the map has no monsters.
bool level_spawns(const Level *level, const Entity *entity);

// For the readers: adds a triangle, given clockwise, to the last face. One without area is left out.
void level_add_triangle(Level *level, Arena *arena, uint32_t a, uint32_t b, uint32_t c);

// Reports, and returns false, if the level has grown past any real map's size.
MUST_USE bool level_check_size(const Level *level, size_t more_vertices, Diag *diag);

void level_corners(const Level *level, uint32_t triangle, Vec3 corners[3]);
const MaterialDescription *level_description(const Level *level, uint32_t triangle);

// Linear, and 1 where the game shows a texture as it is. `weights` are those of corners 1 and 2.
Vec3 level_baked_light(const Level *level, uint32_t triangle, Vec2 weights);

// Those of a submodel, whether it shows or not.
LevelTriangles level_submodel(const Level *level, uint32_t submodel);

// Of the triangles with each description, in the order of the descriptions; NULL where there are none.
MUST_USE Mesh **level_meshes(const Level *level, LevelTriangles triangles, Arena *arena);
