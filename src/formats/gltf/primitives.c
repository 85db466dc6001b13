// Turns a primitive into a mesh.
#include "formats/gltf/gltf.h"

#include "base/limits.h"
#include "shapes/corners.h"
#include "shapes/sticks.h"

typedef enum Mode { POINTS, LINES, LINE_LOOP, LINE_STRIP, TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN } Mode;

float *gltf_vertex_values(Gltf *gltf, const Piece *piece, int accessor, int least, int width) {
    Floats given;
    size_t count = piece->mesh->vertex_count;
    if (!gltf_floats(gltf, accessor, least, 4, &given) || !gltf_spend(gltf, count * width * sizeof(float))) {
        return NULL;
    }
    if (given.count < piece->source_count) {
        GLTF_ERROR(gltf, "accessors[%d] has fewer items than its primitive has vertices", accessor);
        return NULL;
    }
    float *values = ARENA_ARRAY(gltf->load->arena, float, count *width);
    for (size_t i = 0; i < count; i++) {
        for (int k = 0; k < MIN(width, given.width); k++) {
            float value = given.values[(size_t)piece->sources[i] * given.width + k];
            values[i * width + k] = isfinite(value) ? value : 0;
        }
    }
    return values;
}

// Sets how many vertices each has: 3, or 2 for lines and points.
static uint32_t *list_elements(Mode mode, const uint32_t *indices, size_t count, Arena *arena, size_t *size,
                               size_t *elements) {
    const size_t counts[] = {
        count, count / 2, count, MAX(count, 1) - 1, count / 3, MAX(count, 2) - 2, MAX(count, 2) - 2};
    *size = mode >= TRIANGLES ? 3 : 2;
    *elements = counts[mode];
    uint32_t *result = ARENA_ARRAY(arena, uint32_t, *size * *elements);
    for (size_t i = 0; i < *elements; i++) {
        const size_t corners[][3] = {{i, i},
                                     {2 * i, 2 * i + 1},
                                     {i, (i + 1) % count},
                                     {i, i + 1},
                                     {3 * i, 3 * i + 1, 3 * i + 2},
                                     {i, i + 1 + i % 2, i + 2 - i % 2},
                                     {i + 1, i + 2, 0}};
        for (size_t k = 0; k < *size; k++) {
            result[*size * i + k] = indices ? indices[corners[mode][k]] : (uint32_t)corners[mode][k];
        }
    }
    return result;
}

// Many primitives may share one list of vertices, so each keeps only those that it uses.
static bool keep_used_vertices(Gltf *gltf, size_t corner_count, Piece *piece) {
    Arena *scratch = arena_create(gltf->scratch);
    uint32_t *numbers = ARENA_ARRAY(scratch, uint32_t, piece->source_count);
    uint32_t *sources = ARENA_ARRAY(gltf->scratch, uint32_t, MIN(corner_count, piece->source_count));
    Mesh *mesh = piece->mesh;
    for (size_t i = 0; i < corner_count; i++) {
        uint32_t source = mesh->indices[i];
        if (source >= piece->source_count) {
            return GLTF_ERROR(gltf, "a primitive names vertex %u, but has only %zu", source, piece->source_count);
        }
        if (!numbers[source]) {
            sources[mesh->vertex_count] = source;
            numbers[source] = ++mesh->vertex_count;
        }
        mesh->indices[i] = numbers[source] - 1;
    }
    piece->sources = sources;
    arena_destroy(scratch);
    return true;
}

// glTF's v runs down the picture.
static float *flipped(float *uvs, size_t width, size_t count) {
    for (size_t i = 0; uvs && i < count; i++) {
        uvs[width * i + 1] = 1 - uvs[width * i + 1];
    }
    return uvs;
}

static bool add_colors(Gltf *gltf, int accessor, Piece *piece, LookRequest *look) {
    Mesh *mesh = piece->mesh;
    const float *colors = gltf_vertex_values(gltf, piece, accessor, 3, 4);
    if (!colors) {
        return false;
    }
    look->has_colors = true;
    look->has_alphas = gltf->document->accessors.items[accessor].width == 4;
    mesh->colors = ARENA_ARRAY(gltf->load->arena, float, 3 * (size_t)mesh->vertex_count);
    float *alphas = look->has_alphas ? mesh_add_data(mesh, "alpha", 1, gltf->load->arena) : NULL;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        vec3_store(mesh->colors + 3 * i, vec3_clamp(vec3_load(colors + 4 * i), 0, 1));
        if (alphas) {
            alphas[i] = colors[4 * i + 3];
        }
    }
    return true;
}

