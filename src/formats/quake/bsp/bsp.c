// formats/quake/bsp/bsp.c: reads Quake's maps: BSP29, and BSP2 and 2PSB, which have wider numbers.
#include "formats/quake/bsp/bsp_light.h"
#include "formats/quake/bsp/bsp_textures.h"

enum {
    ENTITIES,
    PLANES,
    TEXTURES,
    VERTICES,
    VISIBILITY,
    NODES,
    TEXINFO,
    FACES,
    LIGHTING,
    CLIPNODES,
    LEAVES,
    MARKS,
    EDGES,
    SURFEDGES,
    MODELS,
    LUMP_COUNT
};
enum { BSP29, BSP2, BSP2_SHORT_BOUNDS, VARIANT_COUNT };
enum { CONTENTS_EMPTY = -1, CONTENTS_SOLID = -2, CONTENTS_WATER = -3, CONTENTS_SKY = -6 };
enum { VERSION = 29, DEEPEST_NODE = 4096 };

static const struct {
    const char *name;
    size_t sizes[VARIANT_COUNT];
} LUMPS[LUMP_COUNT] = {
    [ENTITIES] = {"the entities lump", {1, 1, 1}},     [PLANES] = {"the planes lump", {20, 20, 20}},
    [TEXTURES] = {"the textures lump", {1, 1, 1}},     [VERTICES] = {"the vertices lump", {12, 12, 12}},
    [VISIBILITY] = {"the visibility lump", {1, 1, 1}}, [NODES] = {"the nodes lump", {24, 44, 32}},
    [TEXINFO] = {"the texinfo lump", {40, 40, 40}},    [FACES] = {"the faces lump", {20, 28, 28}},
    [LIGHTING] = {"the lighting lump", {1, 1, 1}},     [CLIPNODES] = {"the clipnodes lump", {1, 1, 1}},
    [LEAVES] = {"the leaves lump", {28, 44, 32}},      [MARKS] = {"the marksurfaces lump", {1, 1, 1}},
    [EDGES] = {"the edges lump", {4, 8, 8}},           [SURFEDGES] = {"the surfedges lump", {4, 4, 4}},
    [MODELS] = {"the models lump", {64, 64, 64}},
};

typedef struct BspReader {
    Assets *assets;
    Load *load;
    Level *level;
    int variant;
    Lump lumps[LUMP_COUNT];
    BspTextures textures;
    BspLight light;
} BspReader;

static bool check_read(const BspReader *bsp, const Reader *reader, int lump) {
    return field_check_read(&bsp->level->file, bsp->load->diag, reader, LUMPS[lump].name);
}

// Opens a record that another lump, `user`, names.
static bool follow(const BspReader *bsp, int user, int lump, int64_t index, Reader *record) {
    *record = lump_record(&bsp->lumps[lump], index);
    return !record->overrun ||
           diag_error(bsp->load->diag, PLACE_FILE(bsp->level->file.shown), "%s names record %lld of %s, which has %lld",
                      LUMPS[user].name, (long long)index, LUMPS[lump].name, (long long)bsp->lumps[lump].count);
}

static int64_t read_index(const BspReader *bsp, Reader *reader) {
    return bsp->variant == BSP29 ? reader_u16(reader) : reader_u32(reader);
}

static bool read_header(BspReader *bsp) {
    const GameFile *file = &bsp->level->file;
    Reader header = {.bytes = file->bytes};
    int32_t version = reader_i32(&header);
    bsp->variant = file->bytes.data[0] == 'B' ? BSP2 : BSP29;
    bsp->variant = file->bytes.data[0] == '2' ? BSP2_SHORT_BOUNDS : bsp->variant;
    bsp->level->format = (const char *[]){"BSP29", "BSP2", "2PSB"}[bsp->variant];
    if (bsp->variant == BSP29 && version != VERSION) {
        return diag_error(bsp->load->diag, PLACE_FILE(file->shown), "the version is %d, Half-Life's; Quake's is 29",
                          version);
    }
    for (int i = 0; i < LUMP_COUNT; i++) {
        if (!lump_open(file, bsp->load->diag, &header, LUMPS[i].name, LUMPS[i].sizes[bsp->variant], &bsp->lumps[i])) {
            return false;
        }
    }
    return field_check(file, bsp->load->diag, "the count of the models lump", bsp->lumps[MODELS].count, 1, INT32_MAX);
}

static size_t end_of_lumps(const BspReader *bsp) {
    size_t end = 0;
    for (const Lump *lump = bsp->lumps; lump < bsp->lumps + LUMP_COUNT; lump++) {
        Bytes bytes = lump->reader.bytes;
        end = bytes.size > 0 ? MAX(end, (size_t)(bytes.data - bsp->level->file.bytes.data) + bytes.size) : end;
    }
    return end;
}

