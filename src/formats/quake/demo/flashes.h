// formats/quake/demo/flashes.h: the lights that change in a demo: lamps with a style, muzzles, rockets and explosions.
#pragma once

#include "formats/quake/demo/cast.h"

// The cast and the map must last as long as the builder.
void flashes_stage(const Cast *cast, const StagedMap *map, const Staging *staging);
