#include "formats/mesh/ply_file.h"

#include "math/color.h"

// Where one property of each vertex goes.
typedef struct Column {
    float *first; // NULL if it is not wanted
    size_t stride;
    float scale;
} Column;

typedef const char *const Names[3];

static const Names position_names[] = {{"x", "y", "z"}, {NULL}};
static const Names normal_names[] = {{"nx", "ny", "nz"}, {"normal_x", "normal_y", "normal_z"}, {NULL}};
static const Names uv_names[] = {
    {"u", "v"}, {"s", "t"}, {"texture_u", "texture_v"}, {"texture_s", "texture_t"}, {NULL}};
static const Names color_names[] = {
    {"red", "green", "blue"}, {"r", "g", "b"}, {"diffuse_red", "diffuse_green", "diffuse_blue"}, {NULL}};

static int find_property(const PlyElement *element, const char *name) {
    for (size_t i = 0; i < element->properties.count; i++) {
        if (!element->properties.items[i].is_list && strcmp(element->properties.items[i].name, name) == 0) {
            return (int)i;
        }
    }
    return -1;
}

static float full_color(PlyType type) {
    if (type == PLY_F32 || type == PLY_F64) {
        return 1;
    }
    return type == PLY_U16 ? UINT16_MAX : UINT8_MAX;
}

// Makes an array for the first spelling whose `size` properties are all there, and points their columns into it.
static float *claim_columns(const PlyElement *element, const Names *spellings, size_t size, Column *columns,
                            Arena *arena) {
    for (const Names *names = spellings; (*names)[0]; names++) {
        int found[3] = {0};
        bool complete = true;
        for (size_t i = 0; i < size; i++) {
            found[i] = find_property(element, (*names)[i]);
            complete &= found[i] >= 0;
        }
        if (complete) {
            float *values = ARENA_ARRAY(arena, float, size * element->count);
            for (size_t i = 0; i < size; i++) {
                float full = spellings == color_names ? full_color(element->properties.items[found[i]].type) : 1;
                columns[found[i]] = (Column){values + i, size, 1 / full};
            }
            return values;
        }
    }
    return NULL;
}

// The bytes of one vertex, if all that is wanted of it can be copied as it is; else 0.
static size_t plain_record_size(const PlyFile *file, const PlyElement *element, const Column *columns) {
    if (file->is_text || file->reader.big_endian != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)) {
        return 0;
    }
    size_t size = 0;
    for (size_t i = 0; i < element->properties.count; i++) {
        const PlyProperty *property = &element->properties.items[i];
        if (property->is_list || (columns[i].first && property->type != PLY_F32)) {
            return 0;
        }
        size += ply_type_size(property->type);
    }
    return size;
}

static void copy_records(PlyFile *file, const PlyElement *element, const Column *columns, size_t record_size) {
    enum { BLOCK = 512 }; // vertices that stay in the cache while their columns are copied
    const uint8_t *records = reader_take(&file->reader, element->count, record_size);
    size_t count = records ? element->count : 0;
#pragma omp parallel for if (count > PLY_PARALLEL_COUNT)
    for (size_t start = 0; start < count; start += BLOCK) {
        size_t end = MIN(start + BLOCK, count);
        const uint8_t *field = records;
        for (size_t i = 0; i < element->properties.count; i++) {
            Column column = columns[i];
            for (size_t vertex = start; column.first && vertex < end; vertex++) {
                memcpy(column.first + vertex * column.stride, field + vertex * record_size, sizeof(float));
            }
            field += ply_type_size(element->properties.items[i].type);
        }
    }
}

static void convert_records(PlyFile *file, const PlyElement *element, const Column *columns) {
    for (size_t vertex = 0; vertex < element->count && !file->reader.overrun; vertex++) {
        for (size_t i = 0; i < element->properties.count; i++) {
            const PlyProperty *property = &element->properties.items[i];
            if (columns[i].first) {
                float value = (float)ply_number(file, property->type);
                columns[i].first[vertex * columns[i].stride] = value * columns[i].scale;
            } else {
                ply_skip(file, property);
            }
        }
    }
}

// Returns whether there were any.
static bool zero_non_finite(float *values, size_t count) {
    int found = 0;
    for (size_t i = 0; values && i < count; i++) {
        bool is_finite = fabsf(values[i]) < INFINITY;
        found |= !is_finite;
        values[i] = is_finite ? values[i] : 0;
    }
    return found != 0;
}

bool ply_read_vertices(PlyFile *file, const PlyElement *element, Arena *arena, Mesh *mesh) {
    Column *columns = ARENA_ARRAY(file->scratch, Column, element->properties.count);
    mesh->positions = claim_columns(element, position_names, 3, columns, arena);
    if (!mesh->positions) {
        return PLY_ERROR(file, "the PLY file's vertices have no x, y and z");
    }
    mesh->vertex_count = element->count;
    mesh->normals = claim_columns(element, normal_names, 3, columns, arena);
    mesh->uvs = claim_columns(element, uv_names, 2, columns, arena);
    mesh->colors = claim_columns(element, color_names, 3, columns, arena);

    size_t record_size = plain_record_size(file, element, columns);
    if (record_size > 0) {
        copy_records(file, element, columns, record_size);
    } else {
        convert_records(file, element, columns);
    }
    if (!ply_check(file, element)) {
        return false;
    }
    for (size_t i = 0; mesh->colors && i < 3 * element->count; i++) {
        mesh->colors[i] = srgb_to_linear(saturate(mesh->colors[i]));
    }
    zero_non_finite(mesh->normals, 3 * element->count);
    zero_non_finite(mesh->uvs, 2 * element->count);
    return !zero_non_finite(mesh->positions, 3 * element->count) ||
           PLY_ERROR(file, "the PLY file has a vertex whose position is not a finite number");
}