static const char *sky_box_of(const Entity *world) {
    static const char *const keys[] = {"sky", "_sky", "skyname", "_skyname", "qlsky", "_qlsky"};
    const char *name = NULL;
    for (size_t i = 0; i < COUNT_OF(keys) && !(name && *name); i++) {
        name = entity_text(world, keys[i]);
    }
    return name;
}

static int contents_at(const BspReader *bsp, int64_t node, Vec3 point) {
    for (int depth = 0; node >= 0 && depth < DEEPEST_NODE; depth++) {
        Reader record = lump_record(&bsp->lumps[NODES], node);
        Reader plane = lump_record(&bsp->lumps[PLANES], reader_i32(&record));
        Vec3 normal = field_vector(&plane);
        bool is_behind = vec3_dot(normal, point) < field_number(&plane);
        int64_t children[2] = {read_index(bsp, &record), 0};
        children[1] = read_index(bsp, &record);
        if (record.overrun || plane.overrun) {
            return CONTENTS_SOLID;
        }
        node = children[is_behind]; // leaves count down from the largest number
        node -= node < bsp->lumps[NODES].count ? 0 : INT64_C(1) << (bsp->variant == BSP29 ? 16 : 32);
    }
    Reader leaf = lump_record(&bsp->lumps[LEAVES], -1 - node);
    return reader_i32(&leaf);
}

// Of the two coincident surfaces of a liquid or of the sky, the one to keep faces away from it.
static bool is_outer_twin(const BspReader *bsp, int64_t root, Vec3 middle, Vec3 normal, DescriptionKind kind) {
    const float step = 0.25f;
    int ahead = contents_at(bsp, root, middle + step * normal);
    int behind = contents_at(bsp, root, middle - step * normal);
    bool is_wet_ahead = ahead <= CONTENTS_WATER && ahead >= CONTENTS_SKY;
    bool is_wet_behind = behind <= CONTENTS_WATER && behind >= CONTENTS_SKY;
    if (is_wet_ahead != is_wet_behind) {
        return is_wet_behind;
    }
    if ((ahead == CONTENTS_SOLID) != (behind == CONTENTS_SOLID)) {
        return behind == CONTENTS_SOLID;
    }
    return kind == DESCRIPTION_SKY || vec3_dot(normal, vec3(0.01f, 0.1f, 1)) > 0;
}

static bool read_face(const BspReader *bsp, Reader record, BspFace *face) {
    int64_t plane_index = read_index(bsp, &record);
    bool is_reversed = read_index(bsp, &record) != 0;
    face->first_edge = reader_i32(&record);
    face->edge_count = read_index(bsp, &record);
    Reader plane;
    Reader texinfo;
    if (!follow(bsp, FACES, PLANES, plane_index, &plane) ||
        !follow(bsp, FACES, TEXINFO, read_index(bsp, &record), &texinfo)) {
        return false;
    }
    for (int i = 0; i < FACE_STYLES; i++) {
        face->styles[i] = reader_u8(&record);
    }
    face->light_offset = reader_i32(&record);
    face->normal = field_vector(&plane) * (is_reversed ? -1.0f : 1.0f);
    for (int i = 0; i < 2; i++) {
        face->axes[i] = field_vector(&texinfo);
        face->axes[i][3] = field_number(&texinfo);
    }
    face->texture = reader_i32(&texinfo);
    face->texture = face->texture >= 0 && face->texture < bsp->textures.count ? face->texture : bsp->textures.count;
    return check_read(bsp, &plane, PLANES) && check_read(bsp, &texinfo, TEXINFO) &&
           level_check_size(bsp->level, (size_t)face->edge_count, bsp->load->diag);
}

static bool read_corner(const BspReader *bsp, int64_t surfedge_index, Vec3 *position) {
    Reader surfedge;
    Reader edge;
    Reader vertex;
    if (!follow(bsp, FACES, SURFEDGES, surfedge_index, &surfedge)) {
        return false;
    }
    int64_t signed_edge = reader_i32(&surfedge);
    if (!follow(bsp, SURFEDGES, EDGES, signed_edge < 0 ? -signed_edge : signed_edge, &edge)) {
        return false;
    }
    int64_t start = read_index(bsp, &edge);
    if (!follow(bsp, EDGES, VERTICES, signed_edge < 0 ? read_index(bsp, &edge) : start, &vertex)) {
        return false;
    }
    *position = field_vector(&vertex);
    return check_read(bsp, &vertex, VERTICES);
}

