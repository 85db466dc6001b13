// cli/progress.h: the progress bar, and Ctrl-C.
#pragma once

#include "render/trace.h"

// `trace_scene` with a bar, which shows on a terminal unless `diag` is quiet. From the first call on, SIGINT and
// SIGTERM only end the trace after its current pass; a second SIGINT ends the program at once.
MUST_USE bool progress_trace(const Scene *scene, const TraceOptions *options, const char *label, Arena *arena,
                             Diag *diag, Trace *trace);

int interrupt_received(void); // the signal's number, or 0
