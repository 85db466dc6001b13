// Shape "loopsubdiv": Loop's subdivision surface (Loop 1987), with Warren's weights.
#include "shapes/edges.h"
#include "shapes/vertices.h"

// The neighbours of a vertex: all of them, and those along the mesh's border.
typedef struct Ring {
    Vec3 sum, border_sum;
    uint32_t count, border_count;
} Ring;

// The triangles at an edge. It is on the border unless there are two.
typedef struct Wings {
    Vec3 far_corner_sum;
    uint32_t count;
} Wings;

static const Wings *find_wings(const Mesh *mesh, const Edges *edges, Arena *arena) {
    Wings *wings = ARENA_ARRAY(arena, Wings, edges->count);
    for (size_t corner = 0; corner < 3 * (size_t)mesh->triangle_count; corner++) {
        Wings *wing = &wings[edges->of_corner[corner]];
        wing->far_corner_sum += mesh_position(mesh, mesh->indices[corner % 3 == 0 ? corner + 2 : corner - 1]);
        wing->count++;
    }
    return wings;
}

static const Ring *find_rings(const Mesh *mesh, const Edges *edges, const Wings *wings, Arena *arena) {
    Ring *rings = ARENA_ARRAY(arena, Ring, mesh->vertex_count);
    for (size_t end = 0; end < 2 * (size_t)edges->count; end++) {
        Ring *ring = &rings[edges->ends[end]];
        Vec3 neighbour = mesh_position(mesh, edges->ends[end ^ 1]);
        ring->sum += neighbour;
        ring->count++;
        if (wings[end / 2].count != 2) {
            ring->border_sum += neighbour;
            ring->border_count++;
        }
    }
    return rings;
}

// Where an old vertex goes in one step, or in the limit of endlessly many.
static Vec3 relaxed(Vec3 position, const Ring *ring, bool to_limit) {
    if (ring->border_count == 2) {
        float weight = to_limit ? 1.0f / 5 : 1.0f / 8; // pbrt's limit; the spline's own would be 1/6
        return position * (1 - 2 * weight) + ring->border_sum * weight;
    }
    if (ring->border_count > 0 || ring->count == 0) {
        return position;
    }
    float count = (float)ring->count;
    float weight = ring->count == 3 ? 3.0f / 16 : 3 / (8 * count);
    weight = to_limit ? 1 / (count + 3 / (8 * weight)) : weight;
    return position * (1 - count * weight) + ring->sum * weight;
}

// One step of subdivision, or with `to_limit` the same triangles with their vertices on the limit surface.
static Mesh *next_mesh(const Mesh *mesh, bool to_limit, Arena *arena) {
    Arena *scratch = arena_create(arena);
    Edges edges = edges_find(mesh, scratch);
    const Wings *wings = find_wings(mesh, &edges, scratch);
    const Ring *rings = find_rings(mesh, &edges, wings, scratch);
    const bool *none = ARENA_ARRAY(scratch, bool, edges.count);
    Mesh *next = edges_split(mesh, &edges, to_limit ? none : NULL, arena);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        vec3_store(next->positions + 3 * i, relaxed(mesh_position(mesh, i), &rings[i], to_limit));
    }
    for (size_t i = mesh->vertex_count; i < next->vertex_count; i++) {
        const Wings *wing = &wings[i - mesh->vertex_count];
        if (wing->count == 2) {
            vec3_store(next->positions + 3 * i, 0.75f * mesh_position(next, i) + 0.125f * wing->far_corner_sum);
        }
    }
    arena_destroy(scratch);
    return next;
}

static Mesh *make_mesh(MeshRequest *request) {
    const Param *positions = params_find(request->params, "P");
    const Param *indices = params_find(request->params, "indices");
    int levels = params_int(request->params, "levels");
    const Mesh control = {.vertex_count = positions->count / 3,
                          .triangle_count = indices->count / 3,
                          .positions = positions->floats,
                          .indices = (uint32_t *)indices->integers};
    double triangle_count = control.triangle_count * pow(4, levels);
    if (!vertices_check_size(request, control.vertex_count + triangle_count / 2, triangle_count) ||
        !vertices_check_indices(request, control.vertex_count)) {
        return NULL;
    }
    const Mesh *mesh = &control;
    for (int level = 0; level < levels; level++) {
        mesh = next_mesh(mesh, false, request->scratch);
    }
    Mesh *limit = next_mesh(mesh, true, request->arena);
    for (size_t i = 0; i < limit->triangle_count; i++) { // unlike a triangle mesh's, its outside is the clockwise side
        uint32_t second = limit->indices[3 * i + 1];
        limit->indices[3 * i + 1] = limit->indices[3 * i + 2];
        limit->indices[3 * i + 2] = second;
    }
    mesh_smooth_normals(limit, request->arena);
    return limit;
}

const ShapeType shape_loopsubdiv = {
    .info.name = "loopsubdiv",
    .info.doc = "A smooth surface, by Loop subdivision of a triangle mesh. As in pbrt, its triangles go clockwise, "
                "seen from outside.",
    .info.params =
        (const ParamSpec[]){
            {"P", PARAM_FLOATS, .required = true, .group = 3, .doc = "The control points."},
            {"indices", PARAM_INTS, .required = true, .group = 3, .doc = "Three control points for each triangle."},
            {"levels", PARAM_INT, "3", .min = 0, .max = 14, .doc = "How often each triangle is split in four."},
            {"scheme", PARAM_STRING},
            {0},
        },
    .make_mesh = make_mesh,
};
