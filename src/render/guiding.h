// render/guiding.h: adds to a trace the guides that styles read.
//
// Functions that can fail report and return false.
#pragma once

#include "npr/trace/guided.h"
#include "render/job.h"
#include "render/trace.h"

// Without guides.
GuidedPicture guiding_plain(const Trace *trace);

// Traces a small picture of the whole view, for styles to measure. See `GuidedPicture.meter`.
MUST_USE bool guiding_meter(const Scene *scene, Arena *arena, Diag *diag, GuidedPicture *meter);

// The same for a job at time 0, which serves all its frames. Call it before freezing one.
MUST_USE const GuidedPicture *guiding_meter_shot(Job *job, Arena *arena);

typedef struct Guiding {
    GuideParts parts;
    bool is_animation;
    const GuidedPicture *meter; // of the shot; or NULL, to make one of this picture
    Halt halt;                  // makes `guiding_surfaces` fail, without a word
} Guiding;

// The trace must have its layers.
MUST_USE bool guiding_trace(const Trace *trace, Guiding guiding, Arena *arena, Diag *diag, GuidedPicture *guided);

// The part of that which reads no light.
MUST_USE bool guiding_surfaces(const Trace *trace, Guiding guiding, Arena *arena, Diag *diag, GuidedPicture *guided);
