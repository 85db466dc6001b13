#include "formats/mesh/ply_file.h"

#include "base/limits.h"
#include "formats/mesh/scans.h"
#include "shapes/corners.h"
#include "shapes/polygon.h"

typedef struct Faces {
    PlyFile *file;
    Arena *arena;
    Mesh *mesh;
    size_t capacity; // in triangles
    bool are_strips;
    ARRAY(uint32_t) corners; // of the face in hand
    size_t lost_count;

    // What faces say besides their vertices.
    const PlyProperty *uv_list, *picture_number; // or NULL
    int color_places[3];
    bool has_colors;
    ARRAY(float) face_uvs, uvs, colors; // the first of the face in hand, and the others of each corner so far
    uint32_t *corner_at;                // for each vertex, its place in the face in hand
} Faces;

static const size_t TRIANGLE_BYTES = 3 * sizeof(uint32_t);

static void set_capacity(Faces *faces, size_t capacity) {
    faces->mesh->indices =
        arena_resize(faces->arena, faces->mesh->indices, faces->capacity * TRIANGLE_BYTES, capacity * TRIANGLE_BYTES);
    faces->capacity = capacity;
}

// Turns the corners in hand into triangles.
static bool finish_face(Faces *faces) {
    size_t count = faces->corners.count;
    faces->corners.count = 0;
    bool is_lost = false;
    for (size_t i = 0; i < count && (faces->file->is_lost || faces->corner_at); i++) {
        is_lost |= faces->file->is_lost && faces->file->is_lost[faces->corners.items[i]];
        if (faces->corner_at) {
            faces->corner_at[faces->corners.items[i]] = (uint32_t)i;
        }
    }
    faces->lost_count += is_lost;
    if (count < 3 || is_lost) {
        return true;
    }
    Mesh *mesh = faces->mesh;
    size_t needed = mesh->triangle_count + count - 2;
    if (needed > LIMIT_MESH_ELEMENTS) {
        return PLY_ERROR(faces->file, "the PLY file has too many triangles; the limit is %d", LIMIT_MESH_ELEMENTS);
    }
    if (needed > faces->capacity) {
        set_capacity(faces, MAX(needed, 2 * faces->capacity));
    }
    uint32_t *triangles = mesh->indices + 3 * (size_t)mesh->triangle_count;
    uint32_t *corners = faces->corners.items;
    mesh->triangle_count = needed;
    if (!faces->are_strips) {
        polygon_triangulate(mesh, corners, count, triangles);
        return true;
    }
    for (size_t i = 0; i + 2 < count; i++) {
        *triangles++ = corners[i + i % 2];
        *triangles++ = corners[i + 1 - i % 2];
        *triangles++ = corners[i + 2];
    }
    return true;
}

static bool read_face(Faces *faces, const PlyProperty *list) {
    PlyFile *file = faces->file;
    size_t count = ply_list_length(file, list);
    for (size_t i = 0; i < count; i++) {
        double vertex = ply_number(file, list->type);
        if (file->reader.overrun) {
            return true; // the caller reports it
        }
        if (vertex >= 0 && vertex < faces->mesh->vertex_count) {
            ARRAY_PUSH(file->scratch, &faces->corners, (uint32_t)vertex);
        } else if (!faces->are_strips || vertex != -1) {
            return PLY_ERROR(file, "a PLY face names vertex %.0f, but the file has only %u", vertex,
                             faces->mesh->vertex_count);
        } else if (!finish_face(faces)) {
            return false;
        }
    }
    return finish_face(faces);
}

// Most files hold nothing but a count byte and three 32-bit indices for each face. Copies faces for as long as they
// are so, and returns their number.
static size_t copy_triangles(Faces *faces, const PlyElement *element, const PlyProperty *list) {
    Reader *reader = &faces->file->reader;
    if (faces->file->is_text || reader->big_endian != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__) || faces->are_strips ||
        faces->file->is_lost || element->properties.count != 1 || ply_type_size(list->count_type) != 1 ||
        (list->type != PLY_I32 && list->type != PLY_U32)) {
        return 0;
    }
    size_t record_size = 1 + TRIANGLE_BYTES;
    size_t most = MIN(faces->capacity, reader_left(reader) / record_size);
    Reader ahead = *reader;
    const uint8_t *records = reader_take(&ahead, most, record_size);
    uint32_t vertex_count = faces->mesh->vertex_count;
    size_t count = most;
#pragma omp parallel for reduction(min : count) if (most > PLY_PARALLEL_COUNT)
    for (size_t i = 0; i < most; i++) {
        const uint8_t *record = records + i * record_size;
        uint32_t *triangle = memcpy(faces->mesh->indices + 3 * i, record + 1, TRIANGLE_BYTES);
        if (record[0] != 3 || triangle[0] >= vertex_count || triangle[1] >= vertex_count ||
            triangle[2] >= vertex_count) {
            count = MIN(count, i);
        }
    }
    reader_take(reader, count, record_size);
    faces->mesh->triangle_count = count;
    return count;
}

