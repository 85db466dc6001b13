// render/styling.h: joins a render to its style.
#pragma once

#include "render/job.h"
#include "render/output.h"

// Zeroed, it asks for the scene's own style.
typedef struct StyleRequest {
    const char *style;           // a preset, a file or "none"
    const char *const *settings; // each STAGE.PARAMETER=VALUE
    size_t setting_count;
    bool guides; // keep the EXR unstyled, with all that `stylize` needs
} StyleRequest;

typedef struct Styling {
    StyleRequest request;
} Styling;

// Before the scene is frozen: checks the style, and adds what it needs to `options`. It lives as long as the job.
// On failure, reports and returns false.
MUST_USE bool styling_prepare(Styling *styling, const StyleRequest *request, Job *job, TraceOptions *options);

// After each frame is traced, and before its files are written: changes the photoreal `output` to the styled one.
MUST_USE bool styling_apply(const Styling *styling, const Trace *trace, Arena *arena, Diag *diag, Output *output);
