#include "cli/progress.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#define CLEAR_LINE "\r\033[K"
#define REDRAW_SECONDS 0.1

enum { BAR_WIDTH = 28 };

static void print_over_bar(void *user, Severity severity, const char *message) {
    (void)user, (void)severity;
    fprintf(stderr, CLEAR_LINE "%s\n", message);
}

ProgressBar progress_bar_start(const char *label, Diag *diag) {
    ProgressBar bar = {label, diag, .is_shown = !diag->quiet && !diag->sink && isatty(STDERR_FILENO)};
    if (bar.is_shown) {
        diag->sink = print_over_bar;
    }
    return bar;
}

static void print_time_left(const ProgressBar *bar, const Progress *progress) {
    const double longest = 1e7;
    double gained = progress->share - bar->first_share;
    if (gained <= 0) {
        return;
    }
    long left = lround(fmin((progress->seconds - bar->first_seconds) / gained * (1 - progress->share), longest));
    if (left >= 3600) {
        fprintf(stderr, ", %ld:%02ld:%02ld left", left / 3600, left / 60 % 60, left % 60);
    } else {
        fprintf(stderr, ", %ld:%02ld left", left / 60, left % 60);
    }
}

void progress_bar_update(ProgressBar *bar, const Progress *progress) {
    if (!bar->is_shown || (bar->drawn_at > 0 && progress->seconds < bar->drawn_at + REDRAW_SECONDS)) {
        return;
    }
    if (bar->drawn_at == 0) {
        bar->first_share = progress->share;
        bar->first_seconds = progress->seconds;
    }
    bar->drawn_at = progress->seconds;
    char cells[BAR_WIDTH + 1] = {0};
    for (int i = 0; i < BAR_WIDTH; i++) {
        cells[i] = i + 1 <= progress->share * BAR_WIDTH ? '#' : '.';
    }
    fprintf(stderr, CLEAR_LINE "%s[%s] %3d%%, %u spp", bar->label, cells, (int)(100 * progress->share),
            progress->passes);
    print_time_left(bar, progress);
}

void progress_bar_finish(ProgressBar *bar) {
    if (bar->is_shown) {
        fputs(CLEAR_LINE, stderr);
        bar->diag->sink = NULL;
    }
}

// A signal handler has nowhere else to write.
static volatile sig_atomic_t received; // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

static void note_signal(int number) {
    received = number;
}

void interrupt_catch(void) {
    sigaction(SIGINT, &(struct sigaction){.sa_handler = note_signal, .sa_flags = SA_RESTART | SA_RESETHAND}, NULL);
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = note_signal, .sa_flags = SA_RESTART}, NULL);
}

int interrupt_received(void) {
    return received;
}
