#include "base/trial.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

// Work that waits, say on a pipe, uses no processor time. The clock ends it, late enough for a crowded machine.
enum { CLOCK_ALLOWANCE = 30 };

static _Noreturn void run_child(void (*work)(const void *), const void *data, unsigned seconds, int verdict) {
    const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGALRM};
    sigset_t others;
    sigfillset(&others);
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++) {
        signal(fatal_signals[i], SIG_DFL);
        sigdelset(&others, fatal_signals[i]);
    }
    sigprocmask(SIG_SETMASK, &others, NULL);
    close(STDOUT_FILENO);
    close(STDERR_FILENO);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds});
    alarm(seconds * CLOCK_ALLOWANCE);
    work(data);
    _exit(write(verdict, "y", 1) != 1);
}

// The verdict comes through a pipe, because a program that uses libshoal may be collecting its children itself.
bool trial_survives(void (*work)(const void *), const void *data, unsigned seconds) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0) {
        return true;
    }
    ends[1] = descriptor_above_standard(ends[1]); // the child closes those
    pid_t child = ends[1] < 0 ? -1 : fork();
    if (child == 0) {
        run_child(work, data, seconds, ends[1]);
    }
    bool survived = true;
    if (child > 0) {
        TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
        survived = read(ends[0], &(char){0}, 1) == 1;
    }
    close(ends[0]);
    close(ends[1]);
    return survived;
}
