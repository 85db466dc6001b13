#include "formats/quake/files.h"

enum { MOST_WALLS = 32, TEXTURE_SIDE = 16, LIGHT_BYTES = 128 * 128 * 3 };

typedef struct Walls {
    Wall list[MOST_WALLS];
    int count, submodel_count;
} Walls;

static Walls walls_of(Room room) {
    const Vec3 x = {256, 0, 0};
    const Vec3 y = {0, 256, 0};
    const Vec3 z = {0, 0, 128};
    const Vec3 low = {-128, -128, 0};
    Walls walls = {{{"grey", low, x, y},
                    {room.ceiling ? room.ceiling : "grey", low + z, y, x},
                    {"grey", low, y, z},
                    {"grey", low + x, z, y},
                    {"grey", low, z, x},
                    {"red", low + y, x, z}},
                   6,
                   1};
    for (const Wall *extra = room.extras; extra && extra->texture; extra++) {
        walls.list[walls.count++] = *extra;
        walls.submodel_count = extra->submodel + 1;
    }
    return walls;
}

static Vec3 wall_normal(const Wall *wall) {
    return vec3_normalize(vec3_cross(wall->across, wall->along));
}

// The two games' records of a submodel start and end alike, with `between` bytes of difference.
static void put_submodels(Blob *lump, const Walls *walls, size_t between, size_t after) {
    for (int submodel = 0, first = 0; submodel < walls->submodel_count; submodel++) {
        Bounds bounds = bounds_empty();
        int count = 0;
        for (const Wall *wall = walls->list + first; first + count < walls->count && wall->submodel == submodel;
             wall++, count++) {
            bounds = bounds_with(bounds_with(bounds, wall->corner), wall->corner + wall->across + wall->along);
        }
        put_vector(lump, bounds.low);
        put_vector(lump, bounds.high);
        put_fill(lump, 0, between);
        PUT_INTS(lump, first, count);
        put_fill(lump, 0, after);
        first += count;
    }
}

static Blob join_lumps(Blob header, const Blob *lumps, int count) {
    size_t offset = header.count + 8 * (size_t)count;
    for (int i = 0; i < count; offset += lumps[i++].count) {
        PUT_INTS(&header, offset, lumps[i].count);
    }
    for (int i = 0; i < count; i++) {
        put_bytes(&header, lumps[i].items, lumps[i].count);
    }
    return header;
}

// A fence is clear on its left half. "absent" has a slot and no texture.
static void put_textures(Blob *lump, const Walls *walls) {
    enum { SIZE = 40 + TEXTURE_SIDE * TEXTURE_SIDE };
    PUT_INTS(lump, walls->count);
    for (int i = 0; i < walls->count; i++) {
        PUT_INTS(lump, strcmp(walls->list[i].texture, "absent") == 0 ? -1 : 4 + 4 * walls->count + i * SIZE);
    }
    for (int i = 0; i < walls->count; i++) {
        const char *name = walls->list[i].texture;
        uint8_t index = strstr(name, "red") ? INDEX_RED : INDEX_GREY;
        index = strstr(name, "sky") || strstr(name, "water") ? INDEX_BLUE : index;
        put_name(lump, name, 16);
        PUT_INTS(lump, TEXTURE_SIDE, TEXTURE_SIDE, 40, 0, 0, 0);
        for (int half = 0; half < 2 * TEXTURE_SIDE; half++) {
            put_fill(lump, *name == '{' && half % 2 == 0 ? INDEX_CLEAR : index, TEXTURE_SIDE / 2);
        }
    }
}

