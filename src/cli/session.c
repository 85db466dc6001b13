// Traces one picture, and keeps its files and its live view up to date meanwhile.
#include "cli/session.h"

#include "base/file_replace.h"
#include "cli/progress.h"

#include <inttypes.h>
#include <unistd.h>

#define DISPLAY_SECONDS 0.5

typedef struct Watching {
    Session *session;
    const Shot *shot;
    uint32_t saved_passes; // of this run, that are in the checkpoint
} Watching;

static void save_so_far(void *data, const Trace *so_far) {
    Watching *watching = data;
    if (shot_save_checkpoint(watching->session, watching->shot, so_far)) {
        watching->saved_passes = so_far->new_passes;
    }
}

static void write_so_far(void *data, const Trace *so_far) {
    const Watching *watching = data;
    shot_refresh(watching->session, watching->shot, so_far);
}

typedef struct Showing {
    const Session *session;
    Trace trace;
    Arena *arena;
} Showing;

static bool show(void *data) {
    Showing *showing = data;
    const Session *session = showing->session;
    Trace *trace = &showing->trace;
    showing->arena = arena_create(NULL);
    trace->denoise = false;
    trace->film_look = grade_look(&session->grade, trace->film_look);
    trace_develop(trace, showing->arena, session->diag);
    Image shown = look_apply(&trace->look, &trace->picture.color, showing->arena);
    display_show(session->display, path_last_name(session->paths[0]), &shown);
    return true;
}

static void show_so_far(void *data, const Trace *so_far) {
    Showing showing = {((Watching *)data)->session, *so_far};
    Diag lenient = diag_lenient(showing.session->diag);
    bool was_shown = memory_guard(&lenient, "updating the live view", show, &showing);
    (void)was_shown;
    arena_destroy(showing.arena);
}

static void add_to_totals(Session *session, const Trace *trace) {
    session->totals[TOTAL_SAMPLES] += (double)trace->counts.samples;
    session->totals[TOTAL_RAYS] += (double)trace->counts.rays;
    session->totals[TOTAL_PHOTONS] += (double)trace->counts.photons;
    session->totals[TOTAL_DROPPED] += (double)trace->counts.dropped;
    if (trace->counts.dropped > 0) {
        diag_note(session->diag, NO_PLACE,
                  "%" PRIu64 " of %" PRIu64
                  " samples overflowed and count as black; a light or a colour may be too strong",
                  trace->counts.dropped, trace->counts.samples);
    }
    session->trace_seconds += trace->seconds;
    session->passes = trace->passes;
    session->noise = trace->noise;
    session->was_stopped = trace->was_stopped;
}

static TraceOptions options_for(Watching *watching, Arena *arena) {
    const Session *session = watching->session;
    TraceOptions options = session->options;
    options.checkpoint = watching->shot->checkpoint;
    options.identity = job_identity(&session->job, watching->shot->time, options.noise > 0, arena);
    options.output_bytes = styling_memory(&session->styling, session->layers);
    if (options.checkpoint) {
        options.watchers[0] = (Watcher){save_so_far, watching, session->checkpoint_seconds};
    }
    options.watchers[1] = (Watcher){write_so_far, watching, session->write_seconds};
    if (session->display) {
        options.watchers[2] = (Watcher){show_so_far, watching, DISPLAY_SECONDS, .is_thrifty = true};
    }
    return options;
}

static bool render_in(Session *session, const Shot *shot, Arena *arena) {
    bool is_leader = cluster_is_leader(session->options.cluster);
    if (is_leader && shot->checkpoint && !file_lock(shot->checkpoint, arena, session->diag)) {
        return false;
    }
    const Scene *scene = job_freeze(&session->job, shot->time, arena);
    Watching watching = {session, shot};
    TraceOptions options = options_for(&watching, arena);
    int earlier_errors = session->diag->errors;
    Trace trace;
    if (!scene || !styling_meet_scene(&session->styling, scene, session_keeps_trace(session), arena, session->diag) ||
        !progress_trace(scene, &options, shot->label, arena, session->diag, &trace)) {
        return false;
    }
    add_to_totals(session, &trace);
    if (!is_leader || trace.passes == 0) {
        return true;
    }
    if (!shot_finish(session, shot, &trace, watching.saved_passes == trace.new_passes)) {
        return false;
    }
    if (session->frames && shot->checkpoint && !trace.was_stopped) {
        unlink(shot->checkpoint);
    }
    return session->diag->errors == earlier_errors;
}

bool session_keeps_trace(const Session *session) {
    return session->guides || session->options.checkpoint || session->options.range.end > 0;
}

bool session_render(Session *session, const Shot *shot) {
    Arena *arena = arena_create(session->arena);
    bool succeeded = render_in(session, shot, arena);
    arena_destroy(arena);
    return succeeded;
}
