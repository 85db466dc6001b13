// formats/quake/bsp/ibsp.c: reads Quake III's maps.
#include "formats/quake/bsp/patch.h"
#include "formats/quake/vfs/fields.h"

enum {
    ENTITIES = 0,
    SHADERS = 1,
    MODELS = 7,
    VERTICES = 10,
    INDICES = 11,
    FACES = 13,
    LIGHTMAPS = 14,
    LUMP_COUNT = 17
};
enum { FACE_PLANAR = 1, FACE_PATCH, FACE_SOUP };
enum { VERSION = 46, LIVE_VERSION = 47, PATH_SIZE = 64, LIGHTMAP_SIDE = 128, NODRAW_FLAG = 0x80, LARGEST_PATCH = 255 };
static const float LIGHT_UNIT = 64; // the game brightens its baked light fourfold

static const struct {
    const char *name;
    size_t size;
} LUMPS[LUMP_COUNT] = {
    {"the entities lump", 1},
    {"the shaders lump", 72},
    {"the planes lump", 1},
    {"the nodes lump", 1},
    {"the leaves lump", 1},
    {"the leaf faces lump", 1},
    {"the leaf brushes lump", 1},
    {"the models lump", 40},
    {"the brushes lump", 1},
    {"the brush sides lump", 1},
    {"the vertices lump", 44},
    {"the indices lump", 4},
    {"the fogs lump", 1},
    {"the faces lump", 104},
    {"the lightmaps lump", (size_t)3 * LIGHTMAP_SIDE *LIGHTMAP_SIDE},
    {"the light grid lump", 1},
    {"the visibility lump", 1},
};

typedef struct IbspReader {
    Assets *assets;
    Load *load;
    Level *level;
    Lump lumps[LUMP_COUNT];
} IbspReader;

typedef struct IbspFace {
    int32_t shader, type, first_vertex, vertex_count, first_index, index_count, lightmap, width, height;
} IbspFace;

static bool check(const IbspReader *bsp, const char *what, int64_t value, int64_t least, int64_t most) {
    return field_check(&bsp->level->file, bsp->load->diag, what, value, least, most);
}

static bool read_header(IbspReader *bsp) {
    const GameFile *file = &bsp->level->file;
    Reader header = {.bytes = file->bytes};
    field_skip(&header, 4);
    int32_t version = reader_i32(&header);
    if (!header.overrun && version != VERSION && version != LIVE_VERSION) {
        return diag_error(bsp->load->diag, PLACE_FILE(file->shown),
                          "the version is %d; only Quake's maps and Quake III's (46) are read", version);
    }
    bsp->level->format = version == VERSION ? "IBSP46" : "IBSP47";
    for (int i = 0; i < LUMP_COUNT; i++) {
        if (!lump_open(file, bsp->load->diag, &header, LUMPS[i].name, LUMPS[i].size, &bsp->lumps[i])) {
            return false;
        }
    }
    return check(bsp, "the count of the models lump", bsp->lumps[MODELS].count, 1, INT32_MAX);
}

// Compilers leave junk in the coordinates and normals that a face does not use, so only the position must be sound.
static bool read_vertex(const IbspReader *bsp, int64_t index, LevelVertex *vertex) {
    Reader record = lump_record(&bsp->lumps[VERTICES], index);
    vertex->position = field_vector(&record);
    if (!field_check_read(&bsp->level->file, bsp->load->diag, &record, LUMPS[VERTICES].name)) {
        return false;
    }
    vertex->uv.x = field_number(&record);
    vertex->uv.y = 1 - field_number(&record);
    vertex->light_uv.x = field_number(&record) * LIGHTMAP_SIDE;
    vertex->light_uv.y = field_number(&record) * LIGHTMAP_SIDE;
    vertex->normal = vec3_normalize_or(field_vector(&record), vec3_splat(0));
    for (int c = 0; c < 3; c++) {
        vertex->light[c] = (float)reader_u8(&record) / LIGHT_UNIT;
    }
    return true;
}

static bool read_face(const IbspReader *bsp, Reader record, IbspFace *face) {
    face->shader = reader_i32(&record);
    field_skip(&record, 4); // fog
    face->type = reader_i32(&record);
    face->first_vertex = reader_i32(&record);
    face->vertex_count = reader_i32(&record);
    face->first_index = reader_i32(&record);
    face->index_count = reader_i32(&record);
    face->lightmap = reader_i32(&record);
    field_skip(&record, 64); // where the lightmap lies
    face->width = reader_i32(&record);
    face->height = reader_i32(&record);
    int64_t vertices = bsp->lumps[VERTICES].count;
    int64_t indices = bsp->lumps[INDICES].count;
    return check(bsp, "a shader number in the faces lump", face->shader, 0, bsp->lumps[SHADERS].count - 1) &&
           check(bsp, "a first vertex in the faces lump", face->first_vertex, 0, vertices) &&
           check(bsp, "a vertex count in the faces lump", face->vertex_count, 0, vertices - face->first_vertex) &&
           check(bsp, "a first index in the faces lump", face->first_index, 0, indices) &&
           check(bsp, "an index count in the faces lump", face->index_count, 0, indices - face->first_index) &&
           level_check_size(bsp->level, (size_t)face->vertex_count + (size_t)face->index_count, bsp->load->diag);
}

static const Finish *finish_of(const IbspReader *bsp, int32_t shader) {
    static const Finish hidden = {.name = "nodraw", .kind = FINISH_HIDDEN};
    const Finish **finish = &bsp->level->finishes.items[shader];
    if (!*finish) {
        Reader record = lump_record(&bsp->lumps[SHADERS], shader);
        const char *name = field_name(&record, PATH_SIZE, bsp->load->arena);
        bool is_hidden = (reader_u32(&record) & NODRAW_FLAG) || strcmp(name, "noshader") == 0;
        *finish = is_hidden ? &hidden : finish_named(bsp->assets, name, NULL);
    }
    return *finish;
}

