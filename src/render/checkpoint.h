// render/checkpoint.h: takes a saved trace up again. The format is in render/sums.h.
#pragma once

#include "render/trace.h"

// If `path` exists, gives its sums and passes to `trace`, which has none yet and is to get those `wanted`.
// If it is of another render, or cannot be read, reports why and returns false.
MUST_USE bool checkpoint_resume(const char *path, PassRange wanted, Arena *arena, Diag *diag, Trace *trace);
