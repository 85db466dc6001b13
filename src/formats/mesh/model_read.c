// Tells model formats apart, and finishes what their readers give.
#include "formats/mesh/model.h"

#include "formats/mesh/ply.h"
#include "math/random.h"

#include <assimp/cimport.h>
#include <stdarg.h>
#include <stdio.h>
#include <strings.h>

typedef bool ModelReader(const ModelRequest *request, Model *model);

static bool starts_with(Bytes start, const char *magic) {
    return start.size >= strlen(magic) && memcmp(start.data, magic, strlen(magic)) == 0;
}

// Its content tells, or else its name. NULL if neither does.
static ModelReader *reader_for(const char *path, Bytes start, const char *first_word) {
    static const char *const obj_words[] = {"v", "mtllib", "o", "g"};
    bool is_obj = path_has_extension(path, ".obj");
    for (size_t i = 0; i < COUNT_OF(obj_words); i++) {
        is_obj |= strcmp(first_word, obj_words[i]) == 0;
    }
    if (ply_recognise(start)) {
        return ply_read_model;
    }
    if (starts_with(start, "Kaydara FBX") || starts_with(start, "; FBX")) {
        return assimp_read;
    }
    if (path_has_extension(path, ".stl") || strcasecmp(first_word, "solid") == 0) {
        return stl_read;
    }
    if (starts_with(start, "glTF") || first_word[0] == '{' || path_has_extension(path, ".gltf") ||
        path_has_extension(path, ".glb")) {
        return gltf_read;
    }
    if (is_obj || path_has_extension(path, ".ply")) {
        return is_obj ? obj_read : ply_read_model;
    }
    return path_extension(path)[0] && aiIsExtensionSupported(path_extension(path)) ? assimp_read : NULL;
}

bool model_recognise(const char *path, Bytes start, const char *first_word) {
    return reader_for(path, start, first_word) != NULL;
}

bool model_error(const ModelRequest *request, const char *format, ...) {
    char reason[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    return diag_error(request->load->diag, request->place, "cannot read the model '%s': %s", request->path, reason);
}

void model_add_part(Model *model, Mesh *mesh, ModelLook look, const char *name, Arena *arena) {
    ModelPart part = {mesh, look, name};
    ARRAY_PUSH(arena, &part.places, (Mover){transform_identity()});
    ARRAY_PUSH(arena, &model->parts, part);
}

// Past a few places, the corners of the mesh's box stand for its vertices.
Bounds model_bounds(const Model *model, Moment moment, Arena *arena) {
    const size_t most_points = 1 << 22;
    Bounds bounds = bounds_empty();
    for (const ModelPart *part = model->parts.items; part < model->parts.items + model->parts.count; part++) {
        Arena *scratch = part->pose ? arena_create(arena) : NULL;
        Mesh *mesh = part->pose ? mesh_clone(part->mesh, scratch) : part->mesh;
        if (part->pose) {
            part->pose(part->pose_data, moment, mesh);
        }
        bool is_exact = part->places.count == 1 || part->places.count * mesh->vertex_count < most_points;
        Bounds box = is_exact ? bounds_empty() : mesh_bounds(mesh);
        for (size_t i = 0; i < part->places.count; i++) {
            Transform place = mover_at(&part->places.items[i], moment);
            bounds = is_exact ? bounds : bounds_union(bounds, transform_bounds(&place, box));
            for (uint32_t vertex = 0; is_exact && vertex < mesh->vertex_count; vertex++) {
                bounds = bounds_with(bounds, transform_point(&place, mesh_position(mesh, vertex)));
            }
        }
        arena_destroy(scratch);
    }
    return bounds;
}

// A card with two faces is two single-sided parts, back to back. Which of them a ray meets would be left to rounding.
static void find_twins(Model *model, Arena *arena) {
    Arena *scratch = arena_create(arena);
    Map seen = {0};
    for (ModelPart *part = model->parts.items; part < model->parts.items + model->parts.count; part++) {
        uint64_t sum = 0; // the same in any order
        for (size_t corner = 0; part->look.is_single_sided && corner < 3 * (size_t)part->mesh->triangle_count;
             corner++) {
            sum += hash_vec3(
                transform_point(&part->places.items->still, mesh_position(part->mesh, part->mesh->indices[corner])) +
                0.0f);
        }
        const char *key = arena_format(scratch, "%llx %zu", (unsigned long long)sum, part->places.count);
        ModelPart *twin = part->look.is_single_sided ? map_get(&seen, key) : NULL;
        if (twin && !((twin->look.material->lobes | part->look.material->lobes) & LOBE_TRANSMIT)) {
            twin->has_twin = part->has_twin = true;
        }
        map_put(&seen, scratch, key, part);
    }
    arena_destroy(scratch);
}

static void keep_surfaces(const ModelRequest *request, Model *model) {
    size_t count = 0;
    for (size_t i = 0; i < model->parts.count; i++) {
        ModelPart part = model->parts.items[i];
        if (!part.is_sticks) {
            model->triangle_count += (uint64_t)part.mesh->triangle_count * part.places.count;
            model->parts.items[count++] = part;
        }
    }
    if (count > 0 && count < model->parts.count) {
        diag_note(request->load->diag, request->place, "'%s' has surfaces, so its lines and points are left out",
                  request->path);
    }
    model->parts.count = count > 0 ? count : model->parts.count;
}

static bool read_file(const ModelRequest *request, Model *model) {
    Arena *arena = request->load->arena;
    Bytes start;
    text_decode(file_read_start(request->path, arena), arena, &start);
    ModelReader *read = reader_for(request->path, start, input_first_word(start, arena));
    *model = (Model){.up = vec3(0, 1, 0), .front = vec3(0, 0, 1), .bounds = bounds_empty()};
    if (!input_refuse_foreign(request->path, start, request->load->diag, request->place) ||
        !(read ? read : assimp_read)(request, model)) {
        return false;
    }
    keep_surfaces(request, model);
    find_twins(model, arena);
    if (bounds_is_empty(model->bounds)) {
        model->bounds = model_bounds(model, (Moment){0}, arena);
    }
    if (bounds_is_empty(model->bounds)) {
        return diag_error(request->load->diag, request->place, "'%s' holds nothing to render", request->path);
    }
    return isfinite(bounds_radius(model->bounds)) ||
           diag_error(request->load->diag, request->place, "'%s' has vertices that are not finite, or too far apart",
                      request->path);
}

const Model *model_read(const ModelRequest *request) {
    Load *load = request->load;
    const char *real = path_resolve(request->path, load->arena);
    const char *key = arena_format(load->arena, "model %d %s/%s", request->skin, request->pose ? request->pose : "/",
                                   real ? real : request->path);
    Model *model = map_get(&load->tables, key);
    if (!model) {
        model = ARENA_NEW(load->arena, Model);
        if (!read_file(request, model)) {
            return NULL;
        }
        map_put(&load->tables, load->arena, key, model);
    }
    return model;
}
