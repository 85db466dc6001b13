// formats/quake/models/sprite.c: reads a sprite as a model of one square that faces +x, with a skin for each frame.
#include "formats/quake/models/alias.h"
#include "formats/quake/vfs/fields.h"

enum {
    VERSION = 1,
    CLEAR_INDEX = 255,
    LARGEST_SIDE = 2048,
    MOST_IN_GROUP = 32,
    MOST_FRAMES = 1024,
    MOST_TEXELS = 1 << 26
};
enum { UPRIGHT, FACING_AND_UPRIGHT, PARALLEL, ORIENTED, PARALLEL_AND_ORIENTED };

typedef struct Cell {
    Texels *texels;
    int left, top; // from the origin, with y up
} Cell;

typedef struct SpriteReader {
    const GameFile *file;
    Load *load;
    Reader reader;
    ARRAY(Cell) cells;
    Bounds bounds; // across and up
} SpriteReader;

static bool check(const SpriteReader *sprite, const char *what, int64_t value, int64_t least, int64_t most) {
    return field_check_read(sprite->file, sprite->load->diag, &sprite->reader, "the sprite") &&
           field_check(sprite->file, sprite->load->diag, what, value, least, most);
}

static bool read_cell(SpriteReader *sprite, Texels *texels) {
    Cell cell = {texels, reader_i32(&sprite->reader)};
    cell.top = reader_i32(&sprite->reader);
    texels->width = texels->stride = reader_i32(&sprite->reader);
    texels->height = reader_i32(&sprite->reader);
    if (!check(sprite, "a frame's width", texels->width, 1, LARGEST_SIDE) ||
        !check(sprite, "a frame's height", texels->height, 1, LARGEST_SIDE)) {
        return false;
    }
    texels->indices = reader_take(&sprite->reader, texels->width, texels->height);
    if (!check(sprite, "a frame's left edge", cell.left, -LARGEST_SIDE, LARGEST_SIDE) ||
        !check(sprite, "a frame's top edge", cell.top, -LARGEST_SIDE, LARGEST_SIDE)) {
        return false;
    }
    sprite->bounds = bounds_with(bounds_with(sprite->bounds, vec3(cell.left, cell.top, 0)),
                                 vec3(cell.left + texels->width, cell.top - texels->height, 0));
    ARRAY_PUSH(sprite->load->arena, &sprite->cells, cell);
    return true;
}

static bool read_frame(SpriteReader *sprite, AliasSkin *skin) {
    bool is_group = reader_i32(&sprite->reader) != 0;
    skin->frame_count = is_group ? reader_i32(&sprite->reader) : 1;
    if (!check(sprite, "the size of a group", skin->frame_count, 1, MOST_IN_GROUP)) {
        return false;
    }
    float *ends = ARENA_ARRAY(sprite->load->arena, float, skin->frame_count);
    for (int i = 0; is_group && i < skin->frame_count; i++) {
        float before = i > 0 ? ends[i - 1] : 0, given = reader_f32(&sprite->reader);
        ends[i] = given > before + 1e-3f && given < 1e3f ? given : before + 0.1f;
    }
    Texels *frames = ARENA_ARRAY(sprite->load->arena, Texels, skin->frame_count);
    skin->frames = frames;
    skin->ends = ends;
    bool is_read = true;
    for (int i = 0; is_read && i < skin->frame_count; i++) {
        is_read = read_cell(sprite, &frames[i]);
    }
    return is_read;
}

// Each frame goes onto a clear sheet that would hold any of them.
static bool pad_cells(const SpriteReader *sprite) {
    Vec3 low = sprite->bounds.low, high = sprite->bounds.high;
    int width = (int)(high[0] - low[0]), height = (int)(high[1] - low[1]);
    if (!check(sprite, "the number of texels in all frames", (int64_t)width * height * (int64_t)sprite->cells.count, 1,
               MOST_TEXELS)) {
        return false;
    }
    for (size_t i = 0; i < sprite->cells.count; i++) {
        const Cell *cell = &sprite->cells.items[i];
        uint8_t *sheet = memset(arena_alloc(sprite->load->arena, width, height), CLEAR_INDEX, (size_t)width * height);
        for (int y = 0; y < cell->texels->height; y++) {
            memcpy(sheet + (size_t)((int)high[1] - cell->top + y) * width + (cell->left - (int)low[0]),
                   cell->texels->indices + (size_t)y * cell->texels->width, cell->texels->width);
        }
        *cell->texels = (Texels){sheet, width, height, width, CLEAR_INDEX};
    }
    return true;
}

static void make_square(const SpriteReader *sprite, AliasModel *model) {
    static const uint8_t corners[] = {0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0};
    static const uint8_t *poses[] = {corners};
    static const uint32_t sources[] = {0, 1, 2, 3}, indices[] = {0, 1, 2, 0, 2, 3};
    static const float uvs[] = {0, 0, 1, 0, 1, 1, 0, 1};
    Arena *arena = sprite->load->arena;
    Mesh *mesh = mesh_create(arena, 4, 2, MESH_UVS | MESH_NORMALS);
    memcpy(mesh->indices, indices, sizeof indices);
    memcpy(mesh->uvs, uvs, sizeof uvs);
    Vec3 size = sprite->bounds.high - sprite->bounds.low;
    model->scale = vec3(0, size[0], size[1]);
    model->offset = vec3(0, sprite->bounds.low[0], sprite->bounds.low[1]);
    model->surfaces = arena_copy(arena, &(AliasSurface){"sprite", mesh, sources, poses}, sizeof(AliasSurface));
    model->frames = arena_copy(arena, &(AliasFrame){"sprite", 0, 1}, sizeof(AliasFrame));
    model->surface_count = model->frame_count = 1;
}

const AliasModel *sprite_read(const GameFile *file, Load *load) {
    SpriteReader sprite = {file, load, {.bytes = file->bytes}, .bounds = bounds_empty()};
    field_skip(&sprite.reader, 4);
    int32_t version = reader_i32(&sprite.reader), type = reader_i32(&sprite.reader);
    field_skip(&sprite.reader, 12); // radius, width and height
    AliasModel *model = ARENA_NEW(load->arena, AliasModel);
    *model = (AliasModel){*file, .is_sprite = true, .skin_count = reader_i32(&sprite.reader),
                          .facing = type == ORIENTED  ? FACING_FIXED
                                    : type < PARALLEL ? FACING_UPRIGHT
                                                      : FACING_CAMERA};
    field_skip(&sprite.reader, 8); // a beam's length, and how groups are synchronised
    if (!check(&sprite, "the version", version, VERSION, VERSION) ||
        !check(&sprite, "the number of frames", model->skin_count, 1, MOST_FRAMES)) {
        return NULL;
    }
    model->skins = ARENA_ARRAY(load->arena, AliasSkin, model->skin_count);
    for (int i = 0; i < model->skin_count; i++) {
        if (!read_frame(&sprite, &model->skins[i])) {
            return NULL;
        }
    }
    make_square(&sprite, model);
    return pad_cells(&sprite) ? model : NULL;
}
