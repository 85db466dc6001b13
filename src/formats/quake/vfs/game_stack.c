// formats/quake/vfs/game_stack.c: stacks folders and archives as the games do.
#include "formats/quake/vfs/game.h"
#include "formats/quake/vfs/words.h"

#include <ctype.h>
#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_FOLDERS_UP = 6 };
static const char *const BASE_GAMES[] = {"id1", "baseq3", "baseoa"}; // Quake's first
static const char *const CONTENT_FOLDERS[] = {"maps", "progs", "models"};

// NULL if absent.
static const char *real_path(const char *path, Arena *arena) {
    const char *found = file_find(NULL, path, arena);
    return found ? path_resolve(found, arena) : NULL;
}

// In upper case, as Quake III does, so that '_' comes after the letters.
static int compare_without_case(const void *a, const void *b) {
    const unsigned char *first = *(const unsigned char *const *)a, *second = *(const unsigned char *const *)b;
    for (; *first && toupper(*first) == toupper(*second); first++, second++) {
    }
    int order = toupper(*first) - toupper(*second);
    return order ? order : strcmp(*(const char *const *)a, *(const char *const *)b);
}

static Names archives_in(const char *folder, const char *extension, Arena *arena) {
    Names paths = {0};
    DIR *entries = opendir(folder);
    if (!entries) {
        return paths;
    }
    for (const struct dirent *entry; (entry = readdir(entries));) {
        if (entry->d_name[0] != '.' && path_has_extension(entry->d_name, extension)) {
            ARRAY_PUSH(arena, &paths, arena_format(arena, "%s/%s", folder, entry->d_name));
        }
    }
    closedir(entries);
    if (paths.count > 0) {
        qsort((void *)paths.items, paths.count, sizeof(const char *), compare_without_case);
    }
    return paths;
}

// A layer that is there already moves to the top. A damaged archive is an error only if it `is_named` by the user.
static bool add_layer(Game *game, const char *path, bool is_named) {
    for (size_t i = 0; i < game->layers.count; i++) {
        GameLayer *layers = game->layers.items;
        GameLayer layer = layers[i];
        if (strcmp(layer.folder ? layer.folder : layer.archive->path, path) == 0) {
            memmove(&layers[i], &layers[i + 1], (game->layers.count - i - 1) * sizeof layer);
            layers[game->layers.count - 1] = layer;
            return true;
        }
    }
    GameLayer layer = {.folder = path_is_folder(path) ? path : NULL};
    if (!layer.folder) {
        Load *load = game->load;
        if (!finder_admit_unchecked(&load->finder, path, NO_PLACE)) {
            return false;
        }
        Diag silent = diag_silent();
        layer.archive = archive_open(path, load->arena, is_named ? load->diag : &silent);
        if (!layer.archive && !is_named) {
            diag_warning(load->diag, PLACE_FILE(path),
                         "this archive is cut short, damaged or unreadable, so it is left out");
        }
        if (!layer.archive) {
            return !is_named;
        }
    }
    ARRAY_PUSH(game->load->arena, &game->layers, layer);
    return true;
}

// Loose files, then pak0.pak, pak1.pak and so on until one is missing, then the PK3s by name.
static bool add_folder(Game *game, const char *folder) {
    Arena *arena = game->load->arena;
    bool added = add_layer(game, folder, false);
    size_t pak_count = 0;
    for (const char *pak; added && (pak = file_find(folder, arena_format(arena, "pak%zu.pak", pak_count), arena));) {
        added = add_layer(game, pak, false);
        pak_count++;
    }
    if (added && archives_in(folder, ".pak", arena).count > pak_count) {
        diag_warning(game->load->diag, PLACE_FILE(folder),
                     "there is no pak%zu.pak, so the other PAK files are left out, as in Quake; name them with --game",
                     pak_count);
    }
    Names pk3s = archives_in(folder, ".pk3", arena);
    for (size_t i = 0; added && i < pk3s.count; i++) {
        added = add_layer(game, pk3s.items[i], false);
    }
    return added;
}

// Looks for the first `count` of the base games.
static const char *base_game_in(const char *folder, size_t count, Arena *arena) {
    for (size_t i = 0; i < count; i++) {
        const char *base = file_find(folder, BASE_GAMES[i], arena);
        if (base && path_is_folder(base)) {
            return path_resolve(base, arena);
        }
    }
    return NULL;
}

static bool is_one_of(const char *name, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (strcasecmp(name, names[i]) == 0) {
            return true;
        }
    }
    return false;
}

