// Turns a shot's trace into its files. Whatever fails, as much as can be kept is kept.
#include "cli/session.h"

#include "base/file_replace.h"
#include "gbuffer/sight.h"
#include "render/identity.h"
#include "render/partial.h"

#include <zlib.h>

typedef struct Making {
    const Session *session;
    Trace trace;
    bool is_plain; // without the denoiser and the style
    Diag *diag;
    Arena *arena; // the caller destroys it
    Output output;
    bool is_last; // the scene is not traced again
} Making;

static bool is_partial(const Session *session) {
    return session->options.range.end > 0;
}

static bool will_denoise(const Session *session) {
    DenoiseWish wish = session->options.denoise;
    return wish == DENOISE_ALWAYS ||
           (wish == DENOISE_IF_SCENE_ASKS && params_bool(&session->job.settings->view.film_params, "denoise"));
}

uint32_t shot_digest(const Session *session, float time, const char *path) {
    const TraceOptions *options = &session->options;
    const Style *style = &session->styling.style;
    bool is_exr = path_has_extension(path, ".exr");
    bool has_own_limit = options->samples > 0 || options->seconds > 0 || options->noise > 0;
    Arena *scratch = arena_create(session->arena);
    const char *stages = style_to_text(style, scratch);
    const char *finishing = arena_format(scratch, "limits=%d %.9g %.9g %u:%u\ndenoise=%d\nparts=%d %d\nstyle=%08x\n",
                                         has_own_limit ? options->samples : session->job.settings->samples,
                                         options->seconds, options->noise, options->range.first, options->range.end,
                                         will_denoise(session), is_exr && session->layers, is_exr && session->guides,
                                         (unsigned)crc32_z(0, (const Bytef *)stages, strlen(stages)));
    const GradeRequest *grade = &session->grade.request;
    finishing = arena_format(
        scratch, "%sgrade=%s %s %s %d %.9g\nmattes=%d %d %d\n", finishing, grade->view ? grade->view : "",
        grade->config ? grade->config : "", grade->space ? grade->space : "", grade->bits, grade->exposure,
        session->job.options.input.is_transparent, is_exr && options->wants_groups, is_exr && session->cryptomatte);
    if (session->job.options.has_bloom) {
        finishing = arena_format(scratch, "%sbloom=%.9g\n", finishing, session->job.options.bloom);
    }
    const char *identity = job_identity(&session->job, time, options->noise > 0, scratch);
    uint32_t digest = identity_digest(arena_format(scratch, "%s%s", finishing, identity));
    arena_destroy(scratch);
    return digest;
}

// Freezing another frame changes what the programs of this one read.
static bool add_motion(const Session *session, const Scene *scene, ExrPart *part, Arena *arena) {
    const Job *job = &session->job;
    float time = scene->time + (float)(1 / (session->frames ? session->frames->rate : FRAMES_A_SECOND));
    Arena *scratch = arena_create(arena);
    bool moves = builder_is_animated(job->builder);
    const Scene *next = moves ? builder_freeze(job->builder, time, job->options.is_animation, scratch) : NULL;
    motion_trace(scene, next, part, arena);
    arena_destroy(scratch);
    return next || !moves;
}

static bool make_guarded(void *data) {
    Making *making = data;
    const Session *session = making->session;
    Trace *trace = &making->trace;
    Arena *arena = making->arena = arena_create(NULL);
    Trace developed = *trace;
    developed.denoise &= !making->is_plain && !is_partial(session); // that waits until the parts are merged
    developed.film_look = grade_look(&session->grade, developed.film_look);
    trace_develop(&developed, arena, making->diag);
    making->output = output_create(&developed, session->layers && !making->is_plain, arena);
    making->output.grade = &session->grade;
    ExrPart *part = making->output.exr.parts.items[0];
    if (!making->is_plain && !styling_apply(&session->styling, &developed, arena, making->diag, &making->output)) {
        return false;
    }
    if (making->is_last && session->cryptomatte) {
        cryptomatte_trace(trace->scene, part, arena);
    }
    if (making->is_last && session->layers && !add_motion(session, trace->scene, part, arena)) {
        return false;
    }
    if (session->styling.kept.width > 0) {
        output_crop(&making->output, session->styling.kept, arena);
    }
    if (is_partial(session)) {
        partial_embed(&making->output, trace, session->guides && !making->is_plain, arena);
    }
    return true;
}

static bool make(Making *making) {
    return memory_guard(making->diag, "finishing the picture", make_guarded, making);
}

static const char *path_of(const Session *session, const Shot *shot, size_t index, bool is_finished, Arena *arena) {
    const char *path = shot->paths[index];
    return is_finished ? path : destinations_unfinished(shot->destinations, path, session->frames != NULL, arena);
}

static Mark mark_of(const Session *session, const Shot *shot, size_t index, bool is_finished, const Trace *trace) {
    return (Mark){is_finished, shot_digest(session, shot->time, shot->paths[index]), trace->passes};
}

