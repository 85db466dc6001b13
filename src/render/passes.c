// Passes are traced in rounds. A round ends when something needs the whole film: a checkpoint, a watcher, a new map
// of noisy pixels, or the end. Then all ranks' sums are with the leader, and they hold one unbroken range of passes.
#include "render/passes.h"

#include "base/clock.h"
#include "render/adaptive.h"
#include "render/checkpoint.h"

#define THRIFTY_WAIT 20 // times what a call took

typedef struct Timer {
    Watcher watcher;
    double due;
} Timer;

typedef struct Loop {
    Trace *trace;
    const TraceOptions *options;
    Arena *arena;
    Diag *diag;
    Integrator *integrator;
    uint32_t limit; // the first pass not to trace
    uint32_t saved; // the first pass that the checkpoint lacks
    uint32_t own_passes;
    double start, gather_seconds;
    bool is_out_of_time;
    uint8_t *active;
    Timer timers[MOST_WATCHERS + 1];
} Loop;

static uint32_t pass_limit(const Scene *scene, const TraceOptions *options) {
    if (options->share.end > 0) {
        return options->share.end;
    }
    if (options->samples > 0) {
        return options->samples;
    }
    if (options->seconds > 0) {
        return INT32_MAX;
    }
    return options->noise > 0 ? ADAPTIVE_MOST_PASSES : scene->settings.samples;
}

static PassRange *traced_range(const Loop *loop) {
    return &loop->trace->ranges.items[0];
}

static Progress measure_progress(const Loop *loop, uint32_t next_pass) {
    const TraceOptions *options = loop->options;
    uint32_t first = traced_range(loop)->first;
    Progress progress = {next_pass - first, clock_seconds() - loop->start};
    progress.share = (double)progress.passes / (loop->limit - first);
    if (options->seconds > 0) {
        progress.share = fmax(progress.share, progress.seconds / options->seconds);
    }
    if (loop->trace->noise > 0) {
        progress.share = fmax(progress.share, square(options->noise / loop->trace->noise));
    }
    progress.share = fmin(progress.share, 1);
    return progress;
}

static bool is_due(const Timer *timer, double now) {
    return timer->watcher.watch && now >= timer->due;
}

// After a pass of this rank's own. The time limit is met at the end of the pass that comes nearest to it.
static void consider_ending_round(Loop *loop, Dealer *dealer) {
    const TraceOptions *options = loop->options;
    bool is_leader = cluster_is_leader(options->cluster);
    Progress progress = measure_progress(loop, is_leader ? dealer_next(dealer) : traced_range(loop)->first);
    if (options->on_progress && !options->on_progress(options->user, &progress)) {
        dealer_stop(dealer);
    }
    if (!is_leader) {
        return;
    }
    loop->is_out_of_time = options->seconds > 0 && progress.seconds * (1 + 0.5 / loop->own_passes) >= options->seconds;
    bool is_awaited = false;
    for (size_t i = 0; i < COUNT_OF(loop->timers); i++) {
        is_awaited |= is_due(&loop->timers[i], loop->start + progress.seconds);
    }
    if (loop->is_out_of_time || is_awaited) {
        dealer_close(dealer);
    }
}

static void run_due_timers(Loop *loop) {
    for (size_t i = 0; i < COUNT_OF(loop->timers); i++) {
        Timer *timer = &loop->timers[i];
        double before = clock_seconds();
        if (loop->own_passes > 0 && is_due(timer, before)) {
            timer->watcher.watch(timer->watcher.user, loop->trace);
            double after = clock_seconds();
            double least_wait = timer->watcher.is_thrifty ? THRIFTY_WAIT * (after - before + loop->gather_seconds) : 0;
            timer->due = after + fmax(timer->watcher.seconds, least_wait);
        }
    }
}

static void gather(Loop *loop, const Dealer *dealer) {
    Trace *trace = loop->trace;
    Cluster *cluster = loop->options->cluster;
    double before = clock_seconds();
    cluster_gather(cluster, film_sums(&trace->film), film_sum_count(&trace->film));
    loop->gather_seconds = clock_seconds() - before;
    if (cluster_is_leader(cluster)) {
        PassRange *range = traced_range(loop);
        range->end = dealer_next(dealer);
        trace->passes = range->end - range->first;
        trace->was_stopped = dealer_was_stopped(dealer) && range->end < loop->limit && !loop->is_out_of_time;
    }
}

