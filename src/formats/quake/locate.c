#include "formats/quake/locate.h"

#include "formats/quake/words.h"

#include <strings.h>

static const char PLAYER_TABLE[] = "animation.cfg";

const char *locate_archive(const char *folder, const char *name, Arena *arena, const char **inner) {
    const char *colon = strrchr(name, ':');
    const char *path = colon ? file_find(folder, arena_string(arena, name, (size_t)(colon - name)), arena) : NULL;
    *inner = colon ? colon + 1 : name;
    return path && !path_is_folder(path) && archive_recognise(file_read_start(path, arena)) ? path : NULL;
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
    if (!game_add_around(&assets->game, path, &file->name) || !locate_games(options, &assets->game) ||
        !file_read(path, load->arena, load->diag, place, &file->bytes)) {
        return false;
    }
    load_note_input(load, file->bytes);
    return true;
}

bool locate_file(const char *name, const InputOptions *options, Place place, Assets *assets, GameFile *file) {
    Load *load = assets->load;
    Game *game = &assets->game;
    const char *table = arena_format(load->arena, "%s/%s", name, PLAYER_TABLE);
    const char *path = file_find(load->folder, table, load->arena);
    path = path ? path : file_find(load->folder, name, load->arena);
    if (path && !path_is_folder(path)) {
        return read_from_disk(path, options, place, assets, file);
    }
    const char *inner;
    const char *archive = locate_archive(load->folder, name, load->arena, &inner);
    if (archive) {
        const char *unused;
        if (!game_add_around(game, archive, &unused) || !locate_games(options, game) || !game_add(game, archive)) {
            return false;
        }
        name = inner;
        table = arena_format(load->arena, "%s/%s", name, PLAYER_TABLE);
    } else if (!locate_games(options, game)) {
        return false;
    }
    if (game->layers.count == 0) {
        return diag_error(load->diag, place, "cannot find '%s'; if it is inside a game, name that with --game", name);
    }
    return game_read(game, game_has(game, table) ? table : name, place, file);
}
