// formats/quake/vfs/game.h: a stack of game folders and archives, in which files are found in any letter case.
//
// No name reaches outside them, by ".." or by a symbolic link, and nothing is read that is not in the load's scope.
// Use a game from one thread.
#pragma once

#include "formats/quake/vfs/archive.h"
#include "shaderlang/load.h"

typedef struct GameLayer {
    const char *folder;     // a real path, or NULL
    const Archive *archive; // or NULL
} GameLayer;

// Start as `(Game){.load = load}`. Later layers win.
typedef struct Game {
    Load *load;
    ARRAY(GameLayer) layers;
} Game;

typedef struct GameFile {
    const char *name;  // within the game, plain
    const char *shown; // for messages
    Bytes bytes;       // in the load's arena
} GameFile;

typedef ARRAY(const char *) Names;

// Adds an archive, or a folder and then its archives. A mod's folder brings the base game beside it, and a folder that
// holds a base game stands for that.
MUST_USE bool game_add(Game *game, const char *path);

// Adds the game folder in which a file on disk lies, or else just its own folder. Sets its name within that.
MUST_USE bool game_add_around(Game *game, const char *path, const char **name);

// These grant the load the folders that `game_add` and `game_add_around` would stack, for paths that the user named.
// Around a file that is not a game's own, a folder counts only if it shows that it is a game's.
void game_grant(Load *load, const char *path);
void game_grant_around(Load *load, const char *path, bool is_game_file);

bool game_has(const Game *game, const char *name);

// Reports a file that is absent or unreadable; `place` is where it was asked for.
MUST_USE bool game_read(const Game *game, const char *name, Place place, GameFile *file);

// The same for text, in any encoding that has its mark.
MUST_USE bool game_read_text(const Game *game, const char *name, GameFile *file);

// The plain names of all files in `folder` ("" for the top) and below that have the extension, in order.
Names game_list(const Game *game, const char *folder, const char *extension);

// The same as Quake III lists them: of loose files only those right in the folder, and in archives one folder deeper.
Names game_list_shallow(const Game *game, const char *folder, const char *extension);

// The name of the file `sibling` in the folder of the file `name`.
MUST_USE const char *game_beside(const Game *game, const char *name, const char *sibling);
