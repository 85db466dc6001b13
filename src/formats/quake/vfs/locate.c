#include "formats/quake/vfs/locate.h"

#include "formats/quake/vfs/words.h"

#include <strings.h>

static const char PLAYER_TABLE[] = "animation.cfg";

static const char *before_colon(const char *name, Arena *arena) {
    const char *colon = strrchr(name, ':');
    return arena_string(arena, name, colon ? (size_t)(colon - name) : 0);
}

static bool is_archive(const char *path, Arena *arena) {
    return path && !path_is_folder(path) && archive_recognise(file_read_start(path, arena));
}

const char *locate_archive(const char *name, Arena *arena) {
    const char *path = file_find(NULL, before_colon(name, arena), arena);
    return is_archive(path, arena) ? path : NULL;
}

bool locate_is_player(const char *name) {
    return strcasecmp(words_last_name(name), PLAYER_TABLE) == 0;
}

bool locate_games(const InputOptions *options, Game *game) {
    for (size_t i = 0; i < options->game_count; i++) {
        if (!game_add(game, options->games[i])) {
            return false;
        }
    }
    return true;
}

static bool read_from_disk(const char *path, const InputOptions *options, Place place, Assets *assets, GameFile *file) {
    Load *load = assets->load;
    file->shown = path;
    if (!finder_admit_unchecked(&load->finder, path, place) || !game_add_around(&assets->game, path, &file->name) ||
        !locate_games(options, &assets->game) || !file_read(path, load->arena, load->diag, place, &file->bytes)) {
        return false;
    }
    inputs_check_bytes(load->finder.inputs, file->name, file->bytes);
    return true;
}

// A name that leads outside the scope on disk may still be one within a game.
bool locate_file(const char *name, const InputOptions *options, Place place, Assets *assets, GameFile *file) {
    Load *load = assets->load;
    Game *game = &assets->game;
    bool is_from_a_file = place.file != NULL;
    const char *table = arena_format(load->arena, "%s/%s", name, PLAYER_TABLE);
    Lookup on_disk = finder_look(&load->finder, load->finder.folder, table);
    on_disk = on_disk.path ? on_disk : finder_look_beside(&load->finder, name);
    if (on_disk.path && !path_is_folder(on_disk.path)) {
        return read_from_disk(on_disk.path, options, place, assets, file);
    }
    Lookup archive =
        strchr(name, ':') ? finder_look_beside(&load->finder, before_colon(name, load->arena)) : (Lookup){0};
    const char *outside = archive.outside ? archive.outside : on_disk.outside;
    if (is_archive(archive.path, load->arena)) {
        const char *unused;
        if (!game_add_around(game, archive.path, &unused) || !locate_games(options, game) ||
            !game_add(game, archive.path)) {
            return false;
        }
        name = strrchr(name, ':') + 1;
        table = arena_format(load->arena, "%s/%s", name, PLAYER_TABLE);
    } else if (!locate_games(options, game)) {
        return false;
    } else if (outside && is_from_a_file && !game_has(game, table) && !game_has(game, name)) {
        return finder_refuse(&load->finder, name, outside, false, place);
    }
    if (game->layers.count == 0) {
        return diag_error(load->diag, place, "cannot find '%s'; if it is inside a game, name that with --game", name);
    }
    return game_read(game, game_has(game, table) ? table : name, place, file);
}
