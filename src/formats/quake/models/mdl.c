// formats/quake/models/mdl.c: reads Quake's models.
#include "formats/quake/models/alias.h"
#include "formats/quake/vfs/fields.h"

enum { VERSION = 6, HOLEY_FLAG = 1 << 14, CLEAR_INDEX = 255, LARGEST_SKIN = 8192, MOST_SKIN_FRAMES = 32 };
enum { CORNER_SIZE = 12, TRIANGLE_SIZE = 16, VERTEX_SIZE = 4, FRAME_BOUNDS_SIZE = 8, FRAME_NAME_SIZE = 16 };
static const float DEFAULT_INTERVAL = 0.1f;

typedef struct MdlReader {
    Reader reader;
    Load *load;
    AliasModel *model;
    Texels skin; // the size and kind of all of them
    int vertex_count, triangle_count;
    ARRAY(const uint8_t *) poses;
} MdlReader;

static bool check(const MdlReader *mdl, const char *what, int64_t value, int64_t least, int64_t most) {
    return field_check(&mdl->model->file, mdl->load->diag, what, value, least, most);
}

static bool check_read(const MdlReader *mdl, const char *what) {
    return field_check_read(&mdl->model->file, mdl->load->diag, &mdl->reader, what);
}

static bool read_header(MdlReader *mdl) {
    Reader *reader = &mdl->reader;
    AliasModel *model = mdl->model;
    field_skip(reader, 4);
    int32_t version = reader_i32(reader);
    model->scale = field_vector(reader);
    model->offset = field_vector(reader);
    field_skip(reader, 16); // radius and eye position
    model->skin_count = reader_i32(reader);
    mdl->skin.width = mdl->skin.stride = reader_i32(reader);
    mdl->skin.height = reader_i32(reader);
    mdl->vertex_count = reader_i32(reader);
    mdl->triangle_count = reader_i32(reader);
    model->frame_count = reader_i32(reader);
    field_skip(reader, 4); // how groups are synchronised
    model->flags = reader_u32(reader);
    mdl->skin.clear_index = model->flags & HOLEY_FLAG ? CLEAR_INDEX : -1;
    field_skip(reader, 4); // mean size of a triangle
    int64_t left = (int64_t)reader_left(reader);
    return check_read(mdl, "the header") && check(mdl, "the version", version, VERSION, VERSION) &&
           check(mdl, "the skin width", mdl->skin.width, 1, LARGEST_SKIN) &&
           check(mdl, "the skin height", mdl->skin.height, 1, LARGEST_SKIN) &&
           check(mdl, "the number of skins", model->skin_count, 0, left / 4) &&
           check(mdl, "the number of vertices", mdl->vertex_count, 1, left / CORNER_SIZE) &&
           check(mdl, "the number of triangles", mdl->triangle_count, 1, left / TRIANGLE_SIZE) &&
           check(mdl, "the number of frames", model->frame_count, 1, left / FRAME_NAME_SIZE);
}

// The times at which the members of a group give way. Many files hold each one's length instead, or nothing sensible.
static const float *read_ends(MdlReader *mdl, int count) {
    float *ends = ARENA_ARRAY(mdl->load->arena, float, count);
    for (int i = 0; i < count; i++) {
        float before = i > 0 ? ends[i - 1] : 0;
        float given = reader_f32(&mdl->reader);
        given = given > 1e-3f && given < 1e3f ? given : DEFAULT_INTERVAL;
        ends[i] = given > before ? given : before + given;
    }
    return ends;
}

static bool read_skin(MdlReader *mdl, AliasSkin *skin) {
    Reader *reader = &mdl->reader;
    bool is_group = reader_i32(reader) != 0;
    int count = is_group ? reader_i32(reader) : 1;
    if (!check_read(mdl, "the skins") || !check(mdl, "the size of a skin group", count, 1, MOST_SKIN_FRAMES)) {
        return false;
    }
    Texels *frames = ARENA_ARRAY(mdl->load->arena, Texels, count);
    *skin = (AliasSkin){frames, is_group ? read_ends(mdl, count) : NULL, count};
    for (int i = 0; i < count; i++) {
        frames[i] = mdl->skin;
        frames[i].indices = reader_take(reader, (size_t)mdl->skin.width, (size_t)mdl->skin.height);
    }
    return check_read(mdl, "the skins");
}

