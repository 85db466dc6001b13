#include "support/render.h"

#include "base/file_replace.h"
#include "render/sums.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static bool load_text(const char *scene_text, JobOptions options, Arena *arena, Diag *diag, Job *job) {
    char path[] = "/tmp/shoal-scene-XXXXXX";
    FILE *file = fdopen(mkstemp(path), "w");
    cr_assert(file && fputs(scene_text, file) >= 0 && fclose(file) == 0, "cannot write the scene to a file");
    options.path = arena_string(arena, path, strlen(path));
    bool loaded = job_load(&options, arena, diag, job);
    unlink(path);
    return loaded;
}

Trace render_text_with(Arena *arena, const char *scene_text, JobOptions job, TraceOptions options) {
    Diag *diag = ARENA_NEW(arena, Diag);
    diag->quiet = true;
    Job loaded;
    cr_assert(job.path ? job_load(&job, arena, diag, &loaded) : load_text(scene_text, job, arena, diag, &loaded),
              "the scene does not load");
    const Scene *scene = job_freeze(&loaded, 0, arena);
    cr_assert(scene, "the scene does not freeze");
    options.wants_layers = options.wants_features = true;
    options.identity = job_identity(&loaded, 0, options.noise > 0, arena);
    Trace trace;
    cr_assert(trace_scene(scene, &options, arena, diag, &trace), "the scene does not render");
    cr_assert(!options.checkpoint ||
              file_replace(options.checkpoint, sums_encode(&trace, arena).pieces, SUMS_PIECES, diag));
    return trace;
}

Trace render_text(Arena *arena, const char *scene_text, int samples) {
    return render_text_with(arena, scene_text, (JobOptions){0}, (TraceOptions){.samples = samples});
}
