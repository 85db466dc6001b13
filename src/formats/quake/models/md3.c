// formats/quake/models/md3.c: reads Quake III's models.
#include "formats/quake/models/alias.h"
#include "formats/quake/vfs/fields.h"

enum { VERSION = 15, PATH_SIZE = 64, FRAME_NAME_SIZE = 16, MOST_SURFACES = 256, MOST_TAGS = 256, MOST_SHADERS = 256 };
enum { FRAME_SIZE = 56, TAG_SIZE = 112, SURFACE_HEADER_SIZE = 108, SHADER_SIZE = 68 };
enum { TRIANGLE_SIZE = 12, UV_SIZE = 8, VERTEX_SIZE = 8 };

static bool read_frames(Reader reader, AliasModel *model, Load *load) {
    if (!field_check_read(&model->file, load->diag, &reader, "the frames")) {
        return false;
    }
    model->frames = ARENA_ARRAY(load->arena, AliasFrame, model->frame_count);
    for (int i = 0; i < model->frame_count; i++) {
        field_skip(&reader, FRAME_SIZE - FRAME_NAME_SIZE);
        model->frames[i] = (AliasFrame){field_name(&reader, FRAME_NAME_SIZE, load->arena), i, 1, NULL};
    }
    return true;
}

static bool read_tags(Reader reader, AliasModel *model, Load *load) {
    size_t count = reader.bytes.size / TAG_SIZE;
    model->tags = ARENA_ARRAY(load->arena, Transform, count);
    model->tag_names = ARENA_ARRAY(load->arena, const char *, model->tag_count);
    for (size_t i = 0; i < count; i++) {
        if (i < (size_t)model->tag_count) {
            model->tag_names[i] = field_name(&reader, PATH_SIZE, load->arena);
        } else {
            field_skip(&reader, PATH_SIZE);
        }
        Transform *tag = &model->tags[i];
        tag->origin = field_vector(&reader);
        tag->x = field_vector(&reader);
        tag->y = field_vector(&reader);
        tag->z = field_vector(&reader);
    }
    return model->tag_count == 0 || field_check_read(&model->file, load->diag, &reader, "the tags");
}

static bool read_mesh(Reader triangles, Reader uvs, const AliasModel *model, Load *load, AliasSurface *surface) {
    uint32_t vertex_count = (uint32_t)(uvs.bytes.size / UV_SIZE);
    uint32_t triangle_count = (uint32_t)(triangles.bytes.size / TRIANGLE_SIZE);
    Mesh *mesh = surface->mesh = mesh_create(load->arena, vertex_count, triangle_count, MESH_NORMALS | MESH_UVS);
    for (size_t i = 0; i < vertex_count; i++) {
        mesh->uvs[2 * i] = clampf(reader_f32(&uvs), -1e6f, 1e6f);
        mesh->uvs[2 * i + 1] = 1 - clampf(reader_f32(&uvs), -1e6f, 1e6f);
    }
    for (size_t i = 0; i < triangle_count; i++) {
        for (int corner = 2; corner >= 0; corner--) { // the file's front faces are clockwise
            int32_t vertex = reader_i32(&triangles);
            if (!field_check(&model->file, load->diag, "a triangle's vertex", vertex, 0, (int64_t)vertex_count - 1)) {
                return false;
            }
            mesh->indices[3 * i + corner] = (uint32_t)vertex;
        }
    }
    return true;
}

