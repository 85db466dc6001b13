// formats/quake/assets.h: a game's files, and what has been made from them so far. Use from one thread.
#pragma once

#include "formats/quake/vfs/game.h"
#include "math/transform.h"

// All of it lives in the load's arena.
typedef struct Assets {
    Load *load;
    Game game;
    Transform to_world;                 // of the map, whose sky turns with it
    bool is_quake3;                     // as far as is known, which decides how a TGA is read
    bool nearest;                       // textures are not smoothed
    const uint8_t *palette;             // 256 sRGB colours, once read
    Map pictures, absent, descriptions; // by name; the second are pictures that are not there
    Map scripts;                        // Quake III's shaders, by name
    bool has_read_scripts;
} Assets;
