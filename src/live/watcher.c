#include "live/watcher.h"

#include "base/cache.h"
#include "base/clock.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

static const double LEAST_PAUSE_SECONDS = 0.025, PAUSE_OVER_WORK = 20;

typedef struct Followed {
    Digest digest;
    unsigned changes; // that it stands for
} Followed;

struct FileWatcher {
    Board *board;
    Arena *list_arena;
    pthread_t thread;
    pthread_mutex_t lock; // for the list
    Map files;
    _Atomic bool must_end;
};

static unsigned look(FileWatcher *watcher) {
    unsigned changes = 0;
    pthread_mutex_lock(&watcher->lock);
    for (size_t i = 0; i < watcher->files.entries.count; i++) {
        Followed *file = watcher->files.entries.items[i].value;
        Digest now = digest_of_file(watcher->files.entries.items[i].name);
        changes |= strcmp(now.text, file->digest.text) != 0 ? file->changes : 0;
        file->digest = now;
    }
    pthread_mutex_unlock(&watcher->lock);
    return changes;
}

// An editor may save in steps, so a change is told only once the files are still.
static void *watch(void *data) {
    FileWatcher *watcher = data;
    for (unsigned pending = 0; !watcher->must_end;) {
        double start = clock_seconds();
        unsigned changes = look(watcher);
        if (pending && !changes) {
            board_announce(watcher->board, pending);
        }
        pending = changes ? pending | changes : 0;
        usleep((useconds_t)(1e6 * fmin(fmax(PAUSE_OVER_WORK * (clock_seconds() - start), LEAST_PAUSE_SECONDS), 0.9)));
    }
    return NULL;
}

static void stop(void *data) {
    FileWatcher *watcher = data;
    watcher->must_end = true;
    pthread_join(watcher->thread, NULL);
    arena_destroy(watcher->list_arena);
}

FileWatcher *watcher_start(Board *board, Arena *arena) {
    FileWatcher *watcher = ARENA_NEW(arena, FileWatcher);
    watcher->board = board;
    pthread_mutex_init(&watcher->lock, NULL);
    if (pthread_create(&watcher->thread, NULL, watch, watcher) != 0) {
        return NULL;
    }
    arena_defer(arena, stop, watcher);
    return watcher;
}

static void add_files(Map *files, const Map *names, unsigned changes, Arena *arena) {
    for (size_t i = 0; i < names->entries.count; i++) {
        const char *path = names->entries.items[i].name;
        if (!map_get(files, path) && !path_is_folder(path)) {
            map_put(files, arena, path, arena_copy(arena, &(Followed){digest_of_file(path)}, sizeof(Followed)));
        }
        Followed *file = map_get(files, path);
        if (file) {
            file->changes |= changes;
        }
    }
}

// A file that was followed already keeps its digest, so that a save during the load is not missed.
void watcher_follow(FileWatcher *watcher, const Inputs *inputs, Change change, bool replaces) {
    Arena *arena = arena_create(NULL), *earlier = watcher->list_arena;
    Map files = {0};
    add_files(&files, &inputs->files, change, arena);
    add_files(&files, &inputs->absent, change, arena);
    for (size_t i = 0; i < watcher->files.entries.count; i++) {
        MapEntry *entry = &watcher->files.entries.items[i];
        unsigned kept = ((const Followed *)entry->value)->changes & ~(replaces ? (unsigned)change : 0);
        add_files(&files, &(Map){.entries = {entry, kept ? 1 : 0}}, kept, arena);
    }
    pthread_mutex_lock(&watcher->lock);
    for (size_t i = 0; i < files.entries.count; i++) {
        const Followed *known = map_get(&watcher->files, files.entries.items[i].name);
        if (known) {
            ((Followed *)files.entries.items[i].value)->digest = known->digest;
        }
    }
    watcher->files = files;
    watcher->list_arena = arena;
    pthread_mutex_unlock(&watcher->lock);
    arena_destroy(earlier);
}