static const PlyProperty *find_named(const PlyElement *element, bool is_list, const char *name,
                                     const char *other_name) {
    for (size_t i = 0; i < element->properties.count; i++) {
        const PlyProperty *property = &element->properties.items[i];
        if (property->is_list == is_list &&
            (strcmp(property->name, name) == 0 || strcmp(property->name, other_name) == 0)) {
            return property;
        }
    }
    return NULL;
}

// Gives the face's values to its triangles, which start at `first`.
static void spread_values(Faces *faces, size_t first, Vec3 color, double picture) {
    PlyFile *file = faces->file;
    for (size_t i = 3 * first; i < 3 * (size_t)faces->mesh->triangle_count; i++) {
        for (size_t k = 0; faces->uv_list && k < 2; k++) {
            size_t place = 2 * (size_t)faces->corner_at[faces->mesh->indices[i]] + k;
            ARRAY_PUSH(file->scratch, &faces->uvs, place < faces->face_uvs.count ? faces->face_uvs.items[place] : 0);
        }
        for (int k = 0; faces->has_colors && k < 3; k++) {
            ARRAY_PUSH(file->scratch, &faces->colors, color[k]);
        }
        if (faces->picture_number && i % 3 == 0) {
            ARRAY_PUSH(faces->arena, &file->pictures->numbers,
                       picture >= 0 && picture < (double)file->pictures->names.count ? (uint32_t)picture : 0);
        }
    }
}

static bool read_record(Faces *faces, const PlyElement *element, const PlyProperty *list) {
    PlyFile *file = faces->file;
    size_t first = faces->mesh->triangle_count;
    Vec3 color = {0};
    double picture = 0;
    for (int i = 0; i < (int)element->properties.count; i++) {
        const PlyProperty *property = &element->properties.items[i];
        int channel = !faces->has_colors            ? -1
                      : faces->color_places[0] == i ? 0
                      : faces->color_places[1] == i ? 1
                      : faces->color_places[2] == i ? 2
                                                    : -1;
        if (property == list) {
            if (!read_face(faces, list)) {
                return false;
            }
        } else if (property == faces->uv_list) {
            faces->face_uvs.count = 0;
            for (size_t left = ply_list_length(file, property); left > 0; left--) {
                double value = ply_number(file, property->type);
                ARRAY_PUSH(file->scratch, &faces->face_uvs, fabs(value) < 1e30 ? (float)value : 0);
            }
        } else if (channel >= 0) {
            color[channel] = (float)ply_number(file, property->type);
        } else if (property == faces->picture_number) {
            picture = ply_number(file, property->type);
        } else {
            ply_skip(file, property);
        }
    }
    spread_values(faces, first, color, picture);
    return true;
}

// Programs that write both kinds of colour leave the one that is not in use all the same.
static bool varies(const float *colors, size_t count) {
    return count > 3 && memcmp(colors, colors + 3, (count - 3) * sizeof *colors) != 0;
}

bool ply_read_faces(PlyFile *file, const PlyElement *element, Arena *arena, Mesh *mesh) {
    const PlyProperty *list = find_named(element, true, "vertex_indices", "vertex_index");
    if (!list) {
        return PLY_ERROR(file, "the PLY file's faces have no list called 'vertex_indices'");
    }
    Faces faces = {.file = file,
                   .arena = arena,
                   .mesh = mesh,
                   .are_strips = strcmp(element->name, "tristrips") == 0,
                   .uv_list = find_named(element, true, "texcoord", "texcoords"),
                   .picture_number = find_named(element, false, "texnumber", "tex_number")};
    faces.has_colors = ply_find_colors(element, faces.color_places) &&
                       !(mesh->colors && varies(mesh->colors, 3 * (size_t)mesh->vertex_count));
    faces.corner_at = faces.uv_list ? ARENA_ARRAY(file->scratch, uint32_t, mesh->vertex_count) : NULL;
    set_capacity(&faces, element->count);
    for (size_t face = copy_triangles(&faces, element, list); face < element->count && !file->reader.overrun; face++) {
        if (!read_record(&faces, element, list)) {
            return false;
        }
    }
    if (!ply_check(file, element)) {
        return false;
    }
    scan_warn_of_lost(file->diag, NO_PLACE, file->source.name, faces.lost_count);
    if (faces.has_colors) {
        scan_decode_colors(faces.colors.items, faces.colors.count,
                           ply_full_color(element->properties.items[faces.color_places[0]].type));
    }
    if (faces.uvs.items || faces.colors.items) {
        *mesh = *mesh_with_corners(mesh, (Corners){faces.uvs.items, .colors = faces.colors.items}, arena);
    }
    return true;
}
