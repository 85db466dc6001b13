// integrators/path/training_log.h: what a batch of training paths has met. When a list is full, the rest is left out.
#pragma once

#include "math/vec.h"

enum { BATCH_PATHS = 256, MOST_LOGGED = 6 * BATCH_PATHS };

typedef struct LoggedVertex {
    Vec3 position, normal; // as in its SampleContext
    Vec3 lift;             // from there to where a ray may start, on one side or the other
    float throughput;      // the mean of the channels
    float travelled, width;
    int sample, region;
    int non_delta_count; // before it
    bool is_non_delta, is_shiny, is_sheltered;
} LoggedVertex;

// All the photons of one kernel, and one of them that was chosen by its part of their light.
typedef struct LoggedMerge {
    int32_t photon; // its `number`
    int sample;
    float light;   // of them all
    float alone;   // what it would bring with a weight of 1, in a kernel that is not blurred
    float odds;    // see MergeWeight
    bool is_first; // of its path, and no chance came before it
} LoggedMerge;

typedef struct TrainingLog {
    LoggedVertex vertices[MOST_LOGGED];
    LoggedMerge merges[MOST_LOGGED];
    int vertex_count, merge_count;
    bool leaves_in_vacuum; // some path left the scene so
} TrainingLog;

static inline void training_log_merge(TrainingLog *log, LoggedMerge merge) {
    if (log->merge_count < MOST_LOGGED) {
        log->merges[log->merge_count++] = merge;
    }
}
