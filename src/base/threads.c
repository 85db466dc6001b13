#include "base/threads.h"

#include <ctype.h>
#include <fenv.h>
#include <locale.h>
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LEAST_STACK_BYTES = 1 << 20 }; // of an OpenMP thread; tracing takes about a third of it

typedef struct Line {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    void (*call)(void *); // waiting to be run by the caller
    void *call_data;
    unsigned long calls_run;
    bool is_over, succeeded;
} Line;

static size_t usual_stack_bytes(void) {
    pthread_attr_t usual;
    size_t bytes;
    pthread_attr_init(&usual);
    pthread_attr_getstacksize(&usual, &bytes);
    pthread_attr_destroy(&usual);
    return bytes;
}

// What OpenMP gives its threads. OMP_STACKSIZE is a number and a unit, by default K.
static size_t team_stack_bytes(void) {
    static const char units[] = "BKMG";
    char *unit = getenv("OMP_STACKSIZE");
    size_t bytes = unit ? strtoul(unit, &unit, 10) : 0;
    if (bytes > 0) {
        int letter = toupper(unit[strspn(unit, " ")]);
        const char *known = letter ? strchr(units, letter) : NULL;
        return bytes << (known ? 10 * (known - units) : 10);
    }
    return usual_stack_bytes();
}

static int start_thread(pthread_t *thread, size_t stack_bytes, void *(*run)(void *), void *data) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_bytes);
    int error = pthread_create(thread, &attributes, run, data);
    pthread_attr_destroy(&attributes);
    return error;
}

typedef struct Probe {
    pthread_t thread;
    pid_t id;
    pthread_mutex_t *gate;
} Probe;

static void *wait_at_gate(void *data) {
    Probe *probe = data;
    probe->id = gettid();
    pthread_mutex_lock(probe->gate);
    pthread_mutex_unlock(probe->gate);
    return NULL;
}

// OpenMP ends the process if it cannot make a thread, so they are tried first.
static int count_possible_threads(int wanted, size_t stack_bytes) {
    pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
    Probe *probes = calloc(wanted, sizeof(Probe));
    int made = 0;
    pthread_mutex_lock(&gate);
    for (; probes && made < wanted; made++) {
        probes[made].gate = &gate;
        if (start_thread(&probes[made].thread, stack_bytes, wait_at_gate, &probes[made]) != 0) {
            break;
        }
    }
    pthread_mutex_unlock(&gate);
    for (int i = 0; i < made; i++) {
        pthread_join(probes[i].thread, NULL);
        while (tgkill(getpid(), probes[i].id, 0) == 0) { // it counts against the limits until the kernel has let it go
            sched_yield();
        }
    }
    free(probes);
    return made;
}

bool threads_are_possible(int count) {
    return count_possible_threads(count, usual_stack_bytes()) == count;
}

static int choose_team_size(int wanted, Diag *diag) {
    size_t stack_bytes = team_stack_bytes();
    if (wanted > 1 && stack_bytes < LEAST_STACK_BYTES) {
        diag_warning(diag, NO_PLACE,
                     "using one thread, as OpenMP's would have stacks of only %zu KiB; set OMP_STACKSIZE=8M",
                     stack_bytes >> 10);
        return 1;
    }
    // A team of n is n - 1 more threads, and OpenEXR makes another n while it reads or writes.
    int size = wanted > 1 ? MAX((count_possible_threads(2 * wanted - 1, stack_bytes) + 1) / 2, 1) : 1;
    if (size < wanted) {
        diag_warning(diag, NO_PLACE, "using %d of %d threads, as the system will not make more", size, wanted);
    }
    return size;
}

static locale_t plain_locale(void) {
    return newlocale(LC_ALL_MASK, "C", (locale_t)0); // glibc has this one built in, and allocates nothing for it
}

// OpenMP keeps the team's threads from one parallel region to the next, so these are all that it will make.
void threads_use(int count, Diag *diag) {
    if (count == 0) {
        return;
    }
    omp_set_dynamic(false);
    omp_set_max_active_levels(1);
    omp_set_num_threads(choose_team_size(count, diag));
#pragma omp parallel
    uselocale(plain_locale());
}

static bool work_with_team(void *data) {
    Visit *visit = data;
    threads_use(visit->threads, visit->diag);
    return visit->work(visit->data);
}

static void *run_visit(void *data) {
    Visit *visit = data;
    Line *line = visit->line;
    fesetenv(FE_DFL_ENV);
    uselocale(plain_locale());
    line->succeeded = memory_guard(visit->diag, visit->doing, work_with_team, visit);
    // LLVM's OpenMP lends the same threads to other teams afterwards.
#pragma omp parallel
    {
        fesetenv(FE_DFL_ENV);
        uselocale(LC_GLOBAL_LOCALE);
    }
    pthread_mutex_lock(&line->lock);
    line->is_over = true;
    pthread_cond_broadcast(&line->changed);
    pthread_mutex_unlock(&line->lock);
    return NULL;
}

void threads_call_back(const Visit *visit, void (*call)(void *), void *data) {
    Line *line = visit->line;
    if (!line) {
        call(data);
        return;
    }
    pthread_mutex_lock(&line->lock);
    while (line->call) {
        pthread_cond_wait(&line->changed, &line->lock);
    }
    line->call = call;
    line->call_data = data;
    pthread_cond_broadcast(&line->changed);
    for (unsigned long before = line->calls_run; line->calls_run == before;) {
        pthread_cond_wait(&line->changed, &line->lock);
    }
    pthread_mutex_unlock(&line->lock);
}

static void answer_calls(Line *line) {
    pthread_mutex_lock(&line->lock);
    while (!line->is_over) {
        if (line->call) {
            line->call(line->call_data);
            line->call = NULL;
            line->calls_run++;
            pthread_cond_broadcast(&line->changed);
        } else {
            pthread_cond_wait(&line->changed, &line->lock);
        }
    }
    pthread_mutex_unlock(&line->lock);
}

// A thread starts with its maker's mask. A fault stays deliverable, for debuggers and crash reporters.
static int start_without_signals(pthread_t *thread, Visit *visit) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGSYS, SIGPROF};
    sigset_t blocked, callers;
    sigfillset(&blocked);
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        sigdelset(&blocked, faults[i]);
    }
    pthread_sigmask(SIG_SETMASK, &blocked, &callers);
    int error = start_thread(thread, THREAD_STACK_BYTES, run_visit, visit);
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    return error;
}

bool threads_run(Visit *visit) {
    if (visit->threads <= 0) {
        visit->threads = omp_get_active_level() < omp_get_max_active_levels() ? omp_get_max_threads() : 1;
    }
    Line line = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    visit->line = &line;
    pthread_t thread;
    int error = start_without_signals(&thread, visit);
    if (!error) {
        answer_calls(&line);
        pthread_join(thread, NULL);
    }
    visit->line = NULL;
    if (error) {
        return diag_error(visit->diag, NO_PLACE, "cannot make a thread for %s: %s", visit->doing, strerror(error));
    }
    return line.succeeded;
}
