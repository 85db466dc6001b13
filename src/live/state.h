// live/state.h: what the files of this folder share. Private to it.
//
// One thread renders. The server's threads only post to the board, and ask about the world while they hold its lock.
#pragma once

#include "live/board.h"
#include "live/json.h"
#include "live/live.h"
#include "live/watcher.h"
#include "shaderlang/journal.h"

// The warnings and errors of one piece of work.
typedef struct Messages {
    Diag diag;
    cJSON *list; // each with "text" and "isError"
} Messages;

// One load of the input.
typedef struct World {
    Arena *arena;
    Job job;
    Journal journal;
    const Scene *scene; // NULL if the load failed
    Messages *messages;
    uint32_t number;
    Map shown_nodes; // by number: those that the page has been told of, and so may probe
} World;

// The picture at one size.
typedef struct Draft {
    Arena *arena;
    Trace trace;
    Integrator *integrator;
    Arena *developed; // holds the trace's picture; NULL if that is out of date
    bool is_denoised, is_finished;
    GuidedPicture guided; // has guides once they are traced
    Arena *lit;           // holds their light; NULL if that is out of date
} Draft;

enum { MOST_DRAFTS = 7 }; // each has twice the width of the one before

// All pictures of one world from one place.
typedef struct Sitting {
    Arena *arena;
    const Scene *scene; // with the camera and the size that are wished
    Messages *messages;
    uint32_t number;
    Draft drafts[MOST_DRAFTS];
    int draft_count, traced; // how many there will be, and how many have a pass
    int next_styled;         // the draft to be styled next
    bool is_shown, is_styled;
    int probed; // how many pictures of the probe have been shown
    double shown_at, showing_seconds;
} Sitting;

typedef struct Dress {
    Arena *arena;
    Style style; // bound; empty if there is none, or it is faulty
    Messages *messages;
} Dress;

typedef struct Live {
    const LiveRequest *request;
    Arena *arena;
    Diag *diag;
    Board *board;
    FileWatcher *watcher;
    Cache *cache;

    pthread_mutex_t lock; // for the world's graph, and for replacing these two
    World *world;         // the last good one, or NULL
    Sitting *sitting;     // or NULL

    World *failure; // of a later load; or NULL
    Dress dress;
    Arena *wish_arena;
    const cJSON *wishes;
    uint32_t count;          // of all worlds and sittings so far
    double seconds_a_sample; // in the last coarse draft
} Live;

// Due once there is a change to take, or an end.
Halt live_halt(const Live *live);

// Runs work that uses the world's graph. False if it fails, or memory runs out.
bool live_with_lock(Live *live, Diag *diag, bool (*work)(void *data), void *data);

// ---- world.c

Messages *messages_create(Arena *arena);
World *world_load(Live *live);
cJSON *world_describe(const Live *live);

// ---- dress.c

// For the live world and wishes. It follows the style's files, and posts its controls.
Dress dress_make(Live *live);

// ---- sitting.c

Sitting *sitting_create(Live *live);

// Does the most urgent piece of work, or as much as it can before a halt. False if there is none.
bool sitting_advance(Live *live);

// Only how the picture is shown has changed; or only the style.
void sitting_show_again(Sitting *sitting);
void sitting_style_again(Sitting *sitting);

// The sitting's scene at a fraction of its size.
const Scene *sitting_scene(const Sitting *sitting, int divisor, Arena *arena);

// ---- show.c: each posts a picture, unless it is halted, and then returns false.

cJSON *show_list_layers(const Scene *scene);
void show_want_layer(const char *name, TraceOptions *options);
bool show_draft(Live *live, Draft *draft, Halt halt);
bool show_styled(Live *live, Draft *draft, Halt halt);
void show_image(Live *live, Topic topic, const Shown *shown, const Draft *draft, Arena *arena);

// ---- surface.c: the first two need the lock.

cJSON *surface_pick(const Live *live, const cJSON *question, Arena *arena);
cJSON *surface_inspect(const Live *live, const cJSON *question, Arena *arena);

typedef struct Picked {
    Ray ray;
    Hit hit;
    Surface surface;
} Picked;

// Along the "eye" and "direction" of a pick.
MUST_USE bool surface_find(const Scene *scene, const cJSON *ray, Picked *picked);

// ---- probe.c

bool probe_is_wished(const Live *live);

// Paints the wished node's value on its material.
bool probe_show(Live *live, int divisor, Halt halt);

// ---- routes.c

// Serves until the arena goes. On failure, reports and returns false.
MUST_USE bool routes_serve(Live *live, Arena *arena);

// ---- page.c

typedef struct PageFile {
    const char *name, *type, *text;
} PageFile;

const PageFile *page_find(const char *name); // or NULL