// As opposed to Quake III.
static bool is_for_quake(const char *folder, Arena *arena) {
    return file_find(folder, "gfx/palette.lmp", arena) || file_find(folder, "pak0.pak", arena);
}

static bool has_game_files(const char *folder, Arena *arena) {
    return is_for_quake(folder, arena) || archives_in(folder, ".pk3", arena).count > 0;
}

static bool is_base_game(const char *folder) {
    return is_one_of(words_last_name(folder), BASE_GAMES, COUNT_OF(BASE_GAMES));
}

// The base game that a folder holds, and then stands for; or NULL.
static const char *base_within(const char *folder, Arena *arena) {
    return has_game_files(folder, arena) ? NULL : base_game_in(folder, COUNT_OF(BASE_GAMES), arena);
}

// The base game that a mod stands on, or NULL.
static const char *base_beside(const char *folder, Arena *arena) {
    size_t bases = is_for_quake(folder, arena) ? 1 : COUNT_OF(BASE_GAMES);
    return is_base_game(folder) ? NULL : base_game_in(path_folder(folder, arena), bases, arena);
}

static bool add_game_folder(Game *game, const char *folder) {
    Load *load = game->load;
    const char *inner = base_within(folder, load->arena);
    const char *base = inner ? inner : base_beside(folder, load->arena);
    const char *const needed[] = {folder, base};
    for (size_t i = 0; i < COUNT_OF(needed); i++) {
        if (needed[i] && has_game_files(needed[i], load->arena) && !scope_has(load->finder.scope, needed[i])) {
            return finder_refuse(&load->finder, needed[i], needed[i], true, NO_PLACE);
        }
    }
    if (inner) {
        return add_layer(game, folder, false) && add_folder(game, inner);
    }
    for (size_t i = 0; base && i < game->layers.count; i++) { // a second mod must not lift the base over the first
        const char *present = game->layers.items[i].folder;
        base = present && strcmp(present, base) == 0 ? NULL : base;
    }
    return (!base || add_folder(game, base)) && add_folder(game, folder);
}

bool game_add(Game *game, const char *path) {
    const char *real = real_path(path, game->load->arena);
    if (!real) {
        return diag_error(game->load->diag, PLACE_FILE(path), "cannot find this game folder or archive");
    }
    return path_is_folder(real) ? add_game_folder(game, real) : add_layer(game, real, true);
}

// A folder with a game's files counts only if the way up passes through one such as "maps", or it is the file's own.
// "~/models/a.md3" does not make the home folder a game.
static const char *game_folder_above(const char *own, Arena *arena) {
    const char *folder = own;
    const char *above_content = NULL;
    for (int i = 0; i < MOST_FOLDERS_UP; i++) {
        if (is_base_game(folder) || ((i <= 1 || folder == above_content) && has_game_files(folder, arena))) {
            return folder;
        }
        bool is_content = is_one_of(words_last_name(folder), CONTENT_FOLDERS, COUNT_OF(CONTENT_FOLDERS));
        folder = path_folder(folder, arena);
        if (folder_is_personal(folder, arena)) {
            break;
        }
        above_content = is_content && !above_content ? folder : above_content;
    }
    return above_content;
}

bool game_add_around(Game *game, const char *path, const char **name) {
    Arena *arena = game->load->arena;
    const char *own = real_path(path_folder(path, arena), arena);
    if (!own) {
        return diag_error(game->load->diag, PLACE_FILE(path), "cannot open this file's folder");
    }
    const char *folder = game_folder_above(own, arena);
    const char *within = own + strlen(folder ? folder : own);
    *name = words_plain_name(arena_format(arena, "%s/%s", within, words_last_name(path)), arena);
    return folder ? add_game_folder(game, folder) : add_layer(game, own, false);
}

// A link called "id1" that came with a stranger's mod may lead anywhere, so what it leads to must have such a name too.
void game_grant(Load *load, const char *path) {
    const char *real = real_path(path, load->arena);
    scope_grant(load->finder.scope, real);
    if (real && path_is_folder(real)) {
        const char *base = base_within(real, load->arena);
        base = base ? base : base_beside(real, load->arena);
        scope_grant(load->finder.scope, base && is_base_game(base) ? base : NULL);
    }
}

void game_grant_around(Load *load, const char *path, bool is_game_file) {
    const char *own = real_path(path_folder(path, load->arena), load->arena);
    const char *folder = own ? game_folder_above(own, load->arena) : NULL;
    if (folder && (is_game_file || is_base_game(folder) || has_game_files(folder, load->arena) ||
                   base_beside(folder, load->arena))) {
        game_grant(load, folder);
    }
}