// Reads the surface at `*start`, from which its offsets count, and moves that to the next.
static bool read_surface(const Reader *whole, int64_t *start, const AliasModel *model, Load *load,
                         AliasSurface *surface) {
    Reader header = reader_slice(whole, *start, 1, SURFACE_HEADER_SIZE);
    field_skip(&header, 4);
    surface->name = field_name(&header, PATH_SIZE, load->arena);
    field_skip(&header, 4); // flags
    int64_t frame_count = reader_i32(&header);
    int64_t shader_count = reader_i32(&header);
    int64_t vertex_count = reader_i32(&header);
    int64_t triangle_count = reader_i32(&header);
    Reader triangles = reader_slice(whole, *start + reader_i32(&header), triangle_count, TRIANGLE_SIZE);
    Reader shaders = reader_slice(whole, *start + reader_i32(&header), shader_count, SHADER_SIZE);
    Reader uvs = reader_slice(whole, *start + reader_i32(&header), vertex_count, UV_SIZE);
    Reader vertices = reader_slice(whole, *start + reader_i32(&header), vertex_count * frame_count, VERTEX_SIZE);
    int64_t size = reader_i32(&header);
    const GameFile *file = &model->file;
    if (!field_check_read(file, load->diag, &header, "a surface's header") ||
        !field_check(file, load->diag, "a surface's number of frames", frame_count, model->frame_count,
                     model->frame_count) ||
        !field_check_read(file, load->diag, &triangles, "a surface's triangles") ||
        !field_check_read(file, load->diag, &shaders, "a surface's shaders") ||
        !field_check_read(file, load->diag, &uvs, "a surface's texture coordinates") ||
        !field_check_read(file, load->diag, &vertices, "a surface's vertices") ||
        !field_check(file, load->diag, "a surface's size", size, (int64_t)(triangles.bytes.size + vertices.bytes.size),
                     INT32_MAX)) {
        return false;
    }
    *start += size;
    for (int64_t i = 0; i < MIN(shader_count, MOST_SHADERS); i++) {
        ARRAY_PUSH(load->arena, &surface->shaders, field_name(&shaders, PATH_SIZE, load->arena));
        field_skip(&shaders, SHADER_SIZE - PATH_SIZE);
    }
    surface->poses = ARENA_ARRAY(load->arena, const uint8_t *, frame_count);
    for (int64_t i = 0; i < frame_count; i++) {
        surface->poses[i] = reader_take(&vertices, (size_t)vertex_count, VERTEX_SIZE);
    }
    return read_mesh(triangles, uvs, model, load, surface);
}

const AliasModel *md3_read(const GameFile *file, Load *load) {
    AliasModel *model = ARENA_NEW(load->arena, AliasModel);
    *model = (AliasModel){.file = *file, .is_md3 = true};
    Reader reader = {.bytes = file->bytes};
    field_skip(&reader, 4);
    int32_t version = reader_i32(&reader);
    field_skip(&reader, PATH_SIZE + 4); // name and flags
    model->frame_count = reader_i32(&reader);
    model->tag_count = reader_i32(&reader);
    model->surface_count = reader_i32(&reader);
    field_skip(&reader, 4); // number of skins, which is unused
    Reader frames = reader_slice(&reader, reader_i32(&reader), model->frame_count, FRAME_SIZE);
    Reader tags = reader_slice(&reader, reader_i32(&reader), (int64_t)model->frame_count * model->tag_count, TAG_SIZE);
    int64_t surface_start = reader_i32(&reader);
    if (!field_check_read(file, load->diag, &reader, "the header") ||
        !field_check(file, load->diag, "the version", version, VERSION, VERSION) ||
        !field_check(file, load->diag, "the number of frames", model->frame_count, 1, INT32_MAX) ||
        !field_check(file, load->diag, "the number of tags", model->tag_count, 0, MOST_TAGS) ||
        !field_check(file, load->diag, "the number of surfaces", model->surface_count, 0, MOST_SURFACES) ||
        !read_frames(frames, model, load) || !read_tags(tags, model, load)) {
        return NULL;
    }
    model->surfaces = ARENA_ARRAY(load->arena, AliasSurface, model->surface_count);
    for (int i = 0; i < model->surface_count; i++) {
        if (!read_surface(&reader, &surface_start, model, load, &model->surfaces[i])) {
            return NULL;
        }
    }
    return model;
}
