#include "shapes/grid.h"

uint32_t *grid_triangles(uint32_t *indices, uint32_t first_vertex, uint32_t columns, uint32_t rows) {
    for (uint32_t row = 0; row < rows; row++) {
        for (uint32_t column = 0; column < columns; column++) {
            uint32_t low = first_vertex + row * (columns + 1) + column;
            uint32_t high = low + columns + 1;
            const uint32_t cell[] = {low, low + 1, high + 1, low, high + 1, high};
            memcpy(indices, cell, sizeof cell);
            indices += COUNT_OF(cell);
        }
    }
    return indices;
}

Mesh *grid_create(Arena *arena, uint32_t columns, uint32_t rows, unsigned extras) {
    Mesh *mesh = mesh_create(arena, (columns + 1) * (rows + 1), 2 * columns * rows, extras | MESH_UVS);
    grid_triangles(mesh->indices, 0, columns, rows);
    float *uv = mesh->uvs;
    for (uint32_t row = 0; row <= rows; row++) {
        for (uint32_t column = 0; column <= columns; column++) {
            *uv++ = (float)column / (float)columns;
            *uv++ = (float)row / (float)rows;
        }
    }
    return mesh;
}
