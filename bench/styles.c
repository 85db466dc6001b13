// usage: bench_styles SCENE_OR_SAVED_TRACE
// Times each preset, and classic Kuwahara by its radius. Of a scene, also the guides; of a trace, gives its size.
#include "base/clock.h"
#include "render/styling.h"

#include <stdio.h>
#include <sys/stat.h>

enum { REPEATS = 3, SAMPLES = 4 };

typedef struct Bench {
    const char *path;
    Arena *arena;
    Diag diag;
    GuidedPicture guided;
} Bench;

static bool time_guides(Bench *bench) {
    Job job;
    const Scene *scene = job_load(&(JobOptions){bench->path}, bench->arena, &bench->diag, &job)
                             ? job_freeze(&job, 0, bench->arena)
                             : NULL;
    Trace trace;
    if (!scene ||
        !trace_scene(scene, &(TraceOptions){.samples = SAMPLES, .wants_layers = true, .denoise = DENOISE_NEVER},
                     bench->arena, &bench->diag, &trace)) {
        return false;
    }
    double start = clock_seconds();
    if (!guiding_trace(&trace, (Guiding){GUIDES_WHOLE}, bench->arena, &bench->diag, &bench->guided)) {
        return false;
    }
    double seconds = clock_seconds() - start;
    printf("guides         %6.2f s, as much as %.1f samples a pixel\n", seconds, seconds / trace.seconds * SAMPLES);
    return true;
}

// The best of several runs.
static bool time_style(Bench *bench, const char *name, Style *style, Load *load) {
    double best = INFINITY;
    bool ok = style_bind(style, load);
    for (int i = 0; ok && i < REPEATS; i++) {
        Arena *scratch = arena_create(bench->arena);
        Image result;
        double start = clock_seconds();
        ok = style_apply(style, &bench->guided, bench->path, scratch, &bench->diag, &result, NULL);
        best = fmin(best, clock_seconds() - start);
        arena_destroy(scratch);
    }
    return ok && printf("%-14s %6.3f s\n", name, best) > 0;
}

static bool run(void *data) {
    Bench *bench = data;
    Arena *arena = bench->arena;
    bool is_saved = path_has_extension(bench->path, ".exr");
    if (!(is_saved ? guided_read(bench->path, arena, &bench->diag, &bench->guided) : time_guides(bench))) {
        return false;
    }
    struct stat file;
    if (is_saved && stat(bench->path, &file) == 0) {
        printf("saved trace    %6.1f MB\n", (double)file.st_size / 1e6);
    }
    Load *load = styling_load_create(NULL, 0, arena, &bench->diag);
    bool ok = true;
    for (const char *const *preset = style_presets(arena); ok && *preset; preset++) {
        Style style = {0};
        ok = style_read(&style, *preset, load) && time_style(bench, *preset, &style, load);
    }
    for (int radius = 2; ok && radius <= 128; radius *= 4) {
        Style style = {0};
        ok = style_add(&style, "kuwahara", &(Params){0}, NULL, load) &&
             style_set(&style, "kuwahara.mode=classic", load) &&
             style_set(&style, arena_format(arena, "kuwahara.radius=%d", radius), load) &&
             time_style(bench, arena_format(arena, "classic, r %d", radius), &style, load);
    }
    return ok;
}

int main(int count, char **arguments) {
    if (count != 2) {
        fputs("usage: bench_styles SCENE_OR_SAVED_TRACE\n", stderr);
        return 2;
    }
    Bench bench = {arguments[1], arena_create(NULL)};
    bool ok = memory_guard(&bench.diag, "timing styles", run, &bench);
    arena_destroy(bench.arena);
    return ok ? 0 : 1;
}
