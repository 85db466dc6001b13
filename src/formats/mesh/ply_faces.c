#include "formats/mesh/ply_file.h"

#include "base/limits.h"
#include "shapes/polygon.h"

typedef struct Faces {
    PlyFile *file;
    Arena *arena;
    Mesh *mesh;
    size_t capacity; // in triangles
    bool are_strips;
    ARRAY(uint32_t) corners; // of the face in hand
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
    if (count < 3) {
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
        element->properties.count != 1 || ply_type_size(list->count_type) != 1 ||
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

static const PlyProperty *find_index_list(const PlyElement *element) {
    for (size_t i = 0; i < element->properties.count; i++) {
        const PlyProperty *property = &element->properties.items[i];
        if (property->is_list &&
            (strcmp(property->name, "vertex_indices") == 0 || strcmp(property->name, "vertex_index") == 0)) {
            return property;
        }
    }
    return NULL;
}

bool ply_read_faces(PlyFile *file, const PlyElement *element, Arena *arena, Mesh *mesh) {
    const PlyProperty *list = find_index_list(element);
    if (!list) {
        return PLY_ERROR(file, "the PLY file's faces have no list called 'vertex_indices'");
    }
    Faces faces = {.file = file, .arena = arena, .mesh = mesh, .are_strips = strcmp(element->name, "tristrips") == 0};
    set_capacity(&faces, element->count);
    for (size_t face = copy_triangles(&faces, element, list); face < element->count && !file->reader.overrun; face++) {
        for (size_t i = 0; i < element->properties.count; i++) {
            if (&element->properties.items[i] != list) {
                ply_skip(file, &element->properties.items[i]);
            } else if (!read_face(&faces, list)) {
                return false;
            }
        }
    }
    return ply_check(file, element);
}
