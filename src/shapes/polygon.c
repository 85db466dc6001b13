// Ear clipping (Meisters 1975, "Polygons have ears").
#include "shapes/polygon.h"

enum { MOST_CLIPPED = 256 }; // clipping takes cubic time at worst, so larger polygons become fans

static Vec3 area_normal(const Mesh *mesh, const uint32_t *corners, size_t count) {
    Vec3 first = mesh_position(mesh, corners[0]);
    Vec3 normal = vec3_splat(0);
    for (size_t i = 2; i < count; i++) {
        normal += vec3_cross(mesh_position(mesh, corners[i - 1]) - first, mesh_position(mesh, corners[i]) - first);
    }
    return normal;
}

// Positive if `point` lies to the left of the edge, seen from the side of `normal`.
static float side_of(Vec3 from, Vec3 to, Vec3 point, Vec3 normal) {
    return vec3_dot(vec3_cross(to - from, point - from), normal);
}

static bool is_ear(const Mesh *mesh, const uint32_t *corners, size_t count, size_t tip, Vec3 normal) {
    Vec3 a = mesh_position(mesh, corners[tip - 1]);
    Vec3 b = mesh_position(mesh, corners[tip]);
    Vec3 c = mesh_position(mesh, corners[(tip + 1) % count]);
    if (side_of(a, b, c, normal) <= 0) {
        return false;
    }
    for (size_t i = 2; i + 1 < count; i++) {
        Vec3 p = mesh_position(mesh, corners[(tip + i) % count]);
        if (side_of(a, b, p, normal) > 0 && side_of(b, c, p, normal) > 0 && side_of(c, a, p, normal) >= 0) {
            return false;
        }
    }
    return true;
}

void polygon_triangulate(const Mesh *mesh, uint32_t *corners, size_t count, uint32_t *triangles) {
    Vec3 normal = area_normal(mesh, corners, count);
    size_t tip = 1;
    while (count > 3 && count <= MOST_CLIPPED && tip < count) {
        if (!is_ear(mesh, corners, count, tip, normal)) {
            tip++;
            continue;
        }
        *triangles++ = corners[tip - 1];
        *triangles++ = corners[tip];
        *triangles++ = corners[(tip + 1) % count];
        count--;
        memmove(corners + tip, corners + tip + 1, (count - tip) * sizeof *corners);
        tip = 1;
    }
    for (size_t i = 2; i < count; i++) {
        *triangles++ = corners[0];
        *triangles++ = corners[i - 1];
        *triangles++ = corners[i];
    }
}