static void trace_round(Loop *loop, uint32_t end) {
    Cluster *cluster = loop->options->cluster;
    Dealer dealer = {.next = traced_range(loop)->end, .end = end};
    cluster_start_dealing(cluster, &dealer);
    if (cluster_is_leader(cluster)) {
        run_due_timers(loop); // the other ranks are already at work
    }
    for (uint32_t pass; cluster_take(cluster, &dealer, &pass);) {
        integrator_pass(loop->integrator, pass, &loop->trace->film, &loop->trace->counts);
        loop->own_passes++;
        consider_ending_round(loop, &dealer);
    }
    cluster_finish_dealing(cluster);
    gather(loop, &dealer);
}

static float estimate_noise(const Loop *loop, uint8_t *active) {
    const Trace *trace = loop->trace;
    return adaptive_review(&trace->film, &trace->film_look, trace->auto_exposure, loop->options->noise, active,
                           loop->arena);
}

// On the leader: the pass before which the next round must end, or 0 if the work is done.
static uint32_t plan_round(Loop *loop) {
    uint32_t next = traced_range(loop)->end;
    if (next >= loop->limit || loop->is_out_of_time || loop->trace->was_stopped) {
        return 0;
    }
    if (!loop->active) {
        return loop->limit;
    }
    if (next > 0 && adaptive_next_review(next - 1) == next) {
        loop->trace->noise = estimate_noise(loop, loop->active);
        if (loop->trace->noise <= loop->options->noise) {
            return 0;
        }
    }
    return MIN(adaptive_next_review(next), loop->limit);
}

static uint32_t agree_on_round(Loop *loop) {
    Cluster *cluster = loop->options->cluster;
    uint32_t end = cluster_is_leader(cluster) ? plan_round(loop) : 0;
    cluster_broadcast(cluster, &end, sizeof end);
    if (loop->active && end > 0) {
        cluster_broadcast(cluster, loop->active, (size_t)loop->trace->film.width * loop->trace->film.height);
    }
    return end;
}

// A full disk may have room again by the next time, so it does not end the render.
static void save_on_the_way(void *data, const Trace *trace) {
    Loop *loop = data;
    Diag lenient = diag_lenient(loop->diag);
    if (checkpoint_save(loop->options->checkpoint, trace, &lenient)) {
        loop->saved = traced_range(loop)->end;
    }
}

static void start_timers(Loop *loop) {
    const TraceOptions *options = loop->options;
    if (options->checkpoint && options->checkpoint_seconds > 0) {
        loop->timers[0].watcher = (Watcher){save_on_the_way, loop, options->checkpoint_seconds};
    }
    for (int i = 0; i < MOST_WATCHERS; i++) {
        loop->timers[i + 1].watcher = options->watchers[i];
    }
    loop->start = clock_seconds();
    for (size_t i = 0; i < COUNT_OF(loop->timers); i++) {
        const Watcher *watcher = &loop->timers[i].watcher;
        loop->timers[i].due = loop->start + (watcher->is_thrifty ? 0 : watcher->seconds);
    }
}

static void start_adapting(Loop *loop) {
    Film *film = &loop->trace->film;
    size_t area = (size_t)film->width * film->height;
    loop->active = arena_alloc(loop->arena, area, 1);
    if (film->active) {
        memcpy(loop->active, film->active, area);
    } else {
        memset(loop->active, 1, area);
    }
    film->active = loop->active;
}

void passes_add(Trace *trace, const TraceOptions *options, Arena *arena, Diag *diag) {
    Loop loop = {trace, options, arena, diag, .limit = pass_limit(trace->scene, options)};
    loop.saved = traced_range(&loop)->end;
    start_timers(&loop);
    Film whole_film = trace->film; // photons are aimed alike whatever pixels a checkpoint has left active
    whole_film.active = NULL;
    loop.integrator = integrator_create(trace->scene, &whole_film, arena);
    if (options->noise > 0) {
        start_adapting(&loop);
    }
    for (uint32_t end; (end = agree_on_round(&loop)) > 0;) {
        trace_round(&loop, end);
    }
    trace->seconds = clock_seconds() - loop.start;
    if (!cluster_is_leader(options->cluster)) {
        return;
    }
    if (loop.active) {
        trace->noise = estimate_noise(&loop, NULL);
    }
    if (options->checkpoint && loop.saved != traced_range(&loop)->end &&
        checkpoint_save(options->checkpoint, trace, diag) && trace->was_stopped) {
        diag_note(diag, NO_PLACE, "saved '%s'; the same command goes on from there", options->checkpoint);
    }
}
