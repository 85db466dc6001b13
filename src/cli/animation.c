// Renders numbered frames from one loaded scene.
#include "cli/session.h"

#include "cli/progress.h"

#include <unistd.h>

enum { FRAME_DIGITS = 4, METERING_SAMPLES = 4 };

static const char *file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static const char *before_extension(const char *path, const char *addition, Arena *arena) {
    const char *dot = strrchr(file_name(path), '.');
    dot = dot ? dot : path + strlen(path);
    return arena_format(arena, "%.*s%s%s", (int)(dot - path), path, addition, dot);
}

const char *frame_path(const char *pattern, int frame, Arena *arena) {
    for (const char *mark = file_name(pattern); *mark; mark++) {
        size_t length = strspn(mark, "#");
        int digits = (int)length;
        size_t figures = *mark == '%' ? strspn(mark + 1, "0123456789") : 0;
        if (*mark == '%' && figures <= 2 && mark[1 + figures] == 'd') {
            length = figures + 2;
            digits = figures > 0 ? mark[figures] - '0' : 1;
        }
        if (length > 0) {
            return arena_format(arena, "%.*s%0*d%s", (int)(mark - pattern), pattern, digits, frame, mark + length);
        }
    }
    return before_extension(pattern, arena_format(arena, "_%0*d", FRAME_DIGITS, frame), arena);
}

// A frame gets its own name only once it is finished, because that name is what says so to the next run.
static Shot frame_shot(const Session *session, int frame, double frames_a_second, Arena *arena) {
    const char *checkpoint = session->options.checkpoint;
    Shot shot = {.time = (float)(frame / frames_a_second),
                 .label = arena_format(arena, "frame %d ", frame),
                 .paths = ARENA_ARRAY(arena, const char *, session->path_count),
                 .unfinished = ARENA_ARRAY(arena, const char *, session->path_count),
                 .checkpoint = checkpoint ? frame_path(checkpoint, frame, arena) : NULL};
    for (size_t i = 0; i < session->path_count; i++) {
        shot.paths[i] = frame_path(session->paths[i], frame, arena);
        shot.unfinished[i] = before_extension(shot.paths[i], ".unfinished", arena);
    }
    return shot;
}

static bool is_finished(const Session *session, const Shot *shot) {
    bool finished = true;
    for (size_t i = 0; i < session->path_count; i++) {
        finished &= access(shot->paths[i], F_OK) == 0;
    }
    cluster_broadcast(session->options.cluster, &finished, sizeof finished);
    return finished;
}

static void remove_leftovers(const Session *session, const Shot *shot) {
    for (size_t i = 0; i < session->path_count; i++) {
        unlink(shot->unfinished[i]);
    }
    if (shot->checkpoint) {
        unlink(shot->checkpoint);
    }
}

static bool render_frame(Session *session, int frame, double frames_a_second) {
    Arena *arena = arena_create(session->arena);
    Shot shot = frame_shot(session, frame, frames_a_second, arena);
    bool succeeded = true;
    if (is_finished(session, &shot)) {
        if (cluster_is_leader(session->options.cluster)) {
            diag_note(session->diag, NO_PLACE, "skipping frame %d: %s exists", frame, shot.paths[0]);
        }
    } else {
        succeeded = session_render(session, &shot);
        if (succeeded && !session->was_stopped && cluster_is_leader(session->options.cluster)) {
            remove_leftovers(session, &shot);
        }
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
    TraceOptions options = {.samples = METERING_SAMPLES, .denoise = DENOISE_NEVER};
    Trace trace;
    bool traced = scene && trace_scene(scene, &options, scratch, session->diag, &trace);
    if (traced) {
        params_set_float(&settings->view.film_params, session->arena, "exposure", trace.look.exposure);
        settings->auto_exposure = false;
    }
    arena_destroy(scratch);
    return traced;
}

bool session_animate(Session *session, int first, int last, double frames_a_second) {
    if (!lock_exposure(session)) {
        return false;
    }
    // With frames enough for all, each rank renders whole ones. Otherwise all go through the frames together.
    Cluster *cluster = session->options.cluster;
    Cluster *dealing = last - first + 1 >= cluster_size(cluster) ? cluster : NULL;
    session->options.cluster = dealing ? NULL : cluster;
    Dealer dealer = {.next = first, .end = (uint32_t)last + 1};
    bool succeeded = true;
    cluster_start_dealing(dealing, &dealer);
    for (uint32_t frame; cluster_take(dealing, &dealer, &frame);) {
        succeeded = succeeded && render_frame(session, (int)frame, frames_a_second);
        if (!succeeded && session->options.cluster) {
            return false;
        }
        session->was_stopped |= interrupt_received() && (int)frame < last;
        cluster_broadcast(session->options.cluster, &session->was_stopped, sizeof session->was_stopped);
        if (!succeeded || session->was_stopped) {
            dealer_stop(&dealer);
        }
    }
    cluster_finish_dealing(dealing);
    session->was_stopped |= dealer_was_stopped(&dealer);
    session->options.cluster = cluster;
    return succeeded;
}