// Unfinished pictures, wherever they can be written without trouble.
static void write_interim(const Shot *shot, Making making, Route route) {
    const Session *session = making.session;
    bool is_made = make(&making);
    for (size_t i = 0; is_made && i < shot->path_count; i++) {
        const char *path = route == ROUTE_RESCUE_ONLY ? shot->paths[i] : path_of(session, shot, i, false, making.arena);
        // A stream cannot take a picture back, and the plain one has no lines.
        if ((route == ROUTE_RESCUE_ONLY || !file_is_stream(path)) &&
            !(making.is_plain && path_has_extension(path, ".svg"))) {
            deliver_output(shot->destinations, &making.output, mark_of(session, shot, i, false, &making.trace), path,
                           route, making.diag);
        }
    }
    arena_destroy(making.arena);
}

bool shot_save_checkpoint(const Session *session, const Shot *shot, const Trace *trace) {
    Diag lenient = diag_lenient(session->diag);
    return deliver_sums(shot->destinations, trace, shot->checkpoint, ROUTE_ONLY_THERE, &lenient) == DELIVERY_DONE;
}

void shot_refresh(const Session *session, const Shot *shot, const Trace *trace) {
    Diag lenient = diag_lenient(session->diag);
    write_interim(shot, (Making){session, *trace, false, &lenient}, ROUTE_ONLY_THERE);
}

static void report_written(const Session *session, const Trace *trace, const char *path, Arena *arena) {
    const char *samples = arena_format(arena, "%u sample%s a pixel", trace->passes, trace->passes == 1 ? "" : "s");
    if (session->options.noise > 0) {
        samples = arena_format(arena, "noise %.3g with up to %s", trace->noise, samples);
    }
    diag_note(session->diag, NO_PLACE, "%swrote %s: %s, %.1f s of tracing", trace->was_stopped ? "interrupted; " : "",
              path, samples, trace->seconds);
}

// Returns the worst that befell any of them.
static Delivery write_pictures(const Session *session, const Shot *shot, const Making *making) {
    const Trace *trace = &making->trace;
    bool is_finished = !trace->was_stopped;
    Delivery worst = DELIVERY_DONE;
    for (size_t i = 0; i < shot->path_count; i++) {
        const char *path = path_of(session, shot, i, is_finished, making->arena);
        Delivery delivery =
            deliver_output(shot->destinations, &making->output, mark_of(session, shot, i, is_finished, trace), path,
                           ROUTE_OR_RESCUE, session->diag);
        if (delivery == DELIVERY_DONE) {
            report_written(session, trace, path, making->arena);
        }
        if (delivery == DELIVERY_DONE && is_finished) {
            destinations_retire_unfinished(shot->destinations, path, trace->passes);
        }
        worst = MIN(worst, delivery);
    }
    if (session->display) {
        display_show(session->display, path_last_name(session->paths[0]), &making->output.shown);
    }
    return worst;
}

static Delivery save_at_the_end(const Session *session, const Shot *shot, const Trace *trace, bool is_saved) {
    Delivery delivery = is_saved
                            ? DELIVERY_DONE
                            : deliver_sums(shot->destinations, trace, shot->checkpoint, ROUTE_OR_RESCUE, session->diag);
    if (delivery == DELIVERY_DONE && trace->was_stopped) {
        diag_note(session->diag, NO_PLACE, "saved '%s'; the same command goes on from there", shot->checkpoint);
    }
    return delivery;
}

// After a signal there may be only a second before the kill, as under mpirun. So what is slow to make comes last, and
// replaces a plain picture.
bool shot_finish(const Session *session, const Shot *shot, const Trace *trace, bool is_saved) {
    Delivery sums = shot->checkpoint ? save_at_the_end(session, shot, trace, is_saved) : DELIVERY_LOST;
    const Styling *styling = &session->styling;
    if (trace->was_stopped &&
        (trace->denoise || session->layers || styling->needs_guides || styling->style.stages.count)) {
        Diag silent = diag_silent();
        write_interim(shot, (Making){session, *trace, true, &silent}, ROUTE_ONLY_THERE);
    }
    Making making = {session, *trace, false, session->diag, .is_last = true};
    bool is_made = make(&making);
    Delivery pictures = is_made ? write_pictures(session, shot, &making) : DELIVERY_LOST;
    arena_destroy(making.arena);
    if (pictures == DELIVERY_LOST && sums == DELIVERY_LOST) {
        const char *name = arena_format(session->arena, "%s.sums", shot->paths[0]);
        deliver_sums(shot->destinations, trace, name, ROUTE_RESCUE_ONLY, session->diag);
    }
    if (!is_made) {
        write_interim(shot, (Making){session, *trace, true, session->diag}, ROUTE_RESCUE_ONLY);
    }
    return pictures == DELIVERY_DONE && (!shot->checkpoint || sums == DELIVERY_DONE);
}