// A vertex on the seam is used twice, by the front and the back of the skin, so the mesh may have more than the file.
static bool read_triangles(MdlReader *mdl, AliasSurface *surface) {
    Arena *arena = mdl->load->arena;
    Reader corners = reader_slice(&mdl->reader, (int64_t)mdl->reader.offset, mdl->vertex_count, CORNER_SIZE);
    reader_take(&mdl->reader, (size_t)mdl->vertex_count, CORNER_SIZE);
    if (!check_read(mdl, "the texture coordinates")) {
        return false;
    }
    uint32_t most = 2 * (uint32_t)mdl->vertex_count;
    Mesh *mesh = surface->mesh = mesh_create(arena, most, (uint32_t)mdl->triangle_count, MESH_NORMALS | MESH_UVS);
    uint32_t *sources = ARENA_ARRAY(arena, uint32_t, most);
    uint32_t *numbers = ARENA_ARRAY(arena, uint32_t, most); // of each vertex and side in the mesh, from 1
    surface->sources = sources;
    mesh->vertex_count = 0;
    for (size_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        bool is_back = reader_i32(&mdl->reader) == 0;
        for (int corner = 2; corner >= 0; corner--) { // the file's front faces are clockwise
            int32_t vertex = reader_i32(&mdl->reader);
            if (!check_read(mdl, "the triangles") ||
                !check(mdl, "a triangle's vertex", vertex, 0, mdl->vertex_count - 1)) {
                return false;
            }
            corners.offset = (size_t)vertex * CORNER_SIZE;
            bool is_shifted = reader_i32(&corners) != 0 && is_back;
            uint32_t *number = &numbers[2 * vertex + is_shifted];
            if (*number == 0) {
                int shift = is_shifted ? mdl->skin.width / 2 : 0;
                float *uv = mesh->uvs + (size_t)2 * mesh->vertex_count;
                uv[0] = ((float)reader_i32(&corners) + (float)shift + 0.5f) / (float)mdl->skin.width;
                uv[1] = 1 - ((float)reader_i32(&corners) + 0.5f) / (float)mdl->skin.height;
                sources[mesh->vertex_count] = (uint32_t)vertex;
                *number = ++mesh->vertex_count;
            }
            mesh->indices[3 * triangle + corner] = *number - 1;
        }
    }
    return true;
}

static bool read_frame(MdlReader *mdl, AliasFrame *frame) {
    Reader *reader = &mdl->reader;
    *frame = (AliasFrame){.first_pose = (int)mdl->poses.count, .pose_count = 1};
    if (reader_i32(reader) != 0) {
        frame->pose_count = reader_i32(reader);
        field_skip(reader, FRAME_BOUNDS_SIZE);
        int64_t most = (int64_t)reader_left(reader) / FRAME_NAME_SIZE;
        if (!check_read(mdl, "the frames") || !check(mdl, "the size of a frame group", frame->pose_count, 1, most)) {
            return false;
        }
        frame->ends = read_ends(mdl, frame->pose_count);
    }
    for (int i = 0; i < frame->pose_count && !reader->overrun; i++) {
        field_skip(reader, FRAME_BOUNDS_SIZE);
        const char *name = field_name(reader, FRAME_NAME_SIZE, mdl->load->arena);
        frame->name = i == 0 ? name : frame->name;
        ARRAY_PUSH(mdl->load->arena, &mdl->poses, reader_take(reader, (size_t)mdl->vertex_count, VERTEX_SIZE));
    }
    return check_read(mdl, "the frames");
}

const AliasModel *mdl_read(const GameFile *file, Load *load) {
    AliasModel *model = ARENA_NEW(load->arena, AliasModel);
    *model = (AliasModel){.file = *file, .surfaces = ARENA_NEW(load->arena, AliasSurface), .surface_count = 1};
    MdlReader mdl = {.reader = {.bytes = file->bytes}, .load = load, .model = model};
    if (!read_header(&mdl)) {
        return NULL;
    }
    model->skins = ARENA_ARRAY(load->arena, AliasSkin, model->skin_count);
    model->frames = ARENA_ARRAY(load->arena, AliasFrame, model->frame_count);
    bool is_read = true;
    for (int i = 0; is_read && i < model->skin_count; i++) {
        is_read = read_skin(&mdl, &model->skins[i]);
    }
    is_read = is_read && read_triangles(&mdl, model->surfaces);
    for (int i = 0; is_read && i < model->frame_count; i++) {
        is_read = read_frame(&mdl, &model->frames[i]);
    }
    model->surfaces->name = "skin";
    model->surfaces->poses = mdl.poses.items;
    return is_read ? model : NULL;
}
