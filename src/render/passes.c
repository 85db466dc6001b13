// Passes are traced in rounds. A round ends when something needs the whole film: a watcher, a new map of noisy pixels,
// or the end. Then all ranks' sums are with the leader. A rank that drops its pass leaves a gap, which is dealt first
// in the next round, or in the next run.
#include "render/passes.h"

#include "base/clock.h"
#include "render/adaptive.h"

#define THRIFTY_WAIT 20 // times what a call took
#define NO_PASS UINT32_MAX

typedef struct Timer {
    Watcher watcher;
    double due, took;
} Timer;

// What the leader tells all ranks before a round.
typedef struct Round {
    PassRange range;     // empty if the work is done
    uint32_t first_pass; // of this run, which the time limit does not drop; or NO_PASS
    bool saves;          // it starts with a save that was asked for
    bool has_news;       // there are passes since the last save that was asked for
} Round;

typedef struct Loop {
    Trace *trace;
    const TraceOptions *options;
    Arena *arena;
    Integrator *integrator;
    PassRange wanted;
    double start, deadline, gather_seconds;
    Round round;
    Dealer dealer; // of the round
    uint32_t pass; // in hand
    uint32_t passes_at_save;
    double *dropped; // by rank: one more than the pass, or 0
    uint8_t *active;
    Timer timers[MOST_WATCHERS];
} Loop;

PassRange passes_wanted(const Scene *scene, const TraceOptions *options) {
    if (options->range.end > 0) {
        return options->range;
    }
    if (options->samples > 0) {
        return (PassRange){0, options->samples};
    }
    if (options->seconds > 0) {
        return (PassRange){0, INT32_MAX};
    }
    return (PassRange){0, options->noise > 0 ? ADAPTIVE_MOST_PASSES : scene->settings.samples};
}

static Progress measure_progress(const Loop *loop) {
    const TraceOptions *options = loop->options;
    Progress progress = {loop->dealer.next - loop->wanted.first, clock_seconds() - loop->start};
    progress.done = (double)progress.passes / (loop->wanted.end - loop->wanted.first);
    if (options->seconds > 0) {
        progress.done = fmax(progress.done, progress.seconds / options->seconds);
    }
    if (loop->trace->noise > 0) {
        progress.done = fmax(progress.done, square(options->noise / loop->trace->noise));
    }
    progress.done = fmin(progress.done, 1);
    return progress;
}

// What this rank has been told, or sees on its own clock.
static Closure reason_to_close(const Loop *loop) {
    const Requests *requests = loop->options->requests;
    Closure own = (requests && requests->stop) || halt_is_due(loop->options->halt) ? CLOSURE_STOP
                  : clock_seconds() >= loop->deadline                              ? CLOSURE_TIME
                  : requests && requests->save                                     ? CLOSURE_SAVE
                                                                                   : CLOSURE_NONE;
    Closure told = loop->dealer.closure;
    return MAX(own, told);
}

// A save that would write nothing new waits for the pass, or a stream of requests would keep any from ending.
static bool must_drop_pass(const void *data) {
    const Loop *loop = data;
    Closure closure = reason_to_close(loop);
    return closure == CLOSURE_STOP || (closure == CLOSURE_TIME && loop->pass != loop->round.first_pass) ||
           (closure == CLOSURE_SAVE && loop->round.has_news);
}

// One that would run past the time limit is left out, since the end comes as soon.
static bool is_due(const Loop *loop, const Timer *timer, double now) {
    return timer->watcher.watch && timer->watcher.seconds > 0 && now >= timer->due &&
           now + timer->took < loop->deadline;
}

static void run_timers(Loop *loop) {
    for (Timer *timer = loop->timers; timer < loop->timers + MOST_WATCHERS; timer++) {
        double before = clock_seconds();
        if (timer->watcher.watch && (loop->round.saves || is_due(loop, timer, before)) &&
            reason_to_close(loop) < CLOSURE_STOP) {
            timer->watcher.watch(timer->watcher.user, loop->trace);
            timer->took = clock_seconds() - before;
            double least_wait = timer->watcher.is_thrifty ? THRIFTY_WAIT * (timer->took + loop->gather_seconds) : 0;
            timer->due = before + timer->took + fmax(timer->watcher.seconds, least_wait);
        }
    }
}

static void after_whole_pass(Loop *loop) {
    const TraceOptions *options = loop->options;
    loop->round.has_news = true;
    Progress progress = cluster_is_leader(options->cluster) ? measure_progress(loop) : (Progress){0};
    if (options->on_progress && !options->on_progress(options->user, &progress)) {
        dealer_close(&loop->dealer, CLOSURE_STOP);
    }
    for (int i = 0; i < MOST_WATCHERS && cluster_is_leader(options->cluster); i++) {
        dealer_close(&loop->dealer, is_due(loop, &loop->timers[i], clock_seconds()) ? CLOSURE_TIMER : CLOSURE_NONE);
    }
}

