// render/trace.h: adds up a scene's passes into a picture.
#pragma once

#include "integrators/integrator.h"

typedef enum DenoiseWish { DENOISE_IF_SCENE_ASKS, DENOISE_ALWAYS, DENOISE_NEVER } DenoiseWish;

typedef struct Progress {
    const Film *film;
    uint32_t passes; // in the film so far
    double seconds;  // of tracing, in this run
    double share;    // of the whole work, from 0 to 1
} Progress;

// Zeroed, it takes the scene's own number of samples. Given any of the three limits, it stops at the first one met.
typedef struct TraceOptions {
    int samples;
    double seconds;
    bool wants_layers, wants_features; // see Picture
    DenoiseWish denoise;
    // Called after each pass, on the calling thread. Returning false ends the trace with the picture so far.
    bool (*on_progress)(void *user, const Progress *progress);
    void *user;
} TraceOptions;

typedef struct Trace {
    const Scene *scene;
    Film film;
    Picture picture;  // linear and without the look; its `color` is denoised if that was asked for
    Look look;        // with any measured exposure in it
    bool half_floats; // whether the scene wants them in an EXR
    uint32_t passes;
    TraceCounts counts; // of this run
    double seconds;
    bool was_stopped; // by `on_progress`, before its limit
} Trace;

// The result lives in `arena`. On failure, reports and returns false.
MUST_USE bool trace_scene(const Scene *scene, const TraceOptions *options, Arena *arena, Diag *diag, Trace *trace);
