// integrators/path/path.h: the volumetric path tracer. Private to integrators/.
#pragma once

#include "camera/film.h"
#include "math/sampler.h"
#include "scene/scene.h"

enum { MOST_PIXELS = 1024, MOST_BRANCHES = 2, MOST_BOUNDARIES = 1024 };

typedef struct Pixel {
    int x, y; // in the whole picture
} Pixel;

typedef struct Wave Wave;               // see wave.h
typedef struct Photons Photons;         // see photon/photons.h
typedef struct TrainingLog TrainingLog; // see training_log.h
typedef struct ScatterLog ScatterLog;   // see scatter_log.h

// Room for paths, for each of OpenMP's threads.
MUST_USE Wave *const *waves_create(const Scene *scene, Arena *arena);

// One thread's tracing.
typedef struct Tracer {
    const Scene *scene;
    const SamplePlan *plan;
    Wave *wave;
    const Photons *photons; // NULL if paths find all the light that they can
    TrainingLog *training;  // or NULL
    ScatterLog *log;        // NULL if all light goes straight to its own sample
    int max_depth;
    int branches;     // how many paths go on from a first non-delta vertex in a medium; 0 ends them all there
    const Aovs *aovs; // NULL if the film has none
    bool wants_features;
    bool splats; // samples spread evenly over their pixels, and the film filters them
    uint64_t rays, beam_steps;
    uint64_t cut_short; // paths that the limit on depth ended in a medium
    uint64_t dropped;   // samples that were not finite
} Tracer;

// Traces one sample of each of up to MOST_PIXELS pixels. Neighbours in the list should be neighbours in the picture.
// Call it through AT_CHOSEN_WIDTH, and then `tracer_sample` for each.
void path_trace(Tracer *tracer, const Pixel *pixels, int count) PER_WIDTH(path_trace);
