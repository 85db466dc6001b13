// formats/quake/bsp/patch.h: Quake III's curved surfaces: grids of biquadratic Bezier pieces.
#pragma once

#include "formats/quake/bsp/level.h"

// Adds triangles to the level's last face. `controls` go row by row, and both sides are odd and at least 3.
MUST_USE bool patch_add(Level *level, const LevelVertex *controls, int width, int height, Load *load);
