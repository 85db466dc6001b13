// render/passes.h: the loop over passes. Private to this folder.
#pragma once

#include "render/trace.h"

// The passes to trace, unless another limit is met first.
PassRange passes_wanted(const Scene *scene, const TraceOptions *options);

// Adds those that the trace lacks, lowest first, until a limit is met.
void passes_add(Trace *trace, const TraceOptions *options, Arena *arena);
