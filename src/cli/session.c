// Renders one picture, and keeps its files and its live view up to date.
#include "cli/session.h"

#include "cli/progress.h"
#include "render/partial.h"

#define DISPLAY_SECONDS 0.5

typedef struct Watching {
    Session *session;
    const Shot *shot;
} Watching;

static bool is_partial(const Session *session) {
    return session->options.share.end > 0;
}

static bool make_output(const Session *session, const Trace *trace, Arena *arena, Diag *diag, Output *output) {
    *output = output_create(trace, session->layers, arena);
    if (!styling_apply(&session->styling, trace, arena, diag, output)) {
        return false;
    }
    if (is_partial(session)) {
        partial_embed(output, trace, session->guides, arena);
    }
    return true;
}

static const char *display_name(const Session *session) {
    const char *slash = strrchr(session->paths[0], '/');
    return slash ? slash + 1 : session->paths[0];
}

static void show_so_far(void *data, const Trace *so_far) {
    const Session *session = ((Watching *)data)->session;
    Arena *scratch = arena_create(session->arena);
    Trace trace = *so_far;
    trace.denoise = false;
    trace_develop(&trace, scratch, session->diag);
    Image shown = look_apply(&trace.look, &trace.picture.color, scratch);
    display_show(session->display, display_name(session), &shown);
    arena_destroy(scratch);
}

// Trouble here is only a warning, since there are more chances to come.
static void write_so_far(void *data, const Trace *so_far) {
    const Watching *watching = data;
    const Session *session = watching->session;
    Diag lenient = diag_lenient(session->diag);
    Arena *scratch = arena_create(session->arena);
    Trace trace = *so_far;
    trace_develop(&trace, scratch, &lenient);
    Output output;
    bool written = make_output(session, &trace, scratch, &lenient, &output);
    for (size_t i = 0; written && i < session->path_count; i++) {
        written = output_write(&output, watching->shot->unfinished[i], &lenient);
    }
    arena_destroy(scratch);
}

static void report_written(const Session *session, const Trace *trace, const char *path, Arena *arena) {
    const char *samples = arena_format(arena, "%u sample%s a pixel", trace->passes, trace->passes == 1 ? "" : "s");
    if (session->options.noise > 0) {
        samples = arena_format(arena, "noise %.3g with up to %s", trace->noise, samples);
    }
    diag_note(session->diag, NO_PLACE, "%swrote %s: %s, %.1f s of tracing", trace->was_stopped ? "interrupted; " : "",
              path, samples, trace->seconds);
}

// One file that cannot be written does not cost the others.
static bool write_finished(const Session *session, const Shot *shot, const Trace *trace, Arena *arena) {
    Output output;
    if (!make_output(session, trace, arena, session->diag, &output)) {
        return false;
    }
    if (session->display) {
        display_show(session->display, display_name(session), &output.shown);
    }
    bool all_written = true;
    for (size_t i = 0; i < session->path_count; i++) {
        const char *path = trace->was_stopped ? shot->unfinished[i] : shot->paths[i];
        if (output_write(&output, path, session->diag)) {
            report_written(session, trace, path, arena);
        } else {
            all_written = false;
        }
    }
    return all_written;
}

static void add_to_totals(Session *session, const Trace *trace) {
    session->totals[TOTAL_SAMPLES] += (double)trace->counts.samples;
    session->totals[TOTAL_RAYS] += (double)trace->counts.rays;
    session->totals[TOTAL_PHOTONS] += (double)trace->counts.photons;
    session->trace_seconds += trace->seconds;
    session->passes = trace->passes;
    session->noise = trace->noise;
    session->was_stopped = trace->was_stopped;
}

static bool render_in(Session *session, const Shot *shot, Arena *arena) {
    const Scene *scene = job_freeze(&session->job, shot->time, arena);
    if (!scene) {
        return false;
    }
    Watching watching = {session, shot};
    TraceOptions options = session->options;
    options.checkpoint = shot->checkpoint;
    options.identity = job_identity(&session->job, scene, options.noise > 0, arena);
    if (session->write_seconds > 0) {
        options.watchers[0] = (Watcher){write_so_far, &watching, session->write_seconds};
    }
    if (session->display) {
        options.watchers[1] = (Watcher){show_so_far, &watching, DISPLAY_SECONDS, .is_thrifty = true};
    }
    int earlier_errors = session->diag->errors;
    Trace trace;
    if (!progress_trace(scene, &options, shot->label, arena, session->diag, &trace)) {
        return false;
    }
    add_to_totals(session, &trace);
    if (!cluster_is_leader(options.cluster)) {
        return true;
    }
    return write_finished(session, shot, &trace, arena) && session->diag->errors == earlier_errors;
}

bool session_render(Session *session, const Shot *shot) {
    Arena *arena = arena_create(session->arena);
    bool succeeded = render_in(session, shot, arena);
    arena_destroy(arena);
    return succeeded;
}