static bool add_attribute(Gltf *gltf, GltfAttribute attribute, Piece *piece, LookRequest *look) {
    Mesh *mesh = piece->mesh;
    const char *name = attribute.name;
    int accessor = attribute.accessor;
    if (strcmp(name, "POSITION") == 0) {
        return (mesh->positions = gltf_vertex_values(gltf, piece, accessor, 3, 3)) != NULL;
    }
    if (strcmp(name, "NORMAL") == 0) {
        return (mesh->normals = gltf_vertex_values(gltf, piece, accessor, 3, 3)) != NULL;
    }
    if (strcmp(name, "TANGENT") == 0) {
        return (mesh->tangents = gltf_vertex_values(gltf, piece, accessor, 4, 4)) != NULL;
    }
    if (strcmp(name, "COLOR_0") == 0) {
        return add_colors(gltf, accessor, piece, look);
    }
    if (strcmp(name, arena_format(gltf->scratch, "TEXCOORD_%d", look->uv_set)) == 0) {
        return (mesh->uvs = flipped(gltf_vertex_values(gltf, piece, accessor, 2, 2), 2, mesh->vertex_count)) != NULL;
    }
    if (strstr(name, "JOINTS_") == name || strstr(name, "WEIGHTS_") == name ||
        mesh->data_count >= LIMIT_VERTEX_ATTRIBUTES || (size_t)accessor >= gltf->document->accessors.count ||
        gltf->document->accessors.items[accessor].width > 4) {
        return true;
    }
    int size = gltf->document->accessors.items[accessor].width == 1 ? 1 : 3;
    float *values = gltf_vertex_values(gltf, piece, accessor, 1, size);
    if (values) {
        values = strstr(name, "TEXCOORD_") == name && size == 3 ? flipped(values, 3, mesh->vertex_count) : values;
        memcpy(mesh_add_data(mesh, name, size, gltf->load->arena), values,
               (size_t)size * mesh->vertex_count * sizeof *values);
    }
    return values != NULL;
}

static int choose_material(const Gltf *gltf, const GltfPrimitive *primitive) {
    for (size_t i = 0; i < primitive->variants.count; i++) {
        if (primitive->variants.items[i].variant == gltf->request->skin - 1 && gltf->request->skin > 0) {
            return primitive->variants.items[i].material;
        }
    }
    return primitive->material;
}

static bool read_vertices(Gltf *gltf, const GltfPrimitive *primitive, Piece *piece) {
    LookRequest look = {choose_material(gltf, primitive)};
    if (look.material >= 0 && !GLTF_HAS(gltf, materials, look.material)) {
        return false;
    }
    MaterialDescription description = {
        gltf, .material = look.material >= 0 ? &gltf->document->materials.items[look.material] : &(GltfMaterial){0}};
    look.uv_set = description_uv_set(&description);
    for (size_t i = 0; i < primitive->attributes.count; i++) {
        if (!add_attribute(gltf, primitive->attributes.items[i], piece, &look)) {
            return false;
        }
    }
    Mesh *mesh = piece->mesh;
    mesh->tangents = mesh->normals ? mesh->tangents : NULL;
    // Blender's glass is solid, but its exporter says so only if a thickness is wired up by hand.
    look.is_solid = gltf->document->is_from_blender && !piece->is_sticks &&
                    description_number(&description, "KHR_materials_transmission.transmissionFactor", 0, 0) > 0 &&
                    !mesh_is_sheet(mesh, gltf->scratch);
    if (!gltf_look(gltf, look, &piece->look)) {
        return false;
    }
    if (piece->look.needs_tangents && !piece->is_sticks && mesh->normals && mesh->uvs && !mesh->tangents) {
        mesh_smooth_tangents(mesh, gltf->load->arena);
    }
    return true;
}

bool gltf_piece(Gltf *gltf, const GltfPrimitive *primitive, Piece *piece) {
    Arena *arena = gltf->load->arena;
    int position = gltf_attribute(primitive->attributes, "POSITION");
    *piece = (Piece){0};
    Floats positions;
    if (position < 0 || !gltf_floats(gltf, position, 3, 3, &positions)) {
        return position < 0;
    }
    if (primitive->mode < POINTS || primitive->mode > TRIANGLE_FAN) {
        return GLTF_ERROR(gltf, "a primitive has the unknown mode %d", primitive->mode);
    }
    size_t count = positions.count, size, elements;
    const uint32_t *indices = primitive->indices >= 0 ? gltf_indices(gltf, primitive->indices, &count) : NULL;
    if ((primitive->indices >= 0 && !indices) || !gltf_spend(gltf, count * sizeof *indices)) {
        return false;
    }
    uint32_t *corners = list_elements(primitive->mode, indices, count, arena, &size, &elements);
    if (elements == 0 || elements > LIMIT_MESH_ELEMENTS) {
        return elements == 0 || GLTF_ERROR(gltf, "a primitive has more than %d triangles", LIMIT_MESH_ELEMENTS);
    }
    *piece = (Piece){ARENA_NEW(arena, Mesh), .source_count = positions.count, .is_sticks = size == 2};
    *piece->mesh = (Mesh){.triangle_count = elements, .indices = corners};
    if (!keep_used_vertices(gltf, size * elements, piece) || !read_vertices(gltf, primitive, piece)) {
        return false;
    }
    if (piece->is_sticks) {
        piece->mesh = sticks_create(piece->mesh, corners, elements, arena);
        piece->look.is_single_sided = false;
    }
    return piece->mesh || GLTF_ERROR(gltf, "it has too many points or lines to draw");
}
