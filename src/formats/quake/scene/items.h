// formats/quake/scene/items.h: stands a map's monsters, items and torches where it puts them.
#pragma once

#include "formats/quake/bsp/probe.h"
#include "formats/quake/materials/dress.h"

// Models that the game lacks are left out, with one warning for all. Sets `tops[i]` to the height of entity i's model
// above its origin, if it has one.
MUST_USE bool items_stage(Assets *assets, const Probe *probe, const Staging *staging, float *tops);

// Adds a small map that is used as a model, such as a box of health, without any lights of its own.
MUST_USE bool items_stage_box(const Level *box, const Staging *staging);

// Warns, about the file `user`, of models that the game lacks.
void items_report_missing(Names missing, const GameFile *user, Load *load);
