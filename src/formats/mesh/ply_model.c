// A PLY file as a model: smoothed, and with its pictures.
#include "formats/mesh/ply.h"
#include "formats/mesh/scans.h"

// The fraction of the area on which the normals are further from the triangles' own than this, on either side.
static double astray_fraction(const Mesh *mesh, float cosine) {
    double area = 0, astray = 0;
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        Vec3 p[3];
        mesh_corners(mesh, triangle, p);
        Vec3 own = vec3_cross(p[1] - p[0], p[2] - p[0]);
        float size = vec3_length(own);
        for (size_t i = 0; i < 3; i++) {
            Vec3 normal = vec3_load(mesh->normals + 3 * (size_t)mesh->indices[3 * (size_t)triangle + i]);
            area += size;
            astray += fabsf(vec3_dot(own, normal)) <= cosine * size * vec3_length(normal) ? size : 0;
        }
    }
    return astray / area;
}

// A scan looks best smooth and a machined part faceted. On a scan, smooth normals stay near the triangles' own. Stored
// ones are stale if they are further off than those of a smoothed cube.
static void settle_normals(const ModelRequest *request, Mesh *mesh) {
    const float near_cosine = 0.85f, stale_cosine = 0.3f;
    const double most_angular = 0.2, most_stale = 0.3;
    if (mesh->normals && !(astray_fraction(mesh, stale_cosine) > most_stale)) {
        return;
    }
    if (mesh->normals) {
        diag_note(request->load->diag, request->place, "the normals of '%s' do not fit its faces, and are made anew",
                  request->path);
    }
    mesh_smooth_normals(mesh, request->load->arena);
    mesh->normals = astray_fraction(mesh, near_cosine) > most_angular ? NULL : mesh->normals;
}

bool ply_read_model(const ModelRequest *request, Model *model) {
    Load *load = request->load;
    Mesh *mesh = ARENA_NEW(load->arena, Mesh);
    PlyPictures pictures;
    if (!ply_read(request->path, load->arena, load->diag, request->place, mesh, &pictures)) {
        return false;
    }
    model->format = "ply";
    if (mesh->triangle_count == 0) {
        return mesh->vertex_count == 0 || scan_add_sticks(request, mesh, NULL, 0, model);
    }
    settle_normals(request, mesh);
    size_t count = pictures.numbers.count > 0 ? MAX(pictures.names.count, 1) : 1;
    Mesh **meshes = scan_split(mesh, pictures.numbers.items, count, load->arena);
    for (size_t i = 0; i < count; i++) {
        PictureFile *picture = NULL;
        ModelLook look;
        if (!meshes[i]) {
            continue;
        }
        if ((mesh->uvs && i < pictures.names.count &&
             !model_find_picture(request, pictures.names.items[i], &picture)) ||
            !model_plain_look(load, mesh->colors != NULL, picture, &look)) {
            return false;
        }
        model_add_part(model, meshes[i], look, NULL, load->arena);
    }
    return true;
}
