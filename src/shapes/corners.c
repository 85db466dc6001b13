#include "shapes/corners.h"

// About a vertex with more triangles than this, the work would grow as their square.
enum { MOST_NEIGHBOURS = 64 };

static bool are_alike(const float *values, size_t size, size_t first, size_t second) {
    for (size_t i = 0; values && i < size; i++) {
        if (values[size * first + i] != values[size * second + i]) {
            return false;
        }
    }
    return true;
}

static float *picked(float *otherwise, const float *values, size_t size, const uint32_t *corners, size_t count,
                     Arena *arena) {
    float *result = values ? ARENA_ARRAY(arena, float, size *count) : otherwise;
    for (size_t i = 0; values && i < count; i++) {
        memcpy(result + size * i, values + size * corners[i], size * sizeof *values);
    }
    return result;
}

Mesh *mesh_with_corners(const Mesh *mesh, Corners corners, Arena *arena) {
    Arena *scratch = arena_create(arena);
    size_t corner_count = 3 * (size_t)mesh->triangle_count;
    uint32_t *indices = ARENA_ARRAY(arena, uint32_t, corner_count);
    // Each old vertex has a chain of new ones, counted from 1.
    uint32_t *latest = ARENA_ARRAY(scratch, uint32_t, mesh->vertex_count),
             *earlier = ARENA_ARRAY(scratch, uint32_t, corner_count);
    uint32_t *sources = ARENA_ARRAY(scratch, uint32_t, corner_count),
             *firsts = ARENA_ARRAY(scratch, uint32_t, corner_count);
    uint32_t count = 0;
    for (size_t corner = 0; corner < corner_count; corner++) {
        uint32_t old = mesh->indices[corner], found = latest[old];
        for (int tried = 0; found; tried++) {
            size_t other = firsts[found - 1];
            if (are_alike(corners.uvs, 2, corner, other) && are_alike(corners.normals, 3, corner, other) &&
                are_alike(corners.colors, 3, corner, other)) {
                break;
            }
            found = tried < MOST_NEIGHBOURS ? earlier[found - 1] : 0;
        }
        if (!found) {
            sources[count] = old;
            firsts[count] = (uint32_t)corner;
            earlier[count] = latest[old];
            found = latest[old] = ++count;
        }
        indices[corner] = found - 1;
    }
    Mesh *result = mesh_gather(mesh, sources, count, arena);
    result->indices = indices;
    result->triangle_count = mesh->triangle_count;
    result->uvs = picked(result->uvs, corners.uvs, 2, firsts, count, arena);
    result->normals = picked(result->normals, corners.normals, 3, firsts, count, arena);
    result->colors = picked(result->colors, corners.colors, 3, firsts, count, arena);
    arena_destroy(scratch);
    return result;
}

static Vec3 face_normal(const Mesh *mesh, uint32_t triangle) {
    Vec3 p[3];
    mesh_corners(mesh, triangle, p);
    return vec3_normalize_or(vec3_cross(p[1] - p[0], p[2] - p[0]), vec3_splat(0));
}

// As a weight, it does not care how a face was cut into triangles (Thurmer and Wuthrich 1998).
static float corner_angle(const Mesh *mesh, size_t corner) {
    Vec3 p[3];
    mesh_corners(mesh, corner / 3, p);
    Vec3 next = p[(corner + 1) % 3] - p[corner % 3], last = p[(corner + 2) % 3] - p[corner % 3];
    return acosf(
        clampf(vec3_dot(vec3_normalize_or(next, vec3_splat(0)), vec3_normalize_or(last, vec3_splat(0))), -1, 1));
}

