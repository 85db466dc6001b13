// formats/shape_request.h: the one way in which a `Shape` of any type reaches the scene builder.
#pragma once

#include "formats/input.h"
#include "shapes/growing_mesh.h"
#include "shapes/shape.h"

// The types of shapes/, and then those that name a file.
MUST_USE const Registry *shapes_with_files(Arena *arena);

// Work that shapes leave until the whole scene is read, such as reading their files. Empty when zeroed.
typedef struct ShapeJob {
    bool (*run)(void *data); // on any thread, under a memory guard; reports its own failure
    void *data;
} ShapeJob;
typedef ARRAY(ShapeJob) ShapeJobs;

// The mesh or curves that the latest shapes of a crowd have joined. Zero it whenever an object begins or ends.
typedef struct ShapeCrowd {
    GrowingMesh growing;
    GrowingCurves curves;
    ShapeSetup setup;
} ShapeCrowd;

typedef struct ShapeRequest {
    Builder *builder;
    const Registry *registry; // from `shapes_with_files`
    const InputOptions *options;
    Params *params;     // bound by the time that a type's `add` sees them
    Arena *scratch;     // holds `params`, and goes once the shape is added,
    bool keeps_scratch; // unless the shape sets this
    ShapeSetup setup;
    bool has_default_material; // the scene chose none
    bool is_in_object;
    ShapeCrowd *crowd; // or NULL
    ShapeJobs *jobs;   // grows in the load's arena

    bool has_binary_alpha; // as in pbrt-v3

    bool (*has_material)(const struct ShapeRequest *request, const char *name);
    // The scene's material of that name, or with NULL the current one, for a model's part. On failure, reports and
    // returns NULL.
    const Material *(*dress)(const struct ShapeRequest *request, const char *name, const ModelNodes *model);
    void *scene; // for those two
} ShapeRequest;

typedef struct FileShapeType {
    TypeInfo info;
    bool (*add)(ShapeRequest *request); // reports its own failure
} FileShapeType;

// Binds the parameters, reads those that all shapes take into the setup, and adds the shape; or reports and returns
// false.
MUST_USE bool shape_add(const char *type, ShapeRequest *request);

// Runs the jobs on OpenMP's threads.
MUST_USE bool shape_jobs_run(const ShapeJobs *jobs, Diag *diag);

// Takes the parameters whose names start with "user:" out of the list, as values in `arena`; NULL if there are none. On
// failure, reports and returns false.
MUST_USE bool take_user_values(Params *params, Arena *arena, Diag *diag, const UserValue **values);
