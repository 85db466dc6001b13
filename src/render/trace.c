#include "render/trace.h"

#include "render/checkpoint.h"
#include "render/denoise.h"
#include "render/passes.h"
#include "render/sums.h"

static Trace describe_trace(const Scene *scene, const TraceOptions *options) {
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
    trace.film.splats &= !trace.denoise && options->noise == 0;
    return trace;
}

// The leader's checkpoint decides what every rank's film holds.
static bool start_film(const TraceOptions *options, Arena *arena, Diag *diag, Trace *trace) {
    ARRAY_PUSH(arena, &trace->ranges, (PassRange){options->share.first, options->share.first});
    if (options->share.end > 0 && !sums_check_size(&trace->film, diag)) {
        return false;
    }
    if (options->checkpoint && cluster_is_leader(options->cluster) &&
        !checkpoint_resume(options->checkpoint, arena, diag, trace)) {
        return false;
    }
    cluster_broadcast(options->cluster, &trace->film.wants_features, sizeof(bool));
    cluster_broadcast(options->cluster, &trace->film.wants_layers, sizeof(bool));
    if (!trace->film.sums) {
        film_allocate(&trace->film, arena);
    }
    return true;
}

bool trace_scene(const Scene *scene, const TraceOptions *options, Arena *arena, Diag *diag, Trace *trace) {
    *trace = describe_trace(scene, options);
    if (!cluster_agrees(options->cluster, trace->identity)) {
        return diag_error(diag, NO_PLACE, "this rank's files or options differ from those of rank 0");
    }
    if (!start_film(options, arena, diag, trace)) {
        return false;
    }
    passes_add(trace, options, arena, diag);
    if (cluster_is_leader(options->cluster)) {
        bool denoise = trace->denoise;
        trace->denoise &= options->share.end == 0; // that waits until the parts are merged
        trace_develop(trace, arena, diag);
        trace->denoise = denoise;
    }
    return true;
}

void trace_develop(Trace *trace, Arena *arena, Diag *diag) {
    trace->picture = film_develop(&trace->film, arena);
    trace->look = trace->film_look;
    if (trace->auto_exposure) {
        trace->look.exposure += look_measure_exposure(&trace->picture.color);
    }
    if (trace->denoise) {
        trace->picture.color = denoise_picture(&trace->picture, arena, diag);
    }
}
