// cli/progress.h: tracing with a progress bar, until a signal says otherwise.
#pragma once

#include "render/trace.h"

// `trace_film` with a bar, which shows on a terminal unless `diag` is quiet, and with the requests of cli/signals.h.
// A trace that was stopped before it had a pass gets a note.
MUST_USE bool progress_trace(const Scene *scene, const TraceOptions *options, const char *label, Arena *arena,
                             Diag *diag, Trace *trace);
