#include "render/styling.h"

bool styling_prepare(Styling *styling, const StyleRequest *request, Job *job, TraceOptions *options) {
    (void)job, (void)options;
    *styling = (Styling){.request = *request};
    return true;
}

bool styling_apply(const Styling *styling, const Trace *trace, Arena *arena, Diag *diag, Output *output) {
    (void)styling, (void)trace, (void)arena, (void)diag, (void)output;
    return true;
}
