// Renders numbered frames from one loaded scene.
#include "cli/session.h"

#include "cli/frame_names.h"
#include "cli/signals.h"

enum { METERING_SAMPLES = 4 };

static bool render_frame(Session *session, int frame) {
    Cluster *cluster = session->options.cluster;
    Arena *arena = arena_create(session->arena);
    Destinations destinations = {arena, session->diag, session->job.load->finder.inputs, &session->destinations};
    Shot shot = {.time = (float)(frame / session->frames->rate), .label = ""};
    bool succeeded = !cluster_is_leader(cluster) || frame_plan(session, frame, &destinations, &shot);
    bool is_needed = shot.path_count > 0;
    if (succeeded) {
        cluster_broadcast(cluster, &is_needed, sizeof is_needed);
    }
    if (succeeded && is_needed) {
        succeeded = session_render(session, &shot);
    } else if (succeeded && cluster_is_leader(cluster)) {
        diag_note(session->diag, NO_PLACE, "skipping frame %d: %s is finished", frame,
                  frame_path(session->paths[0], frame, arena));
    }
    arena_destroy(arena);
    return succeeded;
}

// An exposure measured from each frame would flicker. This one is the same whichever frames a run is given.
static bool lock_exposure(Session *session) {
    Settings *settings = session->job.settings;
    if (!settings->auto_exposure) {
        return true;
    }
    Arena *scratch = arena_create(session->arena);
    const Scene *scene = job_freeze(&session->job, 0, scratch);
    View whole = scene ? scene->settings.view : settings->view;
    view_crop(&whole, (const float[]){0, 0, 1, 1});
    TraceOptions options = {.samples = METERING_SAMPLES, .denoise = DENOISE_NEVER};
    Trace trace;
    bool traced =
        scene && trace_scene(scene_with_view(scene, &whole, scratch), &options, scratch, session->diag, &trace);
    if (traced) {
        params_set_float(&settings->view.film_params, session->arena, "exposure", trace.look.exposure);
        settings->auto_exposure = false;
    }
    arena_destroy(scratch);
    return traced;
}

bool session_meter(Session *session) {
    Styling *styling = &session->styling;
    if (!lock_exposure(session)) {
        return false;
    }
    styling->meter =
        styling->needs_guides && session->frames ? guiding_meter_shot(&session->job, session->arena) : NULL;
    return styling->meter || !styling->needs_guides || !session->frames;
}

bool session_animate(Session *session) {
    int first = session->frames->first, last = session->frames->last;
    // With frames enough for all, each rank renders whole ones. Otherwise all go through the frames together.
    Cluster *cluster = session->options.cluster;
    Cluster *dealing = last - first + 1 >= cluster_size(cluster) ? cluster : NULL;
    session->options.cluster = dealing ? NULL : cluster;
    Dealer dealer = {.next = first, .end = (uint32_t)last + 1};
    bool succeeded = true;
    cluster_start_dealing(dealing, &dealer);
    for (uint32_t frame; cluster_take(dealing, &dealer, &frame);) {
        succeeded = succeeded && render_frame(session, (int)frame);
        if (!succeeded && session->options.cluster) {
            return false;
        }
        session->was_stopped |= signals_stopped_by() && (int)frame < last;
        cluster_broadcast(session->options.cluster, &session->was_stopped, sizeof session->was_stopped);
        if (!succeeded || session->was_stopped) {
            dealer_close(&dealer, CLOSURE_STOP);
        }
    }
    cluster_finish_dealing(dealing);
    session->was_stopped |= dealer.closure == CLOSURE_STOP;
    session->options.cluster = cluster;
    return succeeded;
}
