#include "shapes/refine.h"

#include "base/limits.h"
#include "shapes/edges.h"

// Halving a triangle's edges quarters it, so it ends as about (its longest edge / `longest`) squared triangles.
static double expected_triangles(const Mesh *mesh, const Transform *to_world, float longest) {
    double count = 0;
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        Vec3 p[3];
        mesh_corners(mesh, triangle, p);
        double length = longest;
        for (int i = 0; i < 3; i++) {
            length = fmax(length, vec3_length(transform_vector(to_world, p[i] - p[(i + 1) % 3])));
        }
        count += length * length / ((double)longest * longest);
    }
    return count;
}

// NULL if no edge is too long.
static const bool *choose_long_edges(const Mesh *mesh, const Edges *edges, const Transform *to_world, float longest,
                                     Arena *arena) {
    bool *chosen = ARENA_ARRAY(arena, bool, edges->count);
    bool any = false;
    for (size_t i = 0; i < edges->count; i++) {
        Vec3 edge = mesh_position(mesh, edges->ends[2 * i]) - mesh_position(mesh, edges->ends[2 * i + 1]);
        chosen[i] = vec3_length(transform_vector(to_world, edge)) > longest;
        any |= chosen[i];
    }
    return any ? chosen : NULL;
}

bool mesh_refine(Mesh *mesh, const Transform *to_world, float longest, Arena *arena) {
    enum { MOST_ROUNDS = 20 }; // more than the limit allows, unless rounding keeps an edge from shrinking
    if (!(expected_triangles(mesh, to_world, longest) <= LIMIT_MESH_ELEMENTS / 4.0)) {
        return false;
    }
    if (!mesh->normals) {
        mesh_smooth_normals(mesh, arena);
    }
    Arena *holder = NULL; // of the latest mesh
    for (int round = 0; round < MOST_ROUNDS && mesh->triangle_count <= LIMIT_MESH_ELEMENTS / 4; round++) {
        Arena *scratch = arena_create(arena);
        Edges edges = edges_find(mesh, scratch);
        const bool *chosen = choose_long_edges(mesh, &edges, to_world, longest, scratch);
        if (chosen) {
            Arena *earlier = holder;
            holder = arena_create(arena);
            *mesh = *edges_split(mesh, &edges, chosen, holder);
            arena_destroy(earlier);
        }
        arena_destroy(scratch);
        if (!chosen) {
            break;
        }
    }
    return true;
}
