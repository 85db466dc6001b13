#include "formats/mesh/scans.h"

#include "math/color.h"
#include "shapes/sticks.h"

void scan_set_positions(Mesh *mesh, const double *positions) {
    const double far = 1024, far_spreads = 8;
    size_t count = 3 * (size_t)mesh->vertex_count;
    for (size_t axis = 0; axis < 3; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t i = axis; i < count; i += 3) {
            low = positions[i] < low && isfinite(positions[i]) ? positions[i] : low;
            high = positions[i] > high && isfinite(positions[i]) ? positions[i] : high;
        }
        double middle = round((low + high) / 2);
        mesh->origin.at[axis] =
            fabs(middle) > fmax(far, far_spreads * (high - low)) && fabs(middle) < 1e12 ? (float)middle : 0;
        for (size_t i = axis; i < count; i += 3) {
            mesh->positions[i] = (float)(positions[i] - mesh->origin.at[axis]);
        }
    }
}

const bool *scan_hide_lost_vertices(Mesh *mesh, Arena *arena) {
    int has_lost = 0;
    for (size_t i = 0; i < 3 * (size_t)mesh->vertex_count; i++) {
        has_lost |= !(fabsf(mesh->positions[i]) < INFINITY);
    }
    if (!has_lost) {
        return NULL;
    }
    bool *is_lost = ARENA_ARRAY(arena, bool, mesh->vertex_count);
    Vec3 sound = vec3_splat(0);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        is_lost[i] = !vec3_is_finite(mesh_position(mesh, i));
        sound = is_lost[i] ? sound : mesh_position(mesh, i);
    }
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        vec3_store(mesh->positions + 3 * i, is_lost[i] ? sound : mesh_position(mesh, i));
    }
    return is_lost;
}

void scan_decode_colors(float *colors, size_t count, float full) {
    for (size_t i = 0; full == 1 && i < count; i++) {
        full = colors[i] > 2 ? UINT8_MAX : 1;
    }
    for (size_t i = 0; i < count; i++) {
        colors[i] = colors[i] > 0 ? srgb_to_linear(minf(colors[i] / full, 1)) : 0;
    }
}

Mesh **scan_split(Mesh *mesh, const uint32_t *groups, size_t group_count, Arena *arena) {
    Mesh **meshes = ARENA_ARRAY(arena, Mesh *, group_count);
    if (group_count == 1) {
        meshes[0] = mesh->triangle_count > 0 ? mesh : NULL;
        return meshes;
    }
    // Each group has a chain of triangles, counted from 1. A vertex's number holds for the group that gave it last.
    Arena *scratch = arena_create(arena);
    uint32_t *first = ARENA_ARRAY(scratch, uint32_t, group_count),
             *next = ARENA_ARRAY(scratch, uint32_t, mesh->triangle_count);
    uint32_t *sizes = ARENA_ARRAY(scratch, uint32_t, group_count),
             *numbers = ARENA_ARRAY(scratch, uint32_t, mesh->vertex_count);
    uint32_t *sources = ARENA_ARRAY(scratch, uint32_t, mesh->vertex_count);
    for (uint32_t triangle = mesh->triangle_count; triangle > 0; triangle--) {
        next[triangle - 1] = first[groups[triangle - 1]];
        first[groups[triangle - 1]] = triangle;
        sizes[groups[triangle - 1]]++;
    }
    for (size_t group = 0; group < group_count; group++) {
        uint32_t *indices = ARENA_ARRAY(arena, uint32_t, 3 * (size_t)sizes[group]), *out = indices, count = 0;
        for (size_t triangle = first[group]; triangle; triangle = next[triangle - 1]) {
            for (const uint32_t *old = mesh->indices + 3 * (triangle - 1); old < mesh->indices + 3 * triangle; old++) {
                if (numbers[*old] >= count || sources[numbers[*old]] != *old) {
                    sources[count] = *old;
                    numbers[*old] = count++;
                }
                *out++ = numbers[*old];
            }
        }
        if (count > 0) {
            meshes[group] = mesh_gather(mesh, sources, count, arena);
            meshes[group]->indices = indices;
            meshes[group]->triangle_count = sizes[group];
        }
    }
    arena_destroy(scratch);
    return meshes;
}

void scan_warn_of_lost(Diag *diag, Place place, const char *path, size_t faces) {
    if (faces > 0) {
        diag_warning(diag, place,
                     "%zu of the faces of '%s' have a vertex that is not a finite number, and are left out", faces,
                     path);
    }
}

bool scan_add_sticks(const ModelRequest *request, const Mesh *mesh, const uint32_t *pairs, size_t pair_count,
                     Model *model) {
    Arena *arena = request->load->arena;
    Mesh *sticks =
        sticks_create(mesh, pair_count > 0 ? pairs : NULL, pair_count > 0 ? pair_count : mesh->vertex_count, arena);
    ModelLook look;
    if (!sticks || !model_plain_look(request->load, mesh->colors != NULL, NULL, &look)) {
        return sticks ? false : model_error(request, "it has no faces, and too many points to draw");
    }
    sticks->origin = mesh->origin;
    model_add_part(model, sticks, look, NULL, arena);
    model->parts.items[model->parts.count - 1].is_sticks = true;
    model->bounds = mesh_bounds(mesh);
    return true;
}
