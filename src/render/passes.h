// render/passes.h: the loop over passes. Private to this folder.
#pragma once

#include "render/trace.h"

// Continues the trace's one range of passes until a limit is met, saving checkpoints on the way and at the end.
void passes_add(Trace *trace, const TraceOptions *options, Arena *arena, Diag *diag);
