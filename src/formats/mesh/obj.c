// Makes a model of what an OBJ file says.
#include "formats/mesh/obj.h"

#include "formats/mesh/phong.h"
#include "formats/mesh/scans.h"
#include "shapes/corners.h"
#include "shapes/polygon.h"

// The line may name one file with spaces in it, or several.
static bool read_library(const Obj *obj, const char *line, Map *materials, bool *is_found) {
    const char *path = NULL;
    if (!model_find_file(obj->request, NULL, line, &path)) {
        return false;
    }
    *is_found = path != NULL;
    char *rest = !path && strchr(line, ' ') ? arena_format(obj->scratch, "%s", line) : NULL;
    for (const char *name; (name = strsep(&rest, " "));) {
        bool has_this = false;
        if (path_has_extension(name, ".mtl") && !read_library(obj, name, materials, &has_this)) {
            return false;
        }
        *is_found |= has_this;
    }
    return !path || mtl_read(obj->request, path, materials);
}

// A model that was renamed, or whose exporter wrote no line, mostly has its materials under its own name.
static bool read_libraries(const Obj *obj, Map *materials) {
    const ModelRequest *request = obj->request;
    const char *missing = NULL, *last = path_last_name(request->path);
    Map tried = {0};
    bool is_found = false, names_any = false;
    for (size_t i = 0; i < obj->libraries.count; i++) {
        const char *line = obj->libraries.items[i];
        if (!map_get(&tried, line) && !read_library(obj, line, materials, &is_found)) {
            return false;
        }
        missing = is_found || map_get(&tried, line) ? missing : line;
        map_put(&tried, obj->scratch, line, &tried);
    }
    for (size_t i = 0; i < obj->parts.count; i++) {
        names_any |= obj->parts.items[i].material != NULL;
    }
    const char *own = arena_format(obj->scratch, "%.*s.mtl", (int)(strlen(last) - strlen(path_extension(last))), last);
    is_found = false;
    if (names_any && materials->entries.count == 0 && !read_library(obj, own, materials, &is_found)) {
        return false;
    }
    if (missing && names_any) {
        diag_warning(request->load->diag, request->place, "cannot find '%s', the materials of '%s'; %s", missing,
                     request->path,
                     is_found ? arena_format(obj->scratch, "'%s' is read instead", own) : "it is drawn plain");
    }
    return true;
}

typedef struct Triangles {
    Mesh mesh;
    uint32_t *corners; // the file's, for each of the mesh's
    uint32_t *parts, *smoothing_groups;
} Triangles;

static void triangulate(const Obj *obj, const bool *is_lost, Triangles *triangles) {
    Mesh *mesh = &triangles->mesh;
    size_t most = obj->corners.count - MIN(obj->corners.count, 2), lost = 0, first = 0;
    mesh->indices = ARENA_ARRAY(obj->scratch, uint32_t, 3 * most);
    triangles->corners = ARENA_ARRAY(obj->scratch, uint32_t, 3 * most);
    triangles->parts = ARENA_ARRAY(obj->scratch, uint32_t, most);
    triangles->smoothing_groups = ARENA_ARRAY(obj->scratch, uint32_t, most);
    uint32_t *corner_at = ARENA_ARRAY(obj->scratch, uint32_t, mesh->vertex_count);
    ARRAY(uint32_t) vertices = {0};
    for (const ObjFace *face = obj->faces.items; face < obj->faces.items + obj->faces.count; first += face++->size) {
        bool is_whole = true;
        vertices.count = 0;
        for (size_t i = first; i < first + face->size; i++) {
            uint32_t vertex = obj->corners.items[i].vertex - 1;
            ARRAY_PUSH(obj->scratch, &vertices, vertex);
            corner_at[vertex] = (uint32_t)i;
            is_whole &= !is_lost || !is_lost[vertex];
        }
        lost += !is_whole;
        if (!is_whole || face->size < 3) {
            continue;
        }
        size_t start = mesh->triangle_count;
        polygon_triangulate(mesh, vertices.items, face->size, mesh->indices + 3 * start);
        mesh->triangle_count += face->size - 2;
        for (size_t i = 3 * start; i < 3 * (size_t)mesh->triangle_count; i++) {
            triangles->corners[i] = corner_at[mesh->indices[i]];
            triangles->parts[i / 3] = face->part;
            triangles->smoothing_groups[i / 3] = face->smoothing_group;
        }
    }
    scan_warn_of_lost(obj->request->load->diag, obj->request->place, obj->request->path, lost);
}