// On the leader: all that was dealt is in the film now, but for the passes that were dropped.
static void record_round(Loop *loop) {
    Trace *trace = loop->trace;
    for (uint32_t from = loop->round.range.first; from < loop->dealer.next;) {
        uint32_t gap = loop->dealer.next;
        for (int rank = 0; rank < cluster_size(loop->options->cluster); rank++) {
            gap = loop->dropped[rank] > from ? MIN(gap, (uint32_t)loop->dropped[rank] - 1) : gap;
        }
        pass_set_add(&trace->ranges, (PassRange){from, gap}, loop->arena);
        from = gap + 1;
    }
    trace->new_passes += pass_set_count(&trace->ranges) - trace->passes;
    trace->passes = pass_set_count(&trace->ranges);
}

static void trace_round(Loop *loop) {
    Trace *trace = loop->trace;
    Cluster *cluster = loop->options->cluster;
    loop->dealer = (Dealer){loop->round.range.first, loop->round.range.end, &trace->ranges};
    memset(loop->dropped, 0, cluster_size(cluster) * sizeof(double));
    cluster_start_dealing(cluster, &loop->dealer);
    if (cluster_is_leader(cluster) && trace->passes > 0 && (loop->round.saves || trace->new_passes > 0)) {
        run_timers(loop); // the other ranks are already at work
    }
    while (cluster_take(cluster, &loop->dealer, &loop->pass)) {
        if (integrator_pass(loop->integrator, loop->pass, (Halt){must_drop_pass, loop}, &trace->film, &trace->counts)) {
            after_whole_pass(loop);
        } else {
            loop->dropped[cluster_rank(cluster)] = (double)loop->pass + 1;
        }
        dealer_close(&loop->dealer, reason_to_close(loop));
    }
    cluster_finish_dealing(cluster);
    double before = clock_seconds();
    cluster_gather(cluster, loop->dropped, cluster_size(cluster));
    cluster_gather(cluster, film_sums(&trace->film), film_sum_count(&trace->film));
    loop->gather_seconds = clock_seconds() - before;
    if (cluster_is_leader(cluster)) {
        record_round(loop);
    }
}

static float estimate_noise(const Loop *loop, uint8_t *active) {
    const Trace *trace = loop->trace;
    return adaptive_review(&trace->film, &trace->film_look, trace->auto_exposure, loop->options->noise, active,
                           loop->arena);
}

// On the leader. A film with a gap is in the middle of a round, whose review has been made.
static Round plan_round(Loop *loop) {
    Trace *trace = loop->trace;
    Closure closure = loop->dealer.closure;
    uint32_t next = pass_set_next_missing(&trace->ranges, loop->wanted.first);
    if (next >= loop->wanted.end || (closure == CLOSURE_TIME && trace->new_passes > 0)) {
        return (Round){0};
    }
    if (closure == CLOSURE_STOP) {
        trace->was_stopped = true;
        return (Round){0};
    }
    if (loop->active && next > 0 && next == trace->passes && adaptive_next_review(next - 1) == next) {
        trace->noise = estimate_noise(loop, loop->active);
        if (trace->noise <= loop->options->noise) {
            return (Round){0};
        }
    }
    loop->passes_at_save = closure == CLOSURE_SAVE ? trace->passes : loop->passes_at_save;
    return (Round){{next, loop->active ? MIN(adaptive_next_review(next), loop->wanted.end) : loop->wanted.end},
                   trace->new_passes == 0 ? next : NO_PASS,
                   closure == CLOSURE_SAVE,
                   trace->passes > loop->passes_at_save};
}

static bool agree_on_round(Loop *loop) {
    Cluster *cluster = loop->options->cluster;
    loop->round = cluster_is_leader(cluster) ? plan_round(loop) : (Round){0};
    cluster_broadcast(cluster, &loop->round, sizeof loop->round);
    if (loop->round.saves && loop->options->requests) {
        loop->options->requests->save = false;
    }
    bool goes_on = loop->round.range.end > 0;
    if (loop->active && goes_on) {
        cluster_broadcast(cluster, loop->active, (size_t)loop->trace->film.width * loop->trace->film.height);
    }
    return goes_on;
}

static void start_clocks(Loop *loop) {
    const TraceOptions *options = loop->options;
    loop->start = clock_seconds();
    loop->deadline = options->seconds > 0 ? loop->start + options->seconds : INFINITY;
    for (int i = 0; i < MOST_WATCHERS; i++) {
        const Watcher *watcher = &options->watchers[i];
        loop->timers[i] = (Timer){*watcher, loop->start + (watcher->is_thrifty ? 0 : watcher->seconds)};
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

void passes_add(Trace *trace, const TraceOptions *options, Arena *arena) {
    Loop loop = {trace, options, arena, .wanted = passes_wanted(trace->scene, options)};
    loop.dropped = ARENA_ARRAY(arena, double, cluster_size(options->cluster));
    start_clocks(&loop);
    Film whole_film = trace->film; // photons are aimed alike whatever pixels a checkpoint has left active
    whole_film.active = NULL;
    Arena *scratch = arena_create(arena);
    loop.integrator = integrator_create(trace->scene, &whole_film, (Halt){0}, scratch);
    if (options->noise > 0) {
        start_adapting(&loop);
    }
    while (agree_on_round(&loop)) {
        trace_round(&loop);
    }
    arena_destroy(scratch);
    trace->seconds = clock_seconds() - loop.start;
    if (loop.active && cluster_is_leader(options->cluster)) {
        trace->noise = estimate_noise(&loop, NULL);
    }
}
