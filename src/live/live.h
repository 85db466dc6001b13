// live/live.h: `shoal view`: renders an input over and over, for a page in the browser.
#pragma once

#include "render/styling.h"

typedef struct LiveRequest {
    JobOptions job;
    int samples; // at which it rests; 0 for its own choice
    bool denoises;
    StyleRequest style;
    const Grade *grade;
    const char *const *words; // of a `shoal render` command for the same input, without what the page controls
    size_t word_count;
    int port; // 0 for any that is free
    const _Atomic bool *stop;
    // `ticket` is an address that works once. Unlike the other, it may stand in a command line, which all users can
    // read.
    void (*on_serving)(void *user, const char *address, const char *ticket);
    void *user;
} LiveRequest;

typedef enum LiveEnd { LIVE_STOPPED, LIVE_FAILED, LIVE_MISUSED } LiveEnd;

// Returns when it is told to stop, or if it cannot begin. Faults in the input's files are shown on the page.
LiveEnd live_run(const LiveRequest *request, Arena *arena, Diag *diag);
