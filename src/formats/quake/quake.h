// formats/quake/quake.h: Quake's and Quake III's maps, models and game folders, alone or in a scene file.
#pragma once

#include "formats/shape_request.h"

extern const FileShapeType shape_quakemodel, shape_quakemap;

// Whether `path` is for `quake_load_alone`: a folder, an archive, a file of these games by its content, or a name that
// is not on disk and so may be inside a game.
bool quake_recognise(const char *path, const InputOptions *options, Arena *arena);

// Lets the load read the games of the options, and the one that the input at `path` is or lies in, with their base
// games.
void quake_grant_games(const char *path, const InputOptions *options, Load *load);

// Gives a map or model a camera and light, or lists what a game holds.
MUST_USE bool quake_load_alone(const char *path, const InputOptions *options, Builder *builder, InputInfo *info);
