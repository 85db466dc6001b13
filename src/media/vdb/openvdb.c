#include "base/file.h"
#include "base/limits.h"
#include "base/module.h"
#include "base/trial.h"
#include "media/vdb/files.h"

#include <unistd.h>

typedef struct Request {
    const VdbBridge *bridge;
    const char *path, *name;
} Request;

static void try_reading(const void *data) {
    const Request *request = data;
    request->bridge->read(request->path, request->name, &(SparseGrid){0}, &(const char *){NULL});
}

bool openvdb_read(const char *path, const char *name, Arena *arena, Diag *diag, Place place, SparseGrid *grid) {
    size_t size;
    int descriptor = file_open(path, diag, place, &size);
    if (descriptor < 0) {
        return false;
    }
    close(descriptor);
    Request request = {module_load("shoal_vdb.so", "shoal_vdb_bridge", diag), path, name};
    if (!request.bridge) {
        return false;
    }
    const char *error = "OpenVDB crashes or hangs on it";
    if (trial_survives(try_reading, &request, LIMIT_MODEL_SECONDS + (unsigned)(size >> 20))) {
        arena_defer(arena, request.bridge->release, request.bridge->read(path, name, grid, &error));
    }
    return !error || diag_error(diag, place, "cannot read '%s': %.200s", path, error);
}
