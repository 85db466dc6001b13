// render/job.h: an input, loaded, with the user's overrides applied. Use a job from one thread.
#pragma once

#include "camera/aim.h"
#include "formats/input.h"

// Zeroed, apart from `path`, it overrides nothing.
typedef struct JobOptions {
    const char *path;
    const char *text;   // if set, a scene that takes the place of the file; `path` is then for messages
    const char *folder; // in which that text's names start; NULL for the working folder
    InputOptions input;
    const char *const *defines; // each NAME=VALUE
    size_t define_count;
    bool may_leave_defines_unused;
    Aim aim;
    Cache *cache; // both as in Load
    struct Journal *journal;
    const char *const *plugin_folders;
    size_t plugin_folder_count;
    const char *const *allowed; // further folders that the input may read
    size_t allowed_count;
    bool allows_stand_ins;
    int width, height;
    const char *integrator;
    Params transport; // overrides the integrator's parameters
    bool has_crop, has_seed, has_bloom;
    float bloom;
    float crop[4]; // x0, y0, x1, y1: fractions of the picture, or pixels if any is over 1

    uint32_t seed;

    bool is_animation;      // see `view_for_animation`
    bool wants_fingerprint; // for checkpoints, partial renders and frames
    // If set, this fills the builder in place of the file at `path`, which then only names the job.
    bool (*describe)(Builder *builder, void *user);
    void *user;
} JobOptions;

typedef struct Job {
    JobOptions options;
    Load *load;
    Builder *builder;
    Settings *settings; // the builder's
    InputInfo info;
    const char *files; // the lines of its identity for what it has read
    double load_seconds;
    bool is_misused; // it failed for an option that has no effect on its input
} Job;

// The job lives in `arena`. On failure, running out of memory included, reports and returns false.
MUST_USE bool job_load(const JobOptions *options, Arena *arena, Diag *diag, Job *job);

// Moves the camera of a loaded job. On failure, reports and returns false.
MUST_USE bool job_aim(Job *job, const Aim *aim);

// The scene at `time` seconds, in `arena`. On failure, reports and returns NULL. Its time adds to `load_seconds`.
MUST_USE const Scene *job_freeze(Job *job, float time, Arena *arena);

// All that decides what a pass of the scene at `time` adds to a film, as in render/identity.h. Sums may be added only
// if their identities do not differ. It covers the files only if the job was loaded with `wants_fingerprint`.
MUST_USE const char *job_identity(const Job *job, float time, bool is_adaptive, Arena *arena);
