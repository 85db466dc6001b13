#include "render/trace.h"

#include "base/clock.h"

static uint32_t pass_limit(const Scene *scene, const TraceOptions *options) {
    if (options->samples > 0) {
        return options->samples;
    }
    return options->seconds > 0 ? INT32_MAX : scene->settings.samples;
}

static void add_passes(Integrator *integrator, const TraceOptions *options, Trace *trace) {
    uint32_t limit = pass_limit(trace->scene, options);
    double start = clock_seconds();
    while (trace->passes < limit && !trace->was_stopped) {
        integrator_pass(integrator, trace->passes++, &trace->film, &trace->counts);
        trace->seconds = clock_seconds() - start;
        double time_share = options->seconds > 0 ? trace->seconds / options->seconds : 0;
        if (time_share * (1 + 0.5 / trace->passes) >= 1) {
            limit = trace->passes;
        }
        Progress progress = {&trace->film, trace->passes, trace->seconds,
                             fmin(fmax(time_share, (double)trace->passes / limit), 1)};
        if (options->on_progress && !options->on_progress(options->user, &progress)) {
            trace->was_stopped = trace->passes < limit;
        }
    }
}

bool trace_scene(const Scene *scene, const TraceOptions *options, Arena *arena, Diag *diag, Trace *trace) {
    (void)diag;
    const View *view = &scene->settings.view;
    *trace = (Trace){.scene = scene, .film = film_describe(view), .look = view_look(view)};
    trace->half_floats = params_bool(&view->film_params, "savefp16");
    trace->film.wants_features = options->wants_features;
    trace->film.wants_layers = options->wants_layers;
    film_allocate(&trace->film, arena);
    add_passes(integrator_create(scene, &trace->film, arena), options, trace);
    trace->picture = film_develop(&trace->film, arena);
    if (scene->settings.auto_exposure) {
        trace->look.exposure += look_measure_exposure(&trace->picture.color);
    }
    return true;
}
