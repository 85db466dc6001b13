// Tells model formats apart, and reads the one that Assimp is not needed for.
#include "formats/mesh/model.h"

#include "formats/mesh/ply.h"
#include "shapes/sticks.h"

#include <assimp/cimport.h>

bool model_recognise(const char *path, Bytes start, const char *first_word) {
    static const char *const magics[] = {"glTF", "Kaydara FBX", "; FBX"};
    static const char *const first_words[] = {"{", "solid", "v", "mtllib", "o", "g"}; // glTF, STL and OBJ
    for (size_t i = 0; i < COUNT_OF(magics); i++) {
        if (start.size >= strlen(magics[i]) && memcmp(start.data, magics[i], strlen(magics[i])) == 0) {
            return true;
        }
    }
    for (size_t i = 0; i < COUNT_OF(first_words); i++) {
        if (strcmp(first_word, first_words[i]) == 0) {
            return true;
        }
    }
    const char *extension = strrchr(path, '.');
    return ply_recognise(start) || (extension && !strchr(extension, '/') && aiIsExtensionSupported(extension));
}

void model_include_vertices(Model *model, const Mesh *mesh, const Transform *place) {
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        model->bounds = bounds_with(model->bounds, transform_point(place, mesh_position(mesh, i)));
    }
}

const Material *model_plain_material(Load *load, bool has_colors) {
    Node color = has_colors ? graph_apply(load->graph, "vertex_color", NULL, 0)
                            : graph_vector(load->graph, vec3(0.66f, 0.6f, 0.52f));
    Params params = {0};
    params_set_int(&params, load->arena, "Kd", TYPE_NODE, (int32_t)color);
    params_set_float(&params, load->arena, "Ks", 0.5f);
    return material_create(load, "uber", &params);
}

// A scan looks best smooth and a machined part faceted. On a scan, smooth normals stay near the triangles' own.
static void smooth_unless_angular(Mesh *mesh, Arena *arena) {
    static const float NEAR_COSINE = 0.85f;
    static const double MOST_ANGULAR_FRACTION = 0.2; // of the area
    mesh_smooth_normals(mesh, arena);
    double area = 0;
    double angular_area = 0;
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        Vec3 p[3];
        mesh_corners(mesh, triangle, p);
        Vec3 own = vec3_cross(p[1] - p[0], p[2] - p[0]);
        float size = vec3_length(own);
        for (size_t i = 0; i < 3; i++) {
            Vec3 smooth = vec3_load(mesh->normals + 3 * (size_t)mesh->indices[3 * (size_t)triangle + i]);
            area += size;
            angular_area += vec3_dot(own, smooth) < NEAR_COSINE * size ? size : 0;
        }
    }
    if (angular_area > MOST_ANGULAR_FRACTION * area) {
        mesh->normals = NULL;
    }
}

static bool read_ply(const char *path, Load *load, Place place, Model *model) {
    Mesh *mesh = ARENA_NEW(load->arena, Mesh);
    if (!ply_read(path, load->arena, load->diag, place, mesh)) {
        return false;
    }
    Transform identity = transform_identity();
    model->format = "ply";
    model->triangle_count = mesh->triangle_count;
    model_include_vertices(model, mesh, &identity);
    if (mesh->triangle_count == 0) {
        mesh = sticks_create(mesh, NULL, mesh->vertex_count, load->arena);
    } else if (!mesh->normals) {
        smooth_unless_angular(mesh, load->arena);
    }
    if (!mesh) {
        return diag_error(load->diag, place, "'%s' has no faces, and too many points to draw", path);
    }
    ModelPart part = {.mesh = mesh, .material = model_plain_material(load, mesh->colors != NULL)};
    ARRAY_PUSH(load->arena, &part.places, identity);
    ARRAY_PUSH(load->arena, &model->parts, part);
    return part.material != NULL;
}

bool model_read(const char *path, Load *load, Place place, Model *model) {
    *model = (Model){.up = vec3(0, 1, 0), .front = vec3(0, 0, 1), .bounds = bounds_empty()};
    Bytes start;
    text_decode(file_read_start(path, load->arena), load->arena, &start);
    bool is_ply = path_has_extension(path, ".ply") || ply_recognise(start);
    if (!(is_ply ? read_ply(path, load, place, model) : model_import(path, load, place, model))) {
        return false;
    }
    if (bounds_is_empty(model->bounds)) {
        return diag_error(load->diag, place, "'%s' holds nothing to render", path);
    }
    return isfinite(bounds_radius(model->bounds)) ||
           diag_error(load->diag, place, "'%s' has vertices that are not finite, or too far apart", path);
}
