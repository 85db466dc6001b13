// The renderer's loop: takes what has changed, remakes only what depends on that, and refines the picture.
#include "live/state.h"

#include <stdatomic.h>
#include <stdio.h>

static const double STOP_CHECK_SECONDS = 0.1;

// What each step depends on, besides the steps before it.
static const char *const WORLD_WISHES[] = {"defines", "edits", NULL};
static const char *const SITTING_WISHES[] = {"camera", "shrink", NULL};
static const char *const STYLE_WISHES[] = {"style", "settings", NULL};
static const char *const SHOW_WISHES[] = {"exposure", "layer", "denoise", "probe", NULL};

static bool has_news(const void *data) {
    const Live *live = data;
    return live->board->changes || *live->request->stop;
}

Halt live_halt(const Live *live) {
    return (Halt){has_news, live};
}

bool live_with_lock(Live *live, Diag *diag, bool (*work)(void *data), void *data) {
    pthread_mutex_lock(&live->lock);
    bool ok = memory_guard(diag, "reading a program", work, data);
    pthread_mutex_unlock(&live->lock);
    return ok;
}

static void replace(Live *live, World *world, Sitting *sitting) {
    pthread_mutex_lock(&live->lock);
    World *old_world = live->world;
    Sitting *old_sitting = live->sitting;
    live->world = world;
    live->sitting = sitting;
    pthread_mutex_unlock(&live->lock);
    arena_destroy(old_sitting ? old_sitting->arena : NULL);
    arena_destroy(old_world && old_world != world ? old_world->arena : NULL);
}

// After a failure the last good world stays, and so do all the files that it read.
static bool reload(Live *live) {
    World *world = world_load(live);
    watcher_follow(live->watcher, world->job.load->finder.inputs, CHANGE_SCENE_FILE, world->scene != NULL);
    arena_destroy(live->failure ? live->failure->arena : NULL);
    live->failure = world->scene ? NULL : world;
    if (world->scene) {
        replace(live, world, NULL);
        cache_sweep(live->cache);
        board_post(live->board, TOPIC_SCENE, world_describe(live));
    }
    return world->scene != NULL;
}

static void post_messages(Live *live) {
    const World *latest = live->failure ? live->failure : live->world;
    const Messages *all[] = {latest ? latest->messages : NULL, live->sitting ? live->sitting->messages : NULL,
                             live->dress.messages};
    cJSON *list = cJSON_CreateArray();
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        for (const cJSON *item = all[i] ? all[i]->list->child : NULL; item; item = item->next) {
            cJSON_AddItemToArray(list, cJSON_Duplicate(item, true));
        }
    }
    board_post(live->board, TOPIC_MESSAGES, list);
}

static bool differ(const Live *live, const cJSON *earlier, const char *const *names) {
    return strcmp(json_key(earlier, names, live->wish_arena), json_key(live->wishes, names, live->wish_arena)) != 0;
}

static bool film_lacks_layer(const Live *live) {
    TraceOptions wanted = {0};
    show_want_layer(json_text(live->wishes, "layer"), &wanted);
    const Aovs *aovs = &live->sitting->drafts[0].trace.film.aovs;
    return (wanted.wants_lobes && !aovs->has_lobes) || (wanted.wants_groups && aovs->group_count == 0);
}

static void take_changes(Live *live, unsigned changes) {
    Arena *earlier_arena = live->wish_arena;
    const cJSON *earlier = live->wishes;
    live->wish_arena = arena_create(live->arena);
    live->wishes = board_read(live->board, TOPIC_WISHES, live->wish_arena);
    bool is_new = (changes & CHANGE_SCENE_FILE || differ(live, earlier, WORLD_WISHES)) && reload(live);
    if (live->world && (!live->sitting || differ(live, earlier, SITTING_WISHES) || film_lacks_layer(live))) {
        replace(live, live->world, sitting_create(live));
    }
    if (live->world && (is_new || changes & CHANGE_STYLE_FILE || differ(live, earlier, STYLE_WISHES))) {
        Dress dress = dress_make(live);
        arena_destroy(live->dress.arena);
        live->dress = dress;
        sitting_style_again(live->sitting);
    }
    if (live->world && differ(live, earlier, SHOW_WISHES)) {
        sitting_show_again(live->sitting);
    }
    post_messages(live);
    arena_destroy(earlier_arena);
}

// A file that is not there, or an option that does not fit, cannot be mended in an editor.
static LiveEnd check_first_load(const Live *live) {
    const World *failure = live->failure;
    bool is_hopeless = failure && (failure->job.is_misused || failure->job.info.is_listing ||
                                   failure->job.load->finder.inputs->files.entries.count == 0);
    for (const cJSON *item = failure ? failure->messages->list->child : NULL; item; item = item->next) {
        fprintf(stderr, "%s\n", json_text(item, "text"));
    }
    return !is_hopeless ? LIVE_STOPPED : failure->job.is_misused ? LIVE_MISUSED : LIVE_FAILED;
}

static bool refine(void *data) {
    Live *live = data;
    while (!*live->request->stop) {
        unsigned changes = atomic_exchange(&live->board->changes, 0);
        if (changes) {
            take_changes(live, changes);
        }
        if (!live->sitting || !sitting_advance(live)) {
            board_await_change(live->board, STOP_CHECK_SECONDS);
        }
    }
    return true;
}

static cJSON *first_wishes(const LiveRequest *request) {
    cJSON *wishes = cJSON_CreateObject();
    cJSON_AddBoolToObject(wishes, "denoise", request->denoises);
    cJSON_AddNumberToObject(wishes, "exposure", request->grade->request.exposure);
    cJSON_AddStringToObject(wishes, "style", request->style.style ? request->style.style : "");
    return wishes;
}

LiveEnd live_run(const LiveRequest *request, Arena *arena, Diag *diag) {
    Live *live = ARENA_NEW(arena, Live);
    *live = (Live){request, arena, diag, board_create(arena), .cache = cache_create(arena)};
    pthread_mutex_init(&live->lock, NULL);
    Arena *threads = arena_create(arena);
    if (!(live->watcher = watcher_start(live->board, threads))) {
        diag_error(diag, NO_PLACE, "cannot start a thread to watch the files");
        return LIVE_FAILED;
    }
    board_post(live->board, TOPIC_WISHES, first_wishes(request));
    take_changes(live, CHANGE_SCENE_FILE);
    LiveEnd end = check_first_load(live);
    if (end == LIVE_STOPPED &&
        !(routes_serve(live, threads) && memory_guard(diag, "making the picture", refine, live))) {
        end = LIVE_FAILED;
    }
    board_close(live->board);
    arena_destroy(threads);
    replace(live, NULL, NULL);
    return end;
}
