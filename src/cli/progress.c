#include "cli/progress.h"

#include "cli/signals.h"

#include <stdio.h>
#include <unistd.h>

#define CLEAR_LINE "\r\033[K"
#define REDRAW_SECONDS 0.1

enum { BAR_WIDTH = 28 };

typedef struct ProgressBar {
    const char *label;
    bool is_shown;
    double first_progress, first_seconds; // a resumed render does not start from nothing
    double drawn_at;
} ProgressBar;

static void print_over_bar(void *user, Severity severity, const char *message) {
    (void)user, (void)severity;
    fprintf(stderr, CLEAR_LINE "%s\n", message);
}

static void print_time_left(const ProgressBar *bar, const Progress *progress) {
    const double longest = 1e7;
    double gained = progress->done - bar->first_progress;
    if (gained <= 0) {
        return;
    }
    long left = lround(fmin((progress->seconds - bar->first_seconds) / gained * (1 - progress->done), longest));
    if (left >= 3600) {
        fprintf(stderr, ", %ld:%02ld:%02ld left", left / 3600, left / 60 % 60, left % 60);
    } else {
        fprintf(stderr, ", %ld:%02ld left", left / 60, left % 60);
    }
}

static void draw_bar(ProgressBar *bar, const Progress *progress) {
    if (!bar->is_shown || (bar->drawn_at > 0 && progress->seconds < bar->drawn_at + REDRAW_SECONDS)) {
        return;
    }
    if (bar->drawn_at == 0) {
        bar->first_progress = progress->done;
        bar->first_seconds = progress->seconds;
    }
    bar->drawn_at = progress->seconds;
    char cells[BAR_WIDTH + 1] = {0};
    for (int i = 0; i < BAR_WIDTH; i++) {
        cells[i] = i + 1 <= progress->done * BAR_WIDTH ? '#' : '.';
    }
    fprintf(stderr, CLEAR_LINE "%s[%s] %3d%%, %u spp", bar->label, cells, (int)(100 * progress->done),
            progress->passes);
    print_time_left(bar, progress);
}

static bool note_progress(void *bar, const Progress *progress) {
    draw_bar(bar, progress);
    return true;
}

bool progress_trace(const Scene *scene, const TraceOptions *options, const char *label, Arena *arena, Diag *diag,
                    Trace *trace) {
    ProgressBar bar = {label, .is_shown = !diag->quiet && !diag->sink && isatty(STDERR_FILENO)};
    if (bar.is_shown) {
        diag->sink = print_over_bar;
    }
    TraceOptions watched = *options;
    watched.on_progress = note_progress;
    watched.user = &bar;
    watched.requests = signals_catch_stop();
    bool traced = trace_film(scene, &watched, arena, diag, trace);
    if (bar.is_shown) {
        fputs(CLEAR_LINE, stderr);
        diag->sink = NULL;
    }
    if (traced && trace->was_stopped && trace->passes == 0) {
        diag_note(diag, NO_PLACE, "interrupted before the first pass was done, so there is no picture");
    }
    return traced;
}
