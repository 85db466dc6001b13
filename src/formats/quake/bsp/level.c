#include "formats/quake/bsp/level.h"

#include "base/reader.h"

enum { MOST_ELEMENTS = 1 << 23 }; // vertices or triangles; the largest maps ever made have about two million
static const float DECAL_LIFT = 0.25f;
static const float BRIGHTEST_BAKED = 2.5f;

bool level_recognise(Bytes start) {
    static const char *const magics[] = {"\x1d\0\0\0", "\x1e\0\0\0", "BSP2", "2PSB", "IBSP", "RBSP"};
    for (size_t i = 0; i < COUNT_OF(magics) && start.size >= 4; i++) {
        if (memcmp(start.data, magics[i], 4) == 0) {
            return true;
        }
    }
    return false;
}

Level *level_read(Assets *assets, const GameFile *file) {
    if (!level_recognise(file->bytes)) {
        diag_error(assets->load->diag, PLACE_FILE(file->shown),
                   "not a map: its header is none of BSP29, BSP2 and IBSP");
        return NULL;
    }
    Level *level = memcmp(file->bytes.data + 1, "BSP", 3) == 0 ? ibsp_read(assets, file) : bsp_read(assets, file);
    if (level) {
        level_arrange(level, assets->load);
    }
    return level;
}

void level_add_triangle(Level *level, Arena *arena, uint32_t a, uint32_t b, uint32_t c) {
    const LevelVertex *vertices = level->vertices.items;
    Vec3 across = vec3_cross(vertices[b].position - vertices[a].position, vertices[c].position - vertices[a].position);
    if (vec3_length(across) > 1e-6f) {
        ARRAY_PUSH(arena, &level->triangles, (LevelTriangle){{a, c, b}, (uint32_t)level->faces.count - 1});
    }
}

bool level_check_size(const Level *level, size_t more_vertices, Diag *diag) {
    return (level->vertices.count + more_vertices < MOST_ELEMENTS && level->triangles.count < MOST_ELEMENTS) ||
           diag_error(diag, PLACE_FILE(level->file.shown), "the faces lump makes more than %d vertices or triangles",
                      MOST_ELEMENTS);
}

void level_corners(const Level *level, uint32_t triangle, Vec3 corners[3]) {
    for (int i = 0; i < 3; i++) {
        corners[i] = level->vertices.items[level->triangles.items[triangle].corners[i]].position;
    }
}

const MaterialDescription *level_description(const Level *level, uint32_t triangle) {
    return level->descriptions.items[level->faces.items[level->triangles.items[triangle].face].description];
}

static Vec3 unpack(const uint8_t *texel) {
    uint32_t bits = reader_u32(&(Reader){{texel, 4}});
    return vec3(bits & 511, bits >> 9 & 511, bits >> 18 & 511) * ldexpf(1, (int)(bits >> 27) - 24);
}

static Vec3 lightmap_at(const Lightmap *map, Vec3 uv) {
    size_t x = (size_t)clampf(uv[0], 0, (float)map->width - 1);
    size_t y = (size_t)clampf(uv[1], 0, (float)map->height - 1);
    Vec3 sum = vec3_splat(0);
    for (size_t layer = 0; map->layers >> layer; layer++) {
        const uint8_t *texel = map->texels + ((layer * map->height + y) * map->width + x) * map->channels;
        if (map->layers >> layer & 1) {
            sum += map->is_e5bgr9      ? map->unit * unpack(texel)
                   : map->channels < 3 ? vec3_splat(texel[0])
                                       : vec3(texel[0], texel[1], texel[2]);
        }
    }
    return sum / map->unit;
}

Vec3 level_baked_light(const Level *level, uint32_t triangle, Vec2 weights) {
    const LevelTriangle *own = &level->triangles.items[triangle];
    const float fractions[3] = {1 - weights.x - weights.y, weights.x, weights.y};
    Vec3 uv = vec3_splat(0);
    Vec3 light = vec3_splat(0);
    for (int i = 0; i < 3; i++) {
        const LevelVertex *vertex = &level->vertices.items[own->corners[i]];
        uv += fractions[i] * vec3(vertex->light_uv.x, vertex->light_uv.y, 0);
        light += fractions[i] * vertex->light;
    }
    const Lightmap *map = &level->faces.items[own->face].lightmap;
    light = vec3_max(map->texels ? lightmap_at(map, uv) : light, vec3_splat(0));
    return light_from_display(light / maxf(vec3_largest(light) / BRIGHTEST_BAKED, 1));
}

static void copy_vertex(Mesh *mesh, const LevelVertex *vertex, Vec3 face_normal, float lift) {
    size_t index = mesh->vertex_count++;
    vec3_store(mesh->positions + 3 * index, vertex->position + lift * face_normal);
    mesh->uvs[2 * index] = vertex->uv.x;
    mesh->uvs[2 * index + 1] = vertex->uv.y;
    if (mesh->normals) {
        bool is_usable = vec3_dot(vertex->normal, face_normal) > 0.2f;
        vec3_store(mesh->normals + 3 * index, is_usable ? vertex->normal : face_normal);
    }
}

static void copy_triangle(const Level *level, LevelTriangle triangle, uint32_t *numbers, Mesh *mesh) {
    const LevelVertex *vertices = level->vertices.items;
    const uint32_t *corners = triangle.corners;
    Vec3 across = vec3_cross(vertices[corners[1]].position - vertices[corners[0]].position,
                             vertices[corners[2]].position - vertices[corners[0]].position);
    const MaterialDescription *description = level->descriptions.items[level->faces.items[triangle.face].description];
    for (size_t i = 0; i < 3; i++) {
        if (numbers[corners[i]] == 0) {
            copy_vertex(mesh, &vertices[corners[i]], vec3_normalize_or(across, vec3(0, 0, 1)),
                        description->is_decal ? DECAL_LIFT : 0);
            numbers[corners[i]] = mesh->vertex_count;
        }
        mesh->indices[(size_t)3 * mesh->triangle_count + i] = numbers[corners[i]] - 1;
    }
    mesh->triangle_count++;
}

LevelTriangles level_submodel(const Level *level, uint32_t submodel) {
    const Submodel *own = &level->submodels[submodel];
    return own->end > own->first ? (LevelTriangles){level->every_triangle.items + own->first, own->end - own->first}
                                 : (LevelTriangles){0};
}

Mesh **level_meshes(const Level *level, LevelTriangles triangles, Arena *arena) {
    Arena *scratch = arena_create(arena);
    uint32_t *counts = ARENA_ARRAY(scratch, uint32_t, level->descriptions.count);
    uint32_t *numbers = ARENA_ARRAY(scratch, uint32_t, level->vertices.count); // within its mesh, from 1
    for (size_t i = 0; i < triangles.count; i++) {
        counts[level->faces.items[triangles.items[i].face].description]++;
    }
    Mesh **meshes = ARENA_ARRAY(arena, Mesh *, level->descriptions.count);
    for (uint32_t i = 0; i < triangles.count; i++) {
        uint32_t description = level->faces.items[triangles.items[i].face].description;
        if (!meshes[description]) {
            meshes[description] = mesh_create(arena, 3 * counts[description], counts[description],
                                              MESH_UVS | (level->is_quake3 ? MESH_NORMALS : 0));
            meshes[description]->vertex_count = meshes[description]->triangle_count = 0;
        }
        copy_triangle(level, triangles.items[i], numbers, meshes[description]);
    }
    arena_destroy(scratch);
    return meshes;
}
