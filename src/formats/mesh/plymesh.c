// Shape "plymesh". The file is only found here; it is read later, in parallel with the others.
#include "formats/mesh/ply.h"
#include "formats/shape_registry.h"

typedef struct PlyJob {
    Load *load;
    const char *path;
    Place place;
    Mesh mesh;
} PlyJob;

static bool read_mesh(void *data) {
    PlyJob *job = data;
    if (!ply_read(job->path, job->load->arena, job->load->diag, job->place, &job->mesh)) {
        return false;
    }
    if (job->mesh.triangle_count == 0) {
        diag_warning(job->load->diag, job->place, "'%s' has no faces", job->path);
    }
    return true;
}

static bool add(ShapeRequest *request) {
    Load *load = builder_load(request->builder);
    PlyJob *job = ARENA_NEW(load->arena, PlyJob);
    job->load = load;
    job->place = params_place(request->params, "filename");
    job->path = load_find(load, params_string(request->params, "filename"), job->place);
    if (!job->path) {
        return false;
    }
    ARRAY_PUSH(load->arena, request->jobs, (ShapeJob){read_mesh, job});
    builder_add_mesh(request->builder, &job->mesh, &request->setup);
    return true;
}

const ShapeType shape_plymesh = {
    .info.name = "plymesh",
    .info.doc = "A mesh from a PLY file: text or binary, gzipped or not, with polygons and vertex colours.",
    .info.params =
        (const ParamSpec[]){
            {"filename", PARAM_STRING, .required = true, .doc = "The file."},
            {0},
        },
    .add = add,
};
