// cli/progress.h: the progress bar, and Ctrl-C.
#pragma once

#include "render/trace.h"

typedef struct ProgressBar {
    const char *label;
    Diag *diag;
    bool is_shown;
    double first_share, first_seconds; // a resumed render does not start from nothing
    double drawn_at;
} ProgressBar;

// It shows only on a terminal, and not if `diag` is quiet. Until it finishes, messages clear its line first.
ProgressBar progress_bar_start(const char *label, Diag *diag);
void progress_bar_update(ProgressBar *bar, const Progress *progress);
void progress_bar_finish(ProgressBar *bar);

// From now on SIGINT and SIGTERM are only noted. A second SIGINT ends the program at once.
void interrupt_catch(void);
int interrupt_received(void); // the signal's number, or 0
