// Triangles are of one island if they have a corner in the same texel.
#include "geometry/islands.h"

static const float OVERHANG = 0.02f; // of the texture, that uvs may have without repeating it
static const float BLEED = 0.8f;     // in texels: what lies so near outside a triangle shows on it

typedef struct Sheet {
    int width, height;
    uint32_t *parents; // for union-find, by texel
    uint32_t *islands;
} Sheet;

static uint32_t root_of(const Sheet *sheet, uint32_t texel) {
    while (sheet->parents[texel] != texel) {
        texel = sheet->parents[texel] = sheet->parents[sheet->parents[texel]];
    }
    return texel;
}

static Vec3 corner_at(const Sheet *sheet, const Mesh *mesh, size_t corner) {
    const float *uv = mesh->uvs + 2 * (size_t)mesh->indices[corner];
    return vec3(uv[0] * (float)sheet->width, (1 - uv[1]) * (float)sheet->height, 0);
}

static uint32_t island_at(const Sheet *sheet, Vec3 at) {
    return root_of(sheet,
                   clampi((int)at[1], 0, sheet->height - 1) * sheet->width + clampi((int)at[0], 0, sheet->width - 1));
}

static void paint(const Sheet *sheet, const Vec3 corners[3]) {
    Vec3 low = vec3_min(corners[0], vec3_min(corners[1], corners[2])) - BLEED;
    Vec3 high = vec3_max(corners[0], vec3_max(corners[1], corners[2])) + BLEED;
    float sign = copysignf(1, vec3_cross(corners[1] - corners[0], corners[2] - corners[0])[2]);
    uint32_t island = 1 + island_at(sheet, corners[0]);
    for (int y = MAX((int)low[1], 0); y <= MIN((int)high[1], sheet->height - 1); y++) {
        for (int x = MAX((int)low[0], 0); x <= MIN((int)high[0], sheet->width - 1); x++) {
            float inside = INFINITY;
            for (int i = 0; i < 3; i++) {
                Vec3 edge = vec3_normalize_or(corners[(i + 1) % 3] - corners[i], vec3_splat(0));
                inside =
                    minf(inside, sign * vec3_cross(edge, vec3((float)x + 0.5f, (float)y + 0.5f, 0) - corners[i])[2]);
            }
            uint32_t *texel = &sheet->islands[(size_t)y * sheet->width + x];
            *texel = inside >= 0 || (inside > -BLEED && !*texel) ? island : *texel;
        }
    }
}

// Triangles that cover the texture many times over are repeating it too.
static bool lie_within(const Mesh *const *meshes, size_t count) {
    const float most_layers = 16;
    float area = 0;
    for (const Mesh *const *mesh = meshes; mesh < meshes + count; mesh++) {
        for (size_t i = 0; (*mesh)->uvs && i < 2 * (size_t)(*mesh)->vertex_count; i++) {
            area += fabsf((*mesh)->uvs[i] - 0.5f) <= 0.5f + OVERHANG ? 0 : INFINITY;
        }
        for (size_t i = 0; (*mesh)->uvs && i < 3 * (size_t)(*mesh)->triangle_count; i += 3) {
            const Sheet unit = {1, 1};
            Vec3 first = corner_at(&unit, *mesh, i);
            area +=
                fabsf(vec3_cross(corner_at(&unit, *mesh, i + 1) - first, corner_at(&unit, *mesh, i + 2) - first)[2]) /
                2;
        }
        area += (*mesh)->uvs ? 0 : INFINITY;
    }
    return area > 0 && area < most_layers;
}

const uint32_t *meshes_map_islands(const Mesh *const *meshes, size_t count, int width, int height, Arena *arena) {
    if (!lie_within(meshes, count)) {
        return NULL;
    }
    size_t area = (size_t)width * height;
    Sheet sheet = {width, height, ARENA_ARRAY(arena, uint32_t, area), ARENA_ARRAY(arena, uint32_t, area)};
    for (uint32_t i = 0; i < area; i++) {
        sheet.parents[i] = i;
    }
    for (int paints = 0; paints < 2; paints++) {
        for (const Mesh *const *mesh = meshes; mesh < meshes + count; mesh++) {
            for (size_t i = 0; i < 3 * (size_t)(*mesh)->triangle_count; i += 3) {
                const Vec3 corners[] = {corner_at(&sheet, *mesh, i), corner_at(&sheet, *mesh, i + 1),
                                        corner_at(&sheet, *mesh, i + 2)};
                for (int k = 1; k < 3 && !paints; k++) {
                    uint32_t root = island_at(&sheet, corners[0]);
                    sheet.parents[island_at(&sheet, corners[k])] = root;
                }
                if (paints) {
                    paint(&sheet, corners);
                }
            }
        }
    }
    return sheet.islands;
}