Blob make_bsp(Room room) {
    enum {
        ENTITIES,
        PLANES,
        TEXTURES,
        VERTICES,
        NODES = 5,
        TEXINFO,
        FACES,
        LIGHTING,
        LEAVES = 10,
        EDGES = 12,
        SURFEDGES,
        MODELS,
        COUNT
    };
    Blob lumps[COUNT] = {blob_of_text(room.entities)};
    Walls walls = walls_of(room);
    size_t wide = room.magic ? 4 : 2;
    size_t box = room.magic && *room.magic == 'B' ? 24 : 12;
    put_floats(&lumps[PLANES], (float[]){0, 0, 1, 16, 0}, 5);
    put_fill(&lumps[EDGES], 0, 2 * wide);
    for (int i = 0; i < walls.count; i++) {
        const Wall *wall = &walls.list[i];
        put_vector(&lumps[PLANES], wall_normal(wall));
        put_floats(&lumps[PLANES], (float[]){vec3_dot(wall_normal(wall), wall->corner), 0}, 2);
        const Vec3 corners[] = {wall->corner, wall->corner + wall->along, wall->corner + wall->along + wall->across,
                                wall->corner + wall->across};
        for (int corner = 0; corner < 4; corner++) { // odd edges are stored the other way round
            put_vector(&lumps[VERTICES], corners[corner]);
            put_integer(&lumps[EDGES], 4 * i + (corner + corner % 2) % 4, wide);
            put_integer(&lumps[EDGES], 4 * i + (corner + 1 - corner % 2) % 4, wide);
            PUT_INTS(&lumps[SURFEDGES], (int64_t)(4 * i + corner + 1) * (corner % 2 ? -1 : 1));
        }
        for (int axis = 0; axis < 2; axis++) {
            put_vector(&lumps[TEXINFO], vec3_normalize(axis ? wall->along : wall->across));
            PUT_INTS(&lumps[TEXINFO], 0);
        }
        PUT_INTS(&lumps[TEXINFO], i, 0);
        put_integer(&lumps[FACES], i + 1, wide);
        put_integer(&lumps[FACES], 0, wide);
        PUT_INTS(&lumps[FACES], (int64_t)4 * i);
        put_integer(&lumps[FACES], 4, wide);
        put_integer(&lumps[FACES], i, wide);
        PUT_INTS(&lumps[FACES], 0xffffff00, room.baked ? 0 : -1);
    }
    PUT_INTS(&lumps[NODES], 0);
    for (int leaf = 0; leaf < 2; leaf++) { // air, then water
        put_integer(&lumps[NODES], -1 - leaf, wide);
        PUT_INTS(&lumps[LEAVES], leaf ? -3 : -1);
        put_fill(&lumps[LEAVES], 0, 8 + box + 2 * wide);
    }
    put_fill(&lumps[NODES], 0, box + 2 * wide);
    put_textures(&lumps[TEXTURES], &walls);
    put_fill(&lumps[LIGHTING], (uint8_t)room.baked, room.baked ? 17 * 17 : 0);
    put_submodels(&lumps[MODELS], &walls, 32, 0);
    Blob header = {0};
    put_bytes(&header, room.magic ? room.magic : "\x1d\0\0\0", 4);
    return join_lumps(header, lumps, COUNT);
}

Blob make_ibsp(Room room) {
    enum { ENTITIES, SHADERS, MODELS = 7, VERTICES = 10, INDICES, FACES = 13, LIGHTMAPS, COUNT = 17 };
    Blob lumps[COUNT] = {blob_of_text(room.entities)};
    Walls walls = walls_of(room);
    PUT_INTS(&lumps[INDICES], 0, 6, 8, 0, 8, 2);
    for (int i = 0; i < walls.count; i++) {
        const Wall *wall = &walls.list[i];
        put_name(&lumps[SHADERS], arena_format(workspace.arena, "textures/%s", wall->texture), 72);
        for (int row = 0; row < 3; row++) {
            for (int column = 0; column < 3; column++) {
                Vec2 uv = {(float)column / 2, (float)row / 2};
                Vec3 bulge = wall_normal(wall) * (column == 1 ? wall->bulge : 0);
                put_vector(&lumps[VERTICES], wall->corner + uv.x * wall->across + uv.y * wall->along + bulge);
                put_floats(&lumps[VERTICES], (float[]){uv.x, uv.y, uv.x, uv.y}, 4);
                put_vector(&lumps[VERTICES], wall_normal(wall));
                put_fill(&lumps[VERTICES], (uint8_t)room.baked, 4);
            }
        }
        bool is_patch = wall->bulge != 0;
        PUT_INTS(&lumps[FACES], i, -1, is_patch ? 2 : 1, (int64_t)9 * i, 9, 0, is_patch ? 0 : 6, 0);
        put_fill(&lumps[FACES], 0, 64);
        PUT_INTS(&lumps[FACES], 3, 3);
    }
    put_fill(&lumps[LIGHTMAPS], (uint8_t)room.baked, room.baked ? LIGHT_BYTES : 0);
    put_submodels(&lumps[MODELS], &walls, 0, 8);
    Blob header = blob_of_text("IBSP");
    PUT_INTS(&header, 46);
    return join_lumps(header, lumps, COUNT);
}
