#include "shapes/edges.h"

enum { NOT_SPLIT = 0 }; // no new vertex has this index

Edges edges_find(const Mesh *mesh, Arena *arena) {
    size_t corner_count = 3 * (size_t)mesh->triangle_count;
    Edges edges = {.ends = ARENA_ARRAY(arena, uint32_t, 2 * corner_count),
                   .of_corner = ARENA_ARRAY(arena, uint32_t, corner_count)};
    Arena *scratch = arena_create(arena);
    size_t slot_count = corner_count + corner_count / 2 + 1;
    uint32_t *slots = ARENA_ARRAY(scratch, uint32_t, slot_count); // an edge's index plus 1, by open addressing
    for (size_t corner = 0; corner < corner_count; corner++) {
        uint32_t from = mesh->indices[corner];
        uint32_t to = mesh->indices[corner % 3 == 2 ? corner - 2 : corner + 1];
        const uint32_t ends[2] = {MIN(from, to), MAX(from, to)};
        uint64_t hash = ((uint64_t)ends[0] << 32 | ends[1]) * UINT64_C(0x9e3779b97f4a7c15);
        size_t slot = (hash >> 32) * slot_count >> 32;
        while (slots[slot] && memcmp(edges.ends + 2 * (size_t)(slots[slot] - 1), ends, sizeof ends) != 0) {
            slot = slot + 1 == slot_count ? 0 : slot + 1;
        }
        if (!slots[slot]) {
            memcpy(edges.ends + 2 * (size_t)edges.count, ends, sizeof ends);
            slots[slot] = ++edges.count;
        }
        edges.of_corner[corner] = slots[slot] - 1;
    }
    arena_destroy(scratch);
    return edges;
}

static float *with_middles(const float *values, size_t size, const Mesh *mesh, const Edges *edges,
                           const uint32_t *middles, size_t vertex_count, Arena *arena) {
    if (!values) {
        return NULL;
    }
    float *result = ARENA_ARRAY(arena, float, size *vertex_count);
    memcpy(result, values, size * mesh->vertex_count * sizeof(float));
    for (size_t edge = 0; edge < edges->count; edge++) {
        const float *from = values + size * edges->ends[2 * edge];
        const float *to = values + size * edges->ends[2 * edge + 1];
        for (size_t i = 0; middles[edge] != NOT_SPLIT && i < size; i++) {
            result[size * middles[edge] + i] = 0.5f * (from[i] + to[i]);
        }
    }
    return result;
}

static void add_triangle(Mesh *mesh, uint32_t a, uint32_t b, uint32_t c) {
    memcpy(mesh->indices + 3 * (size_t)mesh->triangle_count++, (uint32_t[]){a, b, c}, 3 * sizeof(uint32_t));
}

// `middle[i]` lies between corners i and i + 1.
static void split_triangle(Mesh *split, const uint32_t corner[3], const uint32_t middle[3]) {
    int first = 0; // a split edge, after one that is not if there is any
    for (int i = 0; i < 3; i++) {
        first = middle[i] != NOT_SPLIT && middle[(i + 2) % 3] == NOT_SPLIT ? i : first;
    }
    uint32_t a = corner[first], b = corner[(first + 1) % 3], c = corner[(first + 2) % 3];
    uint32_t ab = middle[first], bc = middle[(first + 1) % 3], ca = middle[(first + 2) % 3];
    if (ab == NOT_SPLIT) {
        add_triangle(split, a, b, c);
    } else if (bc == NOT_SPLIT) {
        add_triangle(split, a, ab, c);
        add_triangle(split, ab, b, c);
    } else if (ca == NOT_SPLIT) {
        add_triangle(split, ab, b, bc);
        add_triangle(split, a, ab, bc);
        add_triangle(split, a, bc, c);
    } else {
        add_triangle(split, a, ab, ca);
        add_triangle(split, ab, b, bc);
        add_triangle(split, ca, bc, c);
        add_triangle(split, ab, bc, ca);
    }
}

Mesh *edges_split(const Mesh *mesh, const Edges *edges, const bool *chosen, Arena *arena) {
    Arena *scratch = arena_create(arena);
    uint32_t *middles = ARENA_ARRAY(scratch, uint32_t, edges->count);
    uint32_t vertex_count = mesh->vertex_count;
    for (size_t edge = 0; edge < edges->count; edge++) {
        middles[edge] = !chosen || chosen[edge] ? vertex_count++ : NOT_SPLIT;
    }
    size_t triangle_count = mesh->triangle_count;
    for (size_t corner = 0; corner < 3 * (size_t)mesh->triangle_count; corner++) {
        triangle_count += middles[edges->of_corner[corner]] != NOT_SPLIT;
    }
    Mesh *split = ARENA_NEW(arena, Mesh);
    *split = (Mesh){
        .vertex_count = vertex_count,
        .positions = with_middles(mesh->positions, 3, mesh, edges, middles, vertex_count, arena),
        .normals = with_middles(mesh->normals, 3, mesh, edges, middles, vertex_count, arena),
        .uvs = with_middles(mesh->uvs, 2, mesh, edges, middles, vertex_count, arena),
        .colors = with_middles(mesh->colors, 3, mesh, edges, middles, vertex_count, arena),
        .indices = ARENA_ARRAY(arena, uint32_t, 3 * triangle_count),
        .tangents = with_middles(mesh->tangents, 4, mesh, edges, middles, vertex_count, arena),
        .data = ARENA_ARRAY(arena, VertexData, mesh->data_count),
        .data_count = mesh->data_count,
        .origin = mesh->origin,
    };
    for (int i = 0; i < mesh->data_count; i++) {
        split->data[i] = mesh->data[i];
        split->data[i].values =
            with_middles(mesh->data[i].values, mesh->data[i].size, mesh, edges, middles, vertex_count, arena);
    }
    for (size_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        const uint32_t *sides = edges->of_corner + 3 * triangle;
        split_triangle(split, mesh->indices + 3 * triangle,
                       (uint32_t[]){middles[sides[0]], middles[sides[1]], middles[sides[2]]});
    }
    arena_destroy(scratch);
    return split;
}
