#include "cli/signals.h"

#include "base/clock.h"

#include <signal.h>

// `timeout` and some terminals pass one Ctrl-C on twice, which must not count as the user losing patience.
#define ECHO_SECONDS 1.0

// A signal handler has nowhere else to write.
static Requests requests;
static _Atomic int stopped_by;
static _Atomic double stopped_at;

static void ask_to_save(int number) {
    (void)number;
    requests.save = true;
}

static void ask_to_stop(int number) {
    if (!stopped_by) {
        stopped_at = clock_seconds();
        stopped_by = number;
        requests.stop = true;
    } else if (number == SIGINT && clock_seconds() > stopped_at + ECHO_SECONDS) {
        signal(SIGINT, SIG_DFL);
        raise(SIGINT);
    }
}

static void set_handler(int number, void (*handler)(int)) {
    sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
}

void signals_catch_save(void) {
    set_handler(SIGUSR1, ask_to_save);
}

Requests *signals_catch_stop(void) {
    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) {
        set_handler(SIGHUP, ask_to_stop);
    }
    set_handler(SIGINT, ask_to_stop);
    set_handler(SIGTERM, ask_to_stop);
    return &requests;
}

int signals_stopped_by(void) {
    return stopped_by;
}