float *corners_smooth_normals(const Mesh *mesh, float crease_degrees, const uint32_t *groups, Arena *arena) {
    size_t corner_count = 3 * (size_t)mesh->triangle_count;
    float *normals = ARENA_ARRAY(arena, float, 3 * corner_count);
    Arena *scratch = arena_create(arena);
    const uint32_t *twins = mesh_find_twins(mesh, scratch);
    uint32_t *latest = ARENA_ARRAY(scratch, uint32_t, mesh->vertex_count),
             *earlier = ARENA_ARRAY(scratch, uint32_t, corner_count);
    float *angles = ARENA_ARRAY(scratch, float, corner_count);
    Vec3 *faces = ARENA_ARRAY(scratch, Vec3, mesh->triangle_count);
    for (size_t corner = 0; corner < corner_count; corner++) {
        uint32_t *chain = &latest[twins[mesh->indices[corner]]];
        earlier[corner] = *chain;
        *chain = (uint32_t)corner + 1;
        angles[corner] = corner_angle(mesh, corner);
        faces[corner / 3] = corner % 3 == 0 ? face_normal(mesh, corner / 3) : faces[corner / 3];
    }
    float least_cosine = cosf(radians(crease_degrees));
#pragma omp parallel for if (corner_count > 1 << 16)
    for (size_t corner = 0; corner < corner_count; corner++) {
        size_t own = corner / 3;
        Vec3 sum = {0};
        uint32_t other = groups && groups[own] == 0 ? 0 : latest[twins[mesh->indices[corner]]];
        for (int count = 0; other && count < 16 * MOST_NEIGHBOURS; count++, other = earlier[other - 1]) {
            size_t face = (other - 1) / 3;
            if ((!groups || groups[face] == groups[own]) && vec3_dot(faces[face], faces[own]) >= least_cosine) {
                sum += faces[face] * angles[other - 1];
            }
        }
        vec3_store(normals + 3 * corner, vec3_normalize_or(sum, faces[own]));
    }
    arena_destroy(scratch);
    return normals;
}

// Those of mirrored triangles count backward, so that they do not cancel along the mirror.
void mesh_smooth_tangents(Mesh *mesh, Arena *arena) {
    mesh->tangents = ARENA_ARRAY(arena, float, 4 * (size_t)mesh->vertex_count);
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        const uint32_t *corners = mesh->indices + 3 * (size_t)triangle;
        Vec3 p[3];
        mesh_corners(mesh, triangle, p);
        float v = mesh->uvs[2 * (size_t)corners[0] + 1];
        Vec3 along = (p[1] - p[0]) * (mesh->uvs[2 * (size_t)corners[2] + 1] - v) -
                     (p[2] - p[0]) * (mesh->uvs[2 * (size_t)corners[1] + 1] - v);
        for (size_t i = 0; i < 3; i++) {
            float *tangent = mesh->tangents + 4 * (size_t)corners[i];
            vec3_store(tangent, vec3_load(tangent) + vec3_normalize_or(along, vec3_splat(0)) *
                                                         corner_angle(mesh, 3 * (size_t)triangle + i));
        }
    }
    for (size_t i = 0; i < 4 * (size_t)mesh->vertex_count; i += 4) {
        vec3_store(mesh->tangents + i, vec3_normalize_or(vec3_load(mesh->tangents + i), vec3_splat(0)));
    }
}

// Moving a triangle's corners along their normals grows its area at twice the mean curvature.
const float *mesh_curvatures(const Mesh *mesh, Arena *arena) {
    float *curvatures = ARENA_ARRAY(arena, float, mesh->vertex_count);
    Arena *scratch = arena_create(arena);
    const float *normals = mesh->normals ? mesh->normals : corners_smooth_normals(mesh, CREASE_DEGREES, NULL, scratch);
    const uint32_t *twins = mesh_find_twins(mesh, scratch);
    Vec2 *sums = ARENA_ARRAY(scratch, Vec2, mesh->vertex_count);
    for (size_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        const uint32_t *corners = mesh->indices + 3 * triangle;
        Vec3 p[3], n[3];
        mesh_corners(mesh, triangle, p);
        for (size_t i = 0; i < 3; i++) {
            n[i] = vec3_load(normals + 3 * (mesh->normals ? corners[i] : 3 * triangle + i));
            n[i] = vec3_normalize_or(n[i], vec3_splat(0));
        }
        Vec3 area = vec3_cross(p[1] - p[0], p[2] - p[0]);
        float growth = vec3_dot(vec3_cross(n[1] - n[0], p[2] - p[0]) + vec3_cross(p[1] - p[0], n[2] - n[0]),
                                vec3_normalize_or(area, vec3_splat(0)));
        for (size_t i = 0; i < 3; i++) {
            sums[twins[corners[i]]].x += growth / 2;
            sums[twins[corners[i]]].y += vec3_length(area);
        }
    }
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        curvatures[i] = sums[twins[i]].y > 0 ? sums[twins[i]].x / sums[twins[i]].y : 0;
    }
    arena_destroy(scratch);
    return curvatures;
}
