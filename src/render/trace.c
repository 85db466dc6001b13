#include "render/trace.h"

#include "math/color.h"
#include "render/checkpoint.h"
#include "render/denoise.h"
#include "render/passes.h"
#include "render/sums.h"

#include <sys/mman.h>

Trace trace_describe(const Scene *scene, const TraceOptions *options) {
    const View *view = &scene->settings.view;
    bool scene_asks = options->denoise == DENOISE_IF_SCENE_ASKS && params_bool(&view->film_params, "denoise");
    Trace trace = {.scene = scene,
                   .film = film_describe(view),
                   .identity = options->identity ? options->identity : "",
                   .film_look = view_look(view),
                   .auto_exposure = scene->settings.auto_exposure,
                   .denoise = scene_asks || options->denoise == DENOISE_ALWAYS,
                   .half_floats = params_bool(&view->film_params, "savefp16")};
    trace.film.wants_features = options->wants_features || trace.denoise;
    trace.film.wants_layers = options->wants_layers || trace.denoise;
    Aovs *aovs = &trace.film.aovs;
    aovs->has_catcher = scene->has_catcher;
    aovs->has_lobes = options->wants_lobes;
    aovs->group_count = options->wants_groups ? scene->light_group_count : 0;
    aovs->groups = scene->light_groups;
    trace.film.splats &= !trace.denoise && options->noise == 0;
    return trace;
}

// The leader's checkpoint decides what every rank's film holds.
static bool start_film(const TraceOptions *options, Arena *arena, Diag *diag, Trace *trace) {
    if (options->range.end > 0 && !sums_check_size(trace, diag)) {
        return false;
    }
    if (options->checkpoint && cluster_is_leader(options->cluster) &&
        !checkpoint_resume(options->checkpoint, passes_wanted(trace->scene, options), arena, diag, trace)) {
        return false;
    }
    cluster_broadcast(options->cluster, &trace->film.wants_features, sizeof(bool));
    cluster_broadcast(options->cluster, &trace->film.wants_layers, sizeof(bool));
    cluster_broadcast(options->cluster, &trace->film.aovs.has_lobes, sizeof(bool));
    cluster_broadcast(options->cluster, &trace->film.aovs.group_count, sizeof(int));
    if (!trace->film.sums) {
        film_allocate(&trace->film, arena);
    }
    return true;
}

// The integrator's memory is free again by then, and so is the denoiser's before the outputs are made.
static bool check_memory_to_finish(const Trace *trace, const TraceOptions *options, Diag *diag) {
    const Film *film = &trace->film;
    // The buffers of encoders, one thread's stack, and the denoiser's band.
    const size_t library_bytes = (16 << 20) + (trace->denoise ? (size_t)film->width * MIN(film->height, 350) * 320 : 0);
    size_t working_bytes = MAX(trace->denoise ? DENOISE_BYTES_A_PIXEL : 0, options->output_bytes);
    size_t bytes = picture_bytes(film) + (size_t)film->width * film->height * working_bytes + library_bytes;
    void *room = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED) {
        return diag_error(diag, NO_PLACE,
                          "out of memory: finishing this picture would take %zu MB more, so it is not traced; make it "
                          "smaller, or leave out denoising, layers or the style",
                          bytes / 1000000);
    }
    munmap(room, bytes);
    return true;
}

bool trace_film(const Scene *scene, const TraceOptions *options, Arena *arena, Diag *diag, Trace *trace) {
    *trace = trace_describe(scene, options);
    if (!start_film(options, arena, diag, trace) ||
        (cluster_is_leader(options->cluster) && !check_memory_to_finish(trace, options, diag))) {
        return false;
    }
    passes_add(trace, options, arena);
    if (scene->regions && regions_overflowed(scene->regions)) {
        diag_warning(diag, NO_PLACE,
                     "a ray was inside more than %d solids and additive media at once, or they overlap in too "
                     "many ways; check that each is closed, with its normals outward",
                     MOST_NESTED);
    }
    return true;
}

bool trace_scene(const Scene *scene, const TraceOptions *options, Arena *arena, Diag *diag, Trace *trace) {
    if (!trace_film(scene, options, arena, diag, trace)) {
        return false;
    }
    trace_develop(trace, arena, diag);
    return true;
}

void trace_develop(Trace *trace, Arena *arena, Diag *diag) {
    trace->picture = film_develop(&trace->film, arena);
    trace->look = trace->film_look;
    if (trace->auto_exposure) {
        trace->look.exposure += look_measure_exposure(&trace->picture.color);
    }
    if (trace->denoise) {
        denoise_picture(&trace->picture, &trace->film.aovs, color_luminance(look_gain(&trace->look)), arena, diag);
    }
    picture_finish(&trace->picture, &trace->film.aovs);
}
