// formats/quake/bsp/ibsp.c: reads Quake III's maps.
#include "formats/quake/bsp/patch.h"
#include "formats/quake/vfs/fields.h"
#include "formats/quake/vfs/words.h"

enum {
    ENTITIES = 0,
    SHADERS = 1,
    PLANES = 2,
    MODELS = 7,
    BRUSHES = 8,
    SIDES = 9,
    VERTICES = 10,
    INDICES = 11,
    FOGS = 12,
    FACES = 13,
    LIGHTMAPS = 14,
    LUMP_COUNT = 17
};
enum { FACE_PLANAR = 1, FACE_PATCH, FACE_SOUP };
enum { VERSION = 46, LIVE_VERSION = 47, PATH_SIZE = 64, LIGHTMAP_SIDE = 128, NODRAW_FLAG = 0x80, LARGEST_PATCH = 255 };
enum { MOST_FOGS = 256 };           // as in the game
static const float LIGHT_UNIT = 64; // the game brightens its baked light fourfold

static const struct {
    const char *name;
    size_t size;
} LUMPS[LUMP_COUNT] = {
    {"the entities lump", 1},
    {"the shaders lump", 72},
    {"the planes lump", 16},
    {"the nodes lump", 1},
    {"the leaves lump", 1},
    {"the leaf faces lump", 1},
    {"the leaf brushes lump", 1},
    {"the models lump", 40},
    {"the brushes lump", 12},
    {"the brush sides lump", 8},
    {"the vertices lump", 44},
    {"the indices lump", 4},
    {"the fogs lump", 72},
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

static const MaterialDescription *description_of(const IbspReader *bsp, int32_t shader) {
    static const MaterialDescription hidden = {.name = "nodraw", .kind = DESCRIPTION_HIDDEN};
    const MaterialDescription **description = &bsp->level->descriptions.items[shader];
    if (!*description) {
        Reader record = lump_record(&bsp->lumps[SHADERS], shader);
        const char *name = field_name(&record, PATH_SIZE, bsp->load->arena);
        bool is_hidden = (reader_u32(&record) & NODRAW_FLAG) || strcmp(name, "noshader") == 0;
        *description = is_hidden ? &hidden : description_named(bsp->assets, name, NULL);
    }
    return *description;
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

// q3map2 may keep lightmaps in files, which the face numbers or its shader names. The face's vertices are the last.
static Lightmap outer_lightmap(const IbspReader *bsp, const IbspFace *face, const MaterialDescription *description,
                               uint32_t first) {
    Arena *arena = bsp->load->arena;
    const Bitmap *picture = description->lightmap;
    if (!picture && face->lightmap >= 0) {
        picture = bitmap_find(bsp->assets,
                              arena_format(arena, "%s/lm_%04d.tga",
                                           words_without_extension(bsp->level->file.name, arena), face->lightmap));
    }
    if (!picture || !picture->image.bytes) {
        return (Lightmap){0};
    }
    const RawImage *image = &picture->image;
    for (size_t i = first; i < bsp->level->vertices.count; i++) {
        Vec2 *uv = &bsp->level->vertices.items[i].light_uv;
        *uv = (Vec2){uv->x * (float)image->width / LIGHTMAP_SIDE, uv->y * (float)image->height / LIGHTMAP_SIDE};
    }
    return (Lightmap){image->bytes, image->width, image->height, image->channels, 1, LIGHT_UNIT};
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
    const MaterialDescription *description = description_of(bsp, face->shader);
    if (description->kind == DESCRIPTION_HIDDEN) {
        return true;
    }
    Reader lightmap = lump_record(&bsp->lumps[LIGHTMAPS], face->lightmap);
    LevelFace added = {.description = (uint32_t)face->shader, .submodel = submodel};
    added.lightmap = lightmap.overrun ? outer_lightmap(bsp, face, description, first)
                                      : (Lightmap){lightmap.bytes.data, LIGHTMAP_SIDE, LIGHTMAP_SIDE, 3, 1, LIGHT_UNIT};
    bool has_vertex_light = face->type == FACE_SOUP || bsp->lumps[LIGHTMAPS].count == 0;
    added.has_light =
        description->kind == DESCRIPTION_SOLID && description->color && (added.lightmap.texels || has_vertex_light);
    ARRAY_PUSH(bsp->load->arena, &level->faces, added);
    return face->type == FACE_PATCH ? add_patch(bsp, face, first) : add_triangles(bsp, face, first);
}

static bool read_submodel(const IbspReader *bsp, uint32_t submodel) {
    Reader record = lump_record(&bsp->lumps[MODELS], submodel);
    bsp->level->submodels[submodel].bounds.low = field_vector(&record);
    bsp->level->submodels[submodel].bounds.high = field_vector(&record);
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

// A brush's first six sides are its box. As in the game, that is all of a fog's shape.
static void read_fog(const IbspReader *bsp, Reader record) {
    const MaterialDescription *description =
        description_named(bsp->assets, field_name(&record, PATH_SIZE, bsp->load->arena), NULL);
    Reader brush = lump_record(&bsp->lumps[BRUSHES], reader_i32(&record));
    int64_t first_side = reader_i32(&brush);
    LevelFog fog = {.color = description->fog, .depth = description->fog[3]};
    bool is_sound = !brush.overrun && fog.depth > 0;
    for (int i = 0; i < 6; i++) {
        Reader side = lump_record(&bsp->lumps[SIDES], first_side + i);
        Reader plane = lump_record(&bsp->lumps[PLANES], reader_i32(&side));
        field_skip(&plane, 12);
        float distance = field_number(&plane);
        fog.bounds.low[i / 2] = i % 2 ? fog.bounds.low[i / 2] : -distance;
        fog.bounds.high[i / 2] = distance;
        is_sound &= !side.overrun && !plane.overrun;
    }
    if (is_sound && mask_all(fog.bounds.high > fog.bounds.low)) {
        ARRAY_PUSH(bsp->load->arena, &bsp->level->fogs, fog);
    }
}

Level *ibsp_read(Assets *assets, const GameFile *file) {
    Load *load = assets->load;
    Level *level = ARENA_NEW(load->arena, Level);
    *level = (Level){.file = *file, .is_quake3 = true, .has_light = true, .bounds = bounds_empty()};
    assets->is_quake3 = true;
    IbspReader bsp = {.assets = assets, .load = load, .level = level};
    if (!read_header(&bsp) || !entities_read(assets, bsp.lumps[ENTITIES].reader.bytes, file, &level->entities)) {
        return NULL;
    }
    for (int64_t i = 0; i < bsp.lumps[SHADERS].count; i++) {
        ARRAY_PUSH(load->arena, &level->descriptions, NULL);
    }
    level->face_count = (uint64_t)bsp.lumps[FACES].count;
    level->submodel_count = (uint32_t)bsp.lumps[MODELS].count;
    level->submodels = ARENA_ARRAY(load->arena, Submodel, level->submodel_count);
    for (uint32_t i = 0; i < level->submodel_count; i++) {
        if (!read_submodel(&bsp, i)) {
            return NULL;
        }
    }
    for (int64_t i = 0; i < MIN(bsp.lumps[FOGS].count, MOST_FOGS); i++) {
        read_fog(&bsp, lump_record(&bsp.lumps[FOGS], i));
    }
    return level;
}
