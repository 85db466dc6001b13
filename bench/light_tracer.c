// Makes a reference picture by plain light tracing. light_tracer.h says what it can show.
#include "light_tracer.h"

#include "base/file_replace.h"
#include "render/job.h"

#include <stdio.h>

typedef struct Request {
    const char *scene, *output;
    double paths, reach;
    Arena *arena;
    Diag diag;
} Request;

static bool run(void *data) {
    Request *request = data;
    Diag *diag = &request->diag;
    Job job;
    if (!file_check_writable(request->output, diag) ||
        !job_load(&(JobOptions){.path = request->scene}, request->arena, diag, &job)) {
        return false;
    }
    const Scene *scene = job_freeze(&job, 0, request->arena);
    if (!scene) {
        return false;
    }
    if (strcmp(scene->settings.view.camera_type->name, "orthographic") == 0) {
        return diag_error(diag, NO_PLACE, "the light tracer needs a pinhole camera");
    }
    if (scene->aggregate.field_geometry && request->reach == 0) {
        return diag_error(diag, NO_PLACE, "an ocean is endless, so give a REACH");
    }
    Image image = light_trace(scene, (uint64_t)request->paths, (float)request->reach, request->arena);
    Transform sensor = view_sensor(&scene->settings.view);
    for (size_t i = 0; i < 3 * (size_t)image.width * image.height; i += 3) {
        vec3_store(image.pixels + i, transform_vector(&sensor, vec3_load(image.pixels + i)));
    }
    Bytes file;
    return image_encode(request->output, &image, NULL, request->arena, diag, &file) &&
           file_replace(request->output, &file, 1, diag);
}

static bool read_number(const char *text, double *number) {
    return number_parse(text, strlen(text), number) && *number > 0 && *number < 1e18;
}

int main(int count, char **arguments) {
    Request request = {0};
    if (count < 4 || count > 5 || !read_number(arguments[2], &request.paths) || request.paths < 1 ||
        (count == 5 && !read_number(arguments[4], &request.reach))) {
        fputs("usage: bench_light_tracer SCENE PATHS OUT.exr [REACH]\n", stderr);
        return 2;
    }
    request.scene = arguments[1];
    request.output = arguments[3];
    request.arena = arena_create(NULL);
    bool ok = memory_guard(&request.diag, "tracing light", run, &request);
    arena_destroy(request.arena);
    return ok ? 0 : 1;
}
