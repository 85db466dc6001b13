#include "shapes/lathe.h"

#include "shapes/grid.h"

enum { STEPS_IN_A_TURN = 128 }; // the mesh is then within 0.03% of the radius

static Vec3 turn(Vec3 point, float cosine, float sine) {
    return vec3(point[0] * cosine - point[1] * sine, point[0] * sine + point[1] * cosine, point[2]);
}

// Rows on the axis leave triangles without area.
static void drop_collapsed_triangles(Mesh *mesh) {
    uint32_t kept = 0;
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        Vec3 p[3];
        mesh_corners(mesh, triangle, p);
        if (!mask_all(p[0] == p[1]) && !mask_all(p[1] == p[2]) && !mask_all(p[2] == p[0])) {
            memmove(mesh->indices + 3 * (size_t)kept++, mesh->indices + 3 * (size_t)triangle, 3 * sizeof(uint32_t));
        }
    }
    mesh->triangle_count = kept;
}

static Mesh *sweep(const MeshRequest *request, const ProfilePoint *points, uint32_t rows) {
    float turns = saturate(params_float(request->params, "phimax") / 360);
    uint32_t columns = MAX(1, (uint32_t)ceilf(turns * STEPS_IN_A_TURN));
    Mesh *mesh = grid_create(request->arena, columns, rows, MESH_NORMALS);
    for (uint32_t column = 0; column <= columns; column++) {
        bool closes = column == columns && turns == 1; // exactly, so that no light leaks at the seam
        float angle = closes ? 0 : 2 * PI * turns * (float)column / (float)columns;
        float cosine = cosf(angle);
        float sine = sinf(angle);
        for (uint32_t row = 0; row <= rows; row++) {
            Vec3 position = points[row].position;
            Vec3 around = vec3_normalize_or(vec3(-position[1], position[0], 0), vec3(0, 1, 0));
            Vec3 normal = vec3_normalize_or(vec3_cross(around, points[row].tangent), vec3(0, 0, 1));
            size_t vertex = (size_t)row * (columns + 1) + column;
            vec3_store(mesh->positions + 3 * vertex, turn(position, cosine, sine));
            vec3_store(mesh->normals + 3 * vertex, turn(normal, cosine, sine));
            mesh->uvs[2 * vertex + 1] = points[row].v;
        }
    }
    drop_collapsed_triangles(mesh);
    mesh->triangles_per_patch = mesh->triangle_count;
    return mesh;
}

Mesh *lathe_profile(const MeshRequest *request, Profile profile, uint32_t rows) {
    ProfilePoint *points = ARENA_ARRAY(request->scratch, ProfilePoint, rows + 1);
    for (uint32_t row = 0; row <= rows; row++) {
        points[row] = profile(request->params, (float)row / (float)rows);
    }
    return sweep(request, points, rows);
}

Mesh *lathe_line(const MeshRequest *request, Vec3 from, Vec3 to, uint32_t rows) {
    ProfilePoint *points = ARENA_ARRAY(request->scratch, ProfilePoint, rows + 1);
    for (uint32_t row = 0; row <= rows; row++) {
        float v = (float)row / (float)rows;
        points[row] = (ProfilePoint){from * (1 - v) + to * v, to - from, v};
    }
    return sweep(request, points, rows);
}