// Sets the texture coordinates of the face's vertices, and returns its lightmap.
static Lightmap lay_out(const BspReader *bsp, const BspFace *face, LevelVertex *vertices) {
    const Texels *texels = &bsp->textures.list[face->texture].texels;
    for (LevelVertex *vertex = vertices; vertex < vertices + face->edge_count; vertex++) {
        vertex->uv = (Vec2){texture_coordinate(face->axes[0], vertex->position) / (float)texels->width,
                            1 - texture_coordinate(face->axes[1], vertex->position) / (float)texels->height};
    }
    return bsp_light_lay_out(&bsp->light, face, vertices);
}

static bool add_face(BspReader *bsp, const BspFace *face, uint32_t submodel, int64_t root) {
    Level *level = bsp->level;
    Arena *arena = bsp->load->arena;
    uint32_t first = (uint32_t)level->vertices.count;
    Vec3 middle = vec3_splat(0);
    for (int64_t i = 0; i < face->edge_count; i++) {
        LevelVertex vertex = {0};
        if (!read_corner(bsp, face->first_edge + i, &vertex.position)) {
            return false;
        }
        ARRAY_PUSH(arena, &level->vertices, vertex);
        middle += vertex.position / (float)face->edge_count;
        level->bounds = bounds_with(level->bounds, vertex.position);
    }
    if (face->edge_count < 3) {
        return true;
    }
    level->triangle_count += (uint64_t)face->edge_count - 2;
    const MaterialDescription **description = &level->descriptions.items[face->texture];
    if (!*description) {
        *description = bsp_textures_description(&bsp->textures, face->texture, bsp->assets,
                                                sky_box_of(level->entities.list.items));
    }
    if ((*description)->kind == DESCRIPTION_HIDDEN ||
        ((*description)->is_twin && !is_outer_twin(bsp, root, middle, face->normal, (*description)->kind))) {
        return true;
    }
    bool has_light = (*description)->kind == DESCRIPTION_SOLID && !(*description)->is_twin;
    LevelFace added = {(uint32_t)face->texture, submodel, has_light, lay_out(bsp, face, level->vertices.items + first)};
    ARRAY_PUSH(arena, &level->faces, added);
    for (uint32_t i = 2; i < face->edge_count; i++) {
        level_add_triangle(level, arena, first, first + i - 1, first + i);
    }
    return true;
}

static bool read_submodel(BspReader *bsp, uint32_t submodel) {
    Reader record = lump_record(&bsp->lumps[MODELS], submodel);
    Bounds *bounds = &bsp->level->submodels[submodel].bounds;
    bounds->low = field_vector(&record) - 1; // the game widens it so
    bounds->high = field_vector(&record) + 1;
    field_skip(&record, 12); // origin
    int64_t root = reader_i32(&record);
    field_skip(&record, 16); // the roots for collisions, and a count of leaves
    int64_t first = reader_i32(&record);
    int64_t count = reader_i32(&record);
    bool is_read = check_read(bsp, &record, MODELS);
    for (int64_t i = first; is_read && i < first + count; i++) {
        Reader face_record;
        BspFace face = {i};
        is_read = follow(bsp, MODELS, FACES, i, &face_record) && read_face(bsp, face_record, &face) &&
                  add_face(bsp, &face, submodel, root);
    }
    return is_read;
}

Level *bsp_read(Assets *assets, const GameFile *file) {
    Load *load = assets->load;
    Level *level = ARENA_NEW(load->arena, Level);
    *level = (Level){.file = *file, .bounds = bounds_empty()};
    BspReader bsp = {.assets = assets, .load = load, .level = level};
    if (!read_header(&bsp) || !entities_read(assets, bsp.lumps[ENTITIES].reader.bytes, file, &level->entities) ||
        !bsp_textures_read(file, &bsp.lumps[TEXTURES], load, &bsp.textures) || !bitmap_need_palette(assets, file)) {
        return NULL;
    }

    for (int i = 0; i <= bsp.textures.count; i++) {
        ARRAY_PUSH(load->arena, &level->descriptions, NULL);
    }
    level->face_count = (uint64_t)bsp.lumps[FACES].count;
    bsp.light = bsp_light_find(assets, level, bsp.lumps[LIGHTING].reader, end_of_lumps(&bsp));
    level->has_light = bsp.light.samples.bytes.size > 0;
    level->submodel_count = (uint32_t)bsp.lumps[MODELS].count;
    level->submodels = ARENA_ARRAY(load->arena, Submodel, level->submodel_count);
    for (uint32_t i = 0; i < level->submodel_count; i++) {
        if (!read_submodel(&bsp, i)) {
            return NULL;
        }
    }
    return level;
}
