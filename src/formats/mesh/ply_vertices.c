#include "formats/mesh/ply_file.h"

#include "base/limits.h"
#include "formats/mesh/scans.h"

// Where one property of each vertex goes.
typedef struct Column {
    float *first; // NULL if it is not wanted
    size_t stride;
    double *precise; // the same, for a position that is not yet rounded; or NULL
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

float ply_full_color(PlyType type) {
    if (type == PLY_F32 || type == PLY_F64) {
        return 1;
    }
    return type == PLY_U16 ? UINT16_MAX : UINT8_MAX;
}

// Of the first spelling whose `size` properties are all there.
static bool find_properties(const PlyElement *element, const Names *spellings, size_t size, int found[3]) {
    for (const Names *names = spellings; (*names)[0]; names++) {
        bool complete = true;
        for (size_t i = 0; i < size; i++) {
            found[i] = find_property(element, (*names)[i]);
            complete &= found[i] >= 0;
        }
        if (complete) {
            return true;
        }
    }
    return false;
}

bool ply_find_colors(const PlyElement *element, int found[3]) {
    return find_properties(element, color_names, 3, found);
}

// Makes an array for such properties, and points their columns into it.
static float *claim_columns(const PlyElement *element, const Names *spellings, size_t size, Column *columns,
                            Arena *arena) {
    int found[3];
    float *values =
        find_properties(element, spellings, size, found) ? ARENA_ARRAY(arena, float, size * element->count) : NULL;
    for (size_t i = 0; values && i < size; i++) {
        columns[found[i]] = (Column){values + i, size};
    }
    return values;
}

// The other numbers are for `attribute`. Three that end in _x, _y and _z, or _r, _g and _b, are one vector.
static void claim_attributes(PlyFile *file, const PlyElement *element, Column *columns, Arena *arena, Mesh *mesh) {
    for (size_t i = 0; i < element->properties.count && mesh->data_count < LIMIT_VERTEX_ATTRIBUTES; i++) {
        const PlyProperty *property = &element->properties.items[i];
        if (columns[i].first || property->is_list) {
            continue;
        }
        size_t stem = MAX(strlen(property->name), 2) - 2;
        const char *letters = strcmp(property->name + stem, "_x") == 0   ? "xyz"
                              : strcmp(property->name + stem, "_r") == 0 ? "rgb"
                                                                         : NULL;
        int found[3] = {(int)i, -1, -1};
        for (int k = 1; letters && k < 3; k++) {
            found[k] =
                find_property(element, arena_format(file->scratch, "%.*s_%c", (int)stem, property->name, letters[k]));
        }
        int size = found[1] >= 0 && found[2] >= 0 && !columns[found[1]].first && !columns[found[2]].first ? 3 : 1;
        float *values = mesh_add_data(
            mesh, size == 3 ? arena_string(file->scratch, property->name, stem) : property->name, size, arena);
        for (int k = 0; k < size; k++) {
            columns[found[k]] = (Column){values + k, size};
        }
    }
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

static void convert_records(PlyFile *file, const PlyElement *element, Column *columns, Mesh *mesh) {
    double *positions = ARENA_ARRAY(file->scratch, double, 3 * element->count);
    for (int axis = 0; axis < 3; axis++) {
        columns[find_property(element, position_names[0][axis])].precise = positions + axis;
    }
    for (size_t vertex = 0; vertex < element->count && !file->reader.overrun; vertex++) {
        for (size_t i = 0; i < element->properties.count; i++) {
            const PlyProperty *property = &element->properties.items[i];
            if (columns[i].precise) {
                columns[i].precise[3 * vertex] = ply_number(file, property->type);
            } else if (columns[i].first) {
                columns[i].first[vertex * columns[i].stride] = (float)ply_number(file, property->type);
            } else {
                ply_skip(file, property);
            }
        }
    }
    scan_set_positions(mesh, positions);
}

static void zero_non_finite(float *values, size_t count) {
    for (size_t i = 0; values && i < count; i++) {
        values[i] = fabsf(values[i]) < INFINITY ? values[i] : 0;
    }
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

    claim_attributes(file, element, columns, arena, mesh);

    size_t record_size = plain_record_size(file, element, columns);
    if (record_size > 0) {
        copy_records(file, element, columns, record_size);
    } else {
        convert_records(file, element, columns, mesh);
    }
    if (!ply_check(file, element)) {
        return false;
    }
    int found[3];
    if (ply_find_colors(element, found)) {
        scan_decode_colors(mesh->colors, 3 * element->count, ply_full_color(element->properties.items[found[0]].type));
    }
    zero_non_finite(mesh->normals, 3 * element->count);
    zero_non_finite(mesh->uvs, 2 * element->count);
    file->is_lost = scan_hide_lost_vertices(mesh, file->scratch);
    return true;
}
