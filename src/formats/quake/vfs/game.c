// formats/quake/vfs/game.c: looks files up in a game.
#include "formats/quake/vfs/game.h"

#include "base/suggest.h"
#include "formats/quake/vfs/words.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { DEEPEST_LISTING = 6 };

// The real path of the file or folder `name`, if that lies within `folder`.
static const char *find_loose(const char *folder, const char *name, Arena *arena) {
    const char *found = file_find(NULL, arena_format(arena, "%s/%s", folder, name), arena);
    const char *real = found ? path_resolve(found, arena) : NULL;
    return real && path_below(folder, real) ? real : NULL;
}

// The layer that has the file. Sets `path` if it is a loose one.
static const GameLayer *find(const Game *game, const char *name, const char **path) {
    for (size_t i = game->layers.count; i-- > 0;) {
        const GameLayer *layer = &game->layers.items[i];
        *path = layer->folder ? find_loose(layer->folder, name, game->load->arena) : NULL;
        struct stat status;
        if (layer->folder ? *path && stat(*path, &status) == 0 && S_ISREG(status.st_mode)
                          : map_get(&layer->archive->entries, name) != NULL) {
            return layer;
        }
    }
    return NULL;
}

bool game_has(const Game *game, const char *name) {
    const char *path;
    return find(game, words_plain_name(name, game->load->arena), &path) != NULL;
}

static bool report_missing(const Game *game, const char *name, Place place) {
    const char *extension = strrchr(words_last_name(name), '.');
    Names others = game_list(game, "", extension ? extension : ".bsp");
    Suggester suggester = {.wrong = name};
    for (size_t i = 0; i < others.count; i++) {
        suggest_offer(&suggester, others.items[i]);
    }
    return diag_error(game->load->diag, place, "cannot find '%s' in the game's files%s", name,
                      suggest_hint(&suggester));
}

bool game_read(const Game *game, const char *name, Place place, GameFile *file) {
    Load *load = game->load;
    file->name = words_plain_name(name, load->arena);
    const char *path;
    const GameLayer *layer = find(game, file->name, &path);
    if (!layer) {
        return report_missing(game, file->name, place);
    }
    file->shown = path ? path : arena_format(load->arena, "%s:%s", layer->archive->path, file->name);
    if (path ? !finder_admit_unchecked(&load->finder, path, place) ||
                   !file_read(path, load->arena, load->diag, place, &file->bytes)
             : !archive_read(layer->archive, file->name, load->arena, load->diag, &file->bytes)) {
        return false;
    }
    inputs_check_bytes(load->finder.inputs, file->name, file->bytes);
    return true;
}

bool game_read_text(const Game *game, const char *name, GameFile *file) {
    return game_read(game, name, NO_PLACE, file) &&
           (text_decode(file->bytes, game->load->arena, &file->bytes) ||
            diag_error(game->load->diag, PLACE_FILE(file->shown), "this is not text"));
}

typedef struct Listing {
    Arena *arena;
    const char *extension;
    Map seen;
    Names names;
} Listing;

static void offer(Listing *listing, const char *name) {
    if (path_has_extension(name, listing->extension) && !map_get(&listing->seen, name)) {
        map_put(&listing->seen, listing->arena, name, listing);
        ARRAY_PUSH(listing->arena, &listing->names, name);
    }
}

static void close_folder(void *folder) {
    closedir(folder);
}

static void list_loose(Listing *listing, const char *path, const char *prefix, int depth) {
    DIR *entries = opendir(path);
    if (!entries) {
        return;
    }
    Arena *scratch = arena_create(listing->arena);
    arena_defer(scratch, close_folder, entries);
    for (const struct dirent *entry; (entry = readdir(entries));) {
        const char *child = arena_format(scratch, "%s/%s", path, entry->d_name);
        const char *name = arena_format(scratch, "%s/%s", prefix, entry->d_name);
        struct stat status;
        if (entry->d_name[0] == '.' || lstat(child, &status) != 0) {
            continue;
        }
        if (S_ISREG(status.st_mode)) {
            offer(listing, words_plain_name(name, listing->arena));
        } else if (S_ISDIR(status.st_mode) && depth < DEEPEST_LISTING) {
            list_loose(listing, child, name, depth + 1);
        }
    }
    arena_destroy(scratch);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static Names list(const Game *game, const char *folder, const char *extension, bool is_shallow) {
    Listing listing = {.arena = game->load->arena, .extension = extension};
    const char *prefix = words_plain_name(arena_format(listing.arena, "%s/", folder), listing.arena);
    for (size_t i = 0; i < game->layers.count; i++) {
        const GameLayer *layer = &game->layers.items[i];
        const char *path = layer->folder ? find_loose(layer->folder, prefix, listing.arena) : NULL;
        if (path && scope_has(game->load->finder.scope, path)) {
            list_loose(&listing, path, prefix, is_shallow ? DEEPEST_LISTING : 0);
        }
        for (size_t entry = 0; layer->archive && entry < layer->archive->entries.entries.count; entry++) {
            const char *name = layer->archive->entries.entries.items[entry].name;
            if (words_start_with(name, prefix) &&
                (!is_shallow || strchr(name + strlen(prefix), '/') == strrchr(name + strlen(prefix), '/'))) {
                offer(&listing, name);
            }
        }
    }
    if (listing.names.count > 0) {
        qsort((void *)listing.names.items, listing.names.count, sizeof(const char *), compare_names);
    }
    return listing.names;
}

Names game_list(const Game *game, const char *folder, const char *extension) {
    return list(game, folder, extension, false);
}

Names game_list_shallow(const Game *game, const char *folder, const char *extension) {
    return list(game, folder, extension, true);
}

const char *game_beside(const Game *game, const char *name, const char *sibling) {
    return arena_format(game->load->arena, "%.*s%s", (int)(words_last_name(name) - name), name, sibling);
}
