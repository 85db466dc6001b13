// Shape "plymesh". The file is only found here; it is read later, in parallel with the others.
#include "formats/mesh/ply.h"
#include "formats/shape_request.h"
#include "shapes/refine.h"

typedef struct PlyJob {
    Load *load;
    const char *path;
    Place place;
    Mesh mesh;
    float edge_length; // in the world; 0 if the mesh is not displaced
    Transform to_world;
} PlyJob;

static void *read_file(const void *data, Arena *arena) {
    const PlyJob *job = data;
    Mesh *mesh = ARENA_NEW(arena, Mesh);
    return ply_read(job->path, arena, job->load->diag, job->place, mesh, &(PlyPictures){0}) ? mesh : NULL;
}

static bool read_mesh(void *data) {
    PlyJob *job = data;
    const Load *load = job->load;
    const char *key = arena_format(load->arena, "ply %s", digest_of_file(job->path).text);
    const Mesh *read = cache_fetch(load->cache, key, load->arena, read_file, job);
    if (!read) {
        return false;
    }
    job->mesh = load->cache ? *mesh_clone(read, load->arena) : *read;
    if (job->mesh.triangle_count == 0) {
        diag_warning(job->load->diag, job->place, "'%s' has no faces", job->path);
    }
    return job->edge_length == 0 || mesh_refine(&job->mesh, &job->to_world, job->edge_length, job->load->arena) ||
           diag_error(job->load->diag, job->place, "displacing this mesh takes too many triangles; raise 'edgelength'");
}

// Displacement is a `deform` along the normal, of a mesh that was refined first.
static bool read_displacement(ShapeRequest *request, PlyJob *job) {
    Node height = NO_NODE;
    if (!graph_from_param(job->load, request->params, "displacement", PARAM_FLOAT_TEXTURE, &height)) {
        return false;
    }
    if (height != NO_NODE && request->setup.deform != NO_NODE) {
        return diag_error(job->load->diag, request->params->place, "give either 'displacement' or 'deform', not both");
    }
    if (height != NO_NODE) {
        request->setup.deform = height;
    }
    if (height != NO_NODE || params_given(request->params, "edgelength")) {
        job->edge_length = params_float(request->params, "edgelength");
        job->to_world = motion_at(&request->setup.to_world, 0);
        request->setup.edge_length = 0;
    }
    return true;
}

static bool add(ShapeRequest *request) {
    Load *load = builder_load(request->builder);
    PlyJob *job = ARENA_NEW(load->arena, PlyJob);
    job->load = load;
    job->place = params_place(request->params, "filename");
    job->path = finder_find(&load->finder, params_string(request->params, "filename"), job->place);
    if (!job->path || !read_displacement(request, job)) {
        return false;
    }
    ARRAY_PUSH(load->arena, request->jobs, (ShapeJob){read_mesh, job});
    builder_add_mesh(request->builder, &job->mesh, &request->setup);
    return true;
}

const FileShapeType shape_plymesh = {
    .info.name = "plymesh",
    .info.doc = "A mesh from a PLY file: text or binary, gzipped or not, with polygons and vertex colours.",
    .info.params =
        (const ParamSpec[]){
            {"filename", PARAM_STRING, .required = true, .doc = "The file."},
            {"displacement", PARAM_FLOAT_TEXTURE, .doc = "How far each vertex moves along its normal."},
            {"edgelength", PARAM_FLOAT, "1", .min = 1e-9f, .max = INFINITY,
             .doc = "Before it is displaced or deformed, edges longer than this in the world are split."},
            {0},
        },
    .add = add,
};