// Without normals, smoothing groups say where edges are sharp; without those, the angle does.
static Corners corner_values(const Obj *obj, const Triangles *triangles) {
    const float widest_degrees = 89;
    size_t count = 3 * (size_t)triangles->mesh.triangle_count;
    float *uvs = obj->uvs.count > 0 ? ARENA_ARRAY(obj->scratch, float, 2 * count) : NULL, *normals = NULL;
    if (!obj->has_flat_faces_only) {
        normals =
            obj->lacks_normals
                ? corners_smooth_normals(&triangles->mesh, obj->has_smoothing_groups ? widest_degrees : CREASE_DEGREES,
                                         obj->has_smoothing_groups ? triangles->smoothing_groups : NULL, obj->scratch)
                : ARENA_ARRAY(obj->scratch, float, 3 * count);
    }
    for (size_t i = 0; i < count; i++) {
        ObjCorner corner = obj->corners.items[triangles->corners[i]];
        if (uvs && corner.uv > 0) {
            memcpy(uvs + 2 * i, obj->uvs.items + 2 * (size_t)(corner.uv - 1), 2 * sizeof *uvs);
        }
        if (normals && corner.normal > 0 && obj->normals.count > 0) {
            vec3_store(normals + 3 * i, vec3_load(obj->normals.items + 3 * (size_t)(corner.normal - 1)));
        }
    }
    return (Corners){uvs, normals};
}

static float *vertex_colors(const Obj *obj) {
    float *colors = obj->colors.count > 0 ? ARENA_ARRAY(obj->scratch, float, obj->positions.count) : NULL;
    if (colors) {
        memcpy(colors, obj->colors.items, obj->colors.count * sizeof *colors);
        scan_decode_colors(colors, obj->colors.count, 1);
    }
    for (size_t i = 0; colors && i < obj->positions.count; i++) {
        colors[i] = i < obj->colors.count && obj->colors.items[i] != -1 ? colors[i] : 1;
    }
    return colors;
}

// One that is not defined keeps its name, so that a scene can supply it.
static const ModelLook *look_for(const Obj *obj, const char *name, const Mesh *mesh, const Map *materials, Map *looks) {
    Load *load = obj->request->load;
    ModelLook *look = map_get(looks, name ? name : "");
    if (look) {
        return look;
    }
    look = ARENA_NEW(obj->scratch, ModelLook);
    map_put(looks, obj->scratch, name ? name : "", look);
    const Phong *phong = name ? map_get(materials, name) : NULL;
    if (phong) {
        return phong_look(obj->request, phong, mesh, obj->colors.count > 0, look) ? look : NULL;
    }
    bool is_placeholder = !name || strcmp(name, "(null)") == 0 || strcmp(name, "None") == 0;
    if (!is_placeholder && (materials->entries.count > 0 || obj->libraries.count == 0)) {
        diag_warning(load->diag, obj->request->place, "'%s' does not define its material '%s', which is drawn plain",
                     obj->request->path, name);
    }
    bool ok = model_plain_look(load, obj->colors.count > 0, NULL, look);
    look->name = is_placeholder ? NULL : arena_format(load->arena, "%s", name);
    return ok ? look : NULL;
}

static bool add_surfaces(const Obj *obj, const Triangles *triangles, Model *model) {
    Arena *arena = obj->request->load->arena;
    Map materials = {0}, looks = {0};
    if (!read_libraries(obj, &materials)) {
        return false;
    }
    Mesh *whole =
        mesh_with_corners(&triangles->mesh, corner_values(obj, triangles), obj->parts.count > 1 ? obj->scratch : arena);
    Mesh **meshes = scan_split(whole, triangles->parts, obj->parts.count, arena);
    for (size_t i = 0; i < obj->parts.count; i++) {
        const ObjPart *part = &obj->parts.items[i];
        const ModelLook *look = meshes[i] ? look_for(obj, part->material, meshes[i], &materials, &looks) : NULL;
        if (!look) {
            if (meshes[i]) {
                return false;
            }
            continue;
        }
        meshes[i]->uvs = part->has_uvs ? meshes[i]->uvs : NULL;
        if (look->needs_tangents && meshes[i]->uvs && meshes[i]->normals) {
            mesh_smooth_tangents(meshes[i], arena);
        }
        model_add_part(model, meshes[i], *look, part->name ? arena_format(arena, "%s", part->name) : NULL, arena);
    }
    return true;
}

static bool convert(const Obj *obj, Model *model) {
    Triangles triangles = {{obj->positions.count / 3,
                            .positions = ARENA_ARRAY(obj->scratch, float, obj->positions.count),
                            .colors = vertex_colors(obj)}};
    scan_set_positions(&triangles.mesh, obj->positions.items);
    triangulate(obj, scan_hide_lost_vertices(&triangles.mesh, obj->scratch), &triangles);
    if (triangles.mesh.triangle_count > 0) {
        return add_surfaces(obj, &triangles, model);
    }
    return obj->positions.count == 0 ||
           scan_add_sticks(obj->request, &triangles.mesh, obj->lines.items, obj->lines.count / 2, model);
}

bool obj_read(const ModelRequest *request, Model *model) {
    Obj obj = {request, arena_create(request->load->arena)};
    const SourceFile *file = file_read_text(request->path, obj.scratch, request->load->diag, request->place);
    model->format = "obj";
    bool ok = file && obj_parse(file, &obj) && convert(&obj, model);
    arena_destroy(obj.scratch);
    return ok;
}
