// render/checkpoint.h: saves a trace, and takes it up again. The format is in render/sums.h.
#pragma once

#include "render/trace.h"

// Replaces `path` in one step. On failure, reports, leaves it as it was and returns false.
MUST_USE bool checkpoint_save(const char *path, const Trace *trace, Diag *diag);

// If `path` exists, gives its sums and passes to `trace`, which has one empty range and no sums yet.
// If it is of another render, or cannot be read or replaced, reports why and returns false.
MUST_USE bool checkpoint_resume(const char *path, Arena *arena, Diag *diag, Trace *trace);
