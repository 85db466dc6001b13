// render/trace.h: adds up a scene's passes into a picture.
#pragma once

#include "integrators/integrator.h"
#include "render/cluster.h"

typedef enum DenoiseWish { DENOISE_IF_SCENE_ASKS, DENOISE_ALWAYS, DENOISE_NEVER } DenoiseWish;

typedef struct Trace {
    const Scene *scene; // NULL if the trace came from a file
    Film film;
    PassSet ranges;       // what the film holds
    uint32_t passes;      // in all of them
    const char *identity; // see `job_identity`

    // What the scene asks of the finished picture.
    Look film_look;
    bool auto_exposure, denoise, half_floats;

    // Set by `trace_develop`.
    Picture picture; // linear and without the look
    Look look;       // with any measured exposure in it

    // Of this run.
    TraceCounts counts;
    uint32_t new_passes;
    double seconds;
    float noise;      // as estimated at the end, if a level was asked for
    bool was_stopped; // by the user, before its limit
} Trace;

typedef struct Progress {
    uint32_t passes; // in the film so far
    double seconds;  // of tracing, in this run
    double done;     // of the whole work, from 0 to 1
} Progress;

// Is shown the film now and then, between passes. The trace is not developed.
typedef struct Watcher {
    void (*watch)(void *user, const Trace *trace); // NULL in an unused watcher
    void *user;
    double seconds;  // from the end of one call to the next; 0 to be called only when a save is asked for
    bool is_thrifty; // waits longer, if its calls would take over a twentieth of the time
} Watcher;

enum { MOST_WATCHERS = 3 };

// May be set at any moment, even by a signal handler. Either drops the pass in hand.
typedef struct Requests {
    _Atomic bool stop;
    _Atomic bool save; // calls every watcher and carries on; the trace clears it
} Requests;

// Zeroed, it takes the scene's own number of samples. Given any of the three limits, it stops at the first one met.
typedef struct TraceOptions {
    int samples;
    double seconds;
    float noise;                       // see render/adaptive.h
    PassRange range;                   // if not empty, these passes in place of `samples`
    bool wants_layers, wants_features; // see Picture
    bool wants_lobes, wants_groups;    // see Aovs
    DenoiseWish denoise;

    size_t output_bytes; // a pixel, that the caller will need to finish the picture; see `output_memory`

    const char *checkpoint; // a file to resume from, if it exists; or NULL
    const char *identity;   // needed with a checkpoint or a fraction
    Cluster *cluster;       // whose ranks all make this call and share the passes; only its leader gets the picture

    // Called after each pass, on the calling thread. Returning false ends the trace with the picture so far.
    bool (*on_progress)(void *user, const Progress *progress);
    void *user;
    Requests *requests; // or NULL
    Halt halt;          // does as a request to stop
    Watcher watchers[MOST_WATCHERS];
} TraceOptions;

// An empty trace, whose film has no sums yet.
Trace trace_describe(const Scene *scene, const TraceOptions *options);

// Fills the trace's film, in `arena`. It has no pass at all only if it was stopped by a request. If there would be no
// memory to finish the picture, or the checkpoint cannot be resumed, reports before tracing and returns false.
MUST_USE bool trace_film(const Scene *scene, const TraceOptions *options, Arena *arena, Diag *diag, Trace *trace);

// The same, and then `trace_develop`.
MUST_USE bool trace_scene(const Scene *scene, const TraceOptions *options, Arena *arena, Diag *diag, Trace *trace);

// Makes the picture from the film, denoised if the trace says so, and settles its look.
void trace_develop(Trace *trace, Arena *arena, Diag *diag);
