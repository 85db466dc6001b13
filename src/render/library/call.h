// render/library/call.h: what the files of the public library, shoal/shoal.h, share.
#pragma once

#include "base/threads.h"
#include "render/styling.h"
#include "shoal/shoal.h"

// What a scene and its pictures keep of the load options.
typedef struct Host {
    void (*on_message)(void *user, ShoalSeverity severity, const char *message);
    void *user;
    int threads;
} Host;

struct ShoalScene {
    Arena *arena;
    Host host;
    Diag diag; // goes through the call that is running
    Job job;
    Styling styling;
    uint32_t own_seed;
};

struct ShoalPicture {
    Arena *arena;
    Host host;
    Mark mark;
    const Inputs *inputs; // that went into it
    const char *const *allowed;
    size_t allowed_count;
    GuidedPicture guided; // for a styled picture, only its colour
    Picture layers;
    Output output;
};

// One call into the library. Its result is the first thing in `arena`, which goes if the call fails.
typedef struct Call {
    Host host;
    bool (*work)(struct Call *call);
    Visit *visit;
    Diag diag;
    Arena *arena;
    void *subject;
    const void *options;
    const char *text;
    void *result;
} Call;

bool call_run(Call *call, const char *doing, bool (*work)(Call *));

// A program built for an earlier version gives a shorter struct. False if it gives no size.
bool call_copy_options(const void *given, void *options, size_t size);

// The copy ends with NULL too.
const char *const *call_copy_list(const char *const *list, Arena *arena, size_t *count);

ShoalPicture *call_start_picture(Call *call, const char *const *allowed);
