// formats/quake/vfs/locate.h: finds the file that a user names, and the game that it belongs to.
#pragma once

#include "formats/input.h"
#include "formats/quake/assets.h"

// The archive in a name that the user typed, such as "pak0.pak:maps/e1m1.bsp"; or NULL.
const char *locate_archive(const char *name, Arena *arena);

// Whether the file is a Quake III player's animation.cfg, for which its folder may stand.
bool locate_is_player(const char *name);

// Stacks, in `assets`, the game that the file lies in and then those of the options, and reads the file: from disk,
// relative to the load's folder, or else from the games. A name that the user typed has no `place`.
MUST_USE bool locate_file(const char *name, const InputOptions *options, Place place, Assets *assets, GameFile *file);

MUST_USE bool locate_games(const InputOptions *options, Game *game);