static bool add_triangles(const IbspReader *bsp, const IbspFace *face, uint32_t first) {
    Reader indices = reader_slice(&bsp->lumps[INDICES].reader, (int64_t)4 * face->first_index, face->index_count, 4);
    for (int32_t i = 0; i < face->index_count / 3; i++) {
        uint32_t corners[3];
        for (int corner = 0; corner < 3; corner++) {
            int32_t index = reader_i32(&indices);
            if (!check(bsp, "a number in the indices lump", index, 0, (int64_t)face->vertex_count - 1)) {
                return false;
            }
            corners[corner] = first + (uint32_t)index;
        }
        level_add_triangle(bsp->level, bsp->load->arena, corners[0], corners[1], corners[2]);
    }
    return true;
}

// Its controls are the level's last vertices, and give way to the surface.
static bool add_patch(const IbspReader *bsp, const IbspFace *face, uint32_t first) {
    Level *level = bsp->level;
    if (!check(bsp, "a patch's width in the faces lump", face->width, 3, LARGEST_PATCH) ||
        !check(bsp, "a patch's height in the faces lump", face->height, 3,
               MIN(face->vertex_count / face->width, LARGEST_PATCH))) {
        return false;
    }
    if (face->width % 2 == 0 || face->height % 2 == 0) {
        return diag_error(bsp->load->diag, PLACE_FILE(level->file.shown),
                          "a patch in the faces lump is %d by %d, but its sides must be odd", face->width,
                          face->height);
    }
    Arena *scratch = arena_create(bsp->load->arena);
    const LevelVertex *controls =
        arena_copy(scratch, level->vertices.items + first, sizeof(LevelVertex) * face->vertex_count);
    level->vertices.count = first;
    bool added = patch_add(level, controls, face->width, face->height, bsp->load);
    arena_destroy(scratch);
    return added;
}

static bool add_face(const IbspReader *bsp, const IbspFace *face, uint32_t submodel) {
    Level *level = bsp->level;
    if (face->type < FACE_PLANAR || face->type > FACE_SOUP) {
        return true;
    }
    uint32_t first = (uint32_t)level->vertices.count;
    for (int32_t i = 0; i < face->vertex_count; i++) {
        LevelVertex vertex = {0};
        if (!read_vertex(bsp, (int64_t)face->first_vertex + i, &vertex)) {
            return false;
        }
        ARRAY_PUSH(bsp->load->arena, &level->vertices, vertex);
        level->bounds = bounds_with(level->bounds, vertex.position);
    }
    level->triangle_count += face->type == FACE_PATCH ? 0 : (uint64_t)face->index_count / 3;
    const Finish *finish = finish_of(bsp, face->shader);
    if (finish->kind == FINISH_HIDDEN) {
        return true;
    }
    Reader lightmap = lump_record(&bsp->lumps[LIGHTMAPS], face->lightmap);
    LevelFace added = {.finish = (uint32_t)face->shader, .submodel = submodel};
    if (!lightmap.overrun) {
        added.lightmap = (Lightmap){lightmap.bytes.data, LIGHTMAP_SIDE, LIGHTMAP_SIDE, 3, 1, LIGHT_UNIT};
    }
    bool has_vertex_light = face->type == FACE_SOUP || bsp->lumps[LIGHTMAPS].count == 0;
    added.has_light = finish->kind == FINISH_SOLID && finish->color && (!lightmap.overrun || has_vertex_light);
    ARRAY_PUSH(bsp->load->arena, &level->faces, added);
    return face->type == FACE_PATCH ? add_patch(bsp, face, first) : add_triangles(bsp, face, first);
}

static bool read_submodel(const IbspReader *bsp, uint32_t submodel) {
    Reader record = lump_record(&bsp->lumps[MODELS], submodel);
    bsp->level->submodels[submodel].low = field_vector(&record);
    bsp->level->submodels[submodel].high = field_vector(&record);
    int64_t first = reader_i32(&record);
    int64_t count = reader_i32(&record);
    int64_t faces = bsp->lumps[FACES].count;
    bool is_read = check(bsp, "a first face in the models lump", first, 0, faces) &&
                   check(bsp, "a face count in the models lump", count, 0, faces - first);
    for (int64_t i = first; is_read && i < first + count; i++) {
        IbspFace face;
        is_read = read_face(bsp, lump_record(&bsp->lumps[FACES], i), &face) && add_face(bsp, &face, submodel);
    }
    return is_read;
}

Level *ibsp_read(Assets *assets, const GameFile *file) {
    Load *load = assets->load;
    Level *level = ARENA_NEW(load->arena, Level);
    *level = (Level){.file = *file, .is_quake3 = true, .has_light = true, .bounds = bounds_empty()};
    IbspReader bsp = {.assets = assets, .load = load, .level = level};
    if (!read_header(&bsp) || !entities_parse(bsp.lumps[ENTITIES].reader.bytes, file, load, &level->entities)) {
        return NULL;
    }
    for (int64_t i = 0; i < bsp.lumps[SHADERS].count; i++) {
        ARRAY_PUSH(load->arena, &level->finishes, NULL);
    }
    level->face_count = (uint64_t)bsp.lumps[FACES].count;
    level->submodel_count = (uint32_t)bsp.lumps[MODELS].count;
    level->submodels = ARENA_ARRAY(load->arena, Bounds, level->submodel_count);
    for (uint32_t i = 0; i < level->submodel_count; i++) {
        if (!read_submodel(&bsp, i)) {
            return NULL;
        }
    }
    return level;
}
