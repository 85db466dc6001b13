// render/trace.h: adds up a scene's passes into a picture.
#pragma once

#include "integrators/integrator.h"
#include "render/cluster.h"

typedef enum DenoiseWish { DENOISE_IF_SCENE_ASKS, DENOISE_ALWAYS, DENOISE_NEVER } DenoiseWish;

// The passes from `first` up to, not including, `end`.
typedef struct PassRange {
    uint32_t first, end;
} PassRange;

typedef struct Trace {
    const Scene *scene; // NULL if the trace came from a file
    Film film;
    ARRAY(PassRange) ranges; // what the film holds: in order, and apart
    uint32_t passes;         // in all of them
    const char *identity;    // see `job_identity`

    // What the scene asks of the finished picture.
    Look film_look;
    bool auto_exposure, denoise, half_floats;

    // Set by `trace_develop`.
    Picture picture; // linear and without the look; if it is denoised, its layers are not
    Look look;       // with any measured exposure in it

    // Of this run.
    TraceCounts counts;
    double seconds;
    float noise;      // as estimated at the end, if a level was asked for
    bool was_stopped; // by `on_progress`, before its limit
} Trace;

typedef struct Progress {
    uint32_t passes; // in the film so far
    double seconds;  // of tracing, in this run
    double share;    // of the whole work, from 0 to 1
} Progress;

// Is shown the film now and then, between passes. The trace is not developed.
typedef struct Watcher {
    void (*watch)(void *user, const Trace *trace); // NULL in an unused watcher
    void *user;
    double seconds;  // from the end of one call to the next
    bool is_thrifty; // waits longer, if its calls would take over a twentieth of the time
} Watcher;

enum { MOST_WATCHERS = 2 };

// Zeroed, it takes the scene's own number of samples. Given any of the three limits, it stops at the first one met.
typedef struct TraceOptions {
    int samples;
    double seconds;
    float noise;     // see render/adaptive.h
    PassRange share; // if not empty, these passes in place of `samples`; the picture is then not denoised
    bool wants_layers, wants_features; // see Picture
    DenoiseWish denoise;

    const char *checkpoint; // a file to resume from, if it exists, and to save to; or NULL
    double checkpoint_seconds;
    const char *identity; // needed with a checkpoint, a share or a cluster
    Cluster *cluster;     // whose ranks all make this call and share the passes; only its leader gets the picture

    // Called after each pass, on the calling thread. Returning false ends the trace with the picture so far.
    bool (*on_progress)(void *user, const Progress *progress);
    void *user;
    Watcher watchers[MOST_WATCHERS];
} TraceOptions;

// Traces and develops, in `arena`. On failure, reports and returns false. A checkpoint that cannot be saved at the end
// is reported as an error, but the picture is still given.
MUST_USE bool trace_scene(const Scene *scene, const TraceOptions *options, Arena *arena, Diag *diag, Trace *trace);

// Makes the picture from the film, denoised if the trace says so, and settles its look.
void trace_develop(Trace *trace, Arena *arena, Diag *diag);
