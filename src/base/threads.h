// base/threads.h: runs Shoal's work on threads of its own, so that it neither depends on the caller's nor changes them.
//
// The work gets a large stack, the "C" locale, the default floating-point mode, no signals, and a new OpenMP team that
// ends with it. A forked child therefore finds nothing half there.
#pragma once

#include "base/arena.h"

enum { THREAD_STACK_BYTES = 8 << 20 }; // Linux's usual, for which the limits on nesting were chosen

// Set the first five members.
typedef struct Visit {
    int threads;       // 0 for what OpenMP would give the caller
    const char *doing; // as for `memory_guard`
    Diag *diag;
    bool (*work)(void *data);
    void *data;
    struct Line *line; // to the caller, while the work runs
} Visit;

// Returns the result of the work, which runs under a memory guard. Where not all of its threads can be made, it warns
// and runs on fewer. Where none can, it reports and returns false.
MUST_USE bool threads_run(Visit *visit);

// Runs `call(data)` on the thread that called `threads_run`, and waits for it. From any thread.
void threads_call_back(const Visit *visit, void (*call)(void *), void *data);

// Whether so many more threads could be made now, for a library that would abort if they could not.
bool threads_are_possible(int count);

// From the work's own thread: takes this many threads from now on, or as many as can be made. 0 changes nothing.
void threads_use(int count, Diag *diag);
