#include "fuzz/readers.h"

#include "render/job.h"
#include "render/trace.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { PICTURE_SIDE = 6, MOST_BOUNCES = 4 };

static void require(bool holds, const char *promise) {
    if (!holds) {
        fprintf(stderr, "broken promise: %s\n", promise);
        abort();
    }
}

static void require_finite(const Image *image) {
    for (size_t i = 0; i < (size_t)image->width * image->height * image->channels; i++) {
        require(isfinite(image->pixels[i]), "a picture is finite");
    }
}

static bool render_input(const char *path, Load *load) {
    JobOptions options = {
        .path = path,
        .threads = 1,
        .width = PICTURE_SIDE,
        .height = PICTURE_SIDE,
        .has_max_depth = true,
        .max_depth = MOST_BOUNCES,
    };
    Job job;
    if (!job_load(&options, load->arena, load->diag, &job)) {
        return false;
    }
    const Scene *scene = job_freeze(&job, 0, load->arena);
    Trace trace;
    if (!scene || !trace_scene(scene, &(TraceOptions){.samples = 1}, load->arena, load->diag, &trace)) {
        return false;
    }
    require_finite(&trace.picture.color);
    return true;
}

static bool run_program(const char *path, Load *load) {
    const SourceFile *file = file_read_text(path, load->arena, load->diag, NO_PLACE);
    if (!file) {
        return false;
    }
    load->graph = graph_create(load->arena);
    Place place = {file, 0, file->length};
    Node node = graph_parse(load, place);
    const Shader *shader = node == NO_NODE ? NULL : shader_compile(load, &node, 1, place);
    if (!shader) {
        return false;
    }
    Surface surface = {.position = {0.3f, -2, 7}, .normal = {0, 1, 0}, .uv = {0.25f, 0.5f}, .footprint = 0.01f};
    Vec3 value = shader_eval(shader, &surface);
    require(!isnan(value[0]) && !isnan(value[1]) && !isnan(value[2]), "a program never gives NaN");
    shader_bound(shader, (Bounds){vec3_splat(-1), vec3_splat(2)}, 0);
    return true;
}

const FuzzReader fuzz_readers[] = {
    {"scene", "input.pbrt", render_input},
    {"rpn", "input.rpn", run_program},
    {"ply", "input.ply", render_input},
    {0},
};

typedef struct Attempt {
    const FuzzReader *reader;
    Bytes bytes;
    Load load;
} Attempt;

static bool save_and_read(void *data) {
    Attempt *attempt = data;
    const char *path = arena_format(attempt->load.arena, "%s/%s", attempt->load.folder, attempt->reader->file_name);
    FILE *file = fopen(path, "wb");
    require(file != NULL, "the folder is writable");
    fwrite(attempt->bytes.data, 1, attempt->bytes.size, file);
    fclose(file);
    return attempt->reader->read(path, &attempt->load);
}

static void drop_message(void *user, Severity severity, const char *message) {
    (void)user;
    (void)severity;
    (void)message;
}

bool fuzz_read(const FuzzReader *reader, const char *folder, Bytes bytes) {
    Diag diag = {.sink = drop_message};
    Attempt attempt = {reader, bytes, {.arena = arena_create(NULL), .diag = &diag, .folder = folder}};
    bool accepted = memory_guard(&diag, "fuzzing", save_and_read, &attempt);
    require(accepted || diag.errors > 0, "a refusal comes with a message");
    arena_destroy(attempt.load.arena);
    return accepted;
}
