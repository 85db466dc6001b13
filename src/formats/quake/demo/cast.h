// formats/quake/demo/cast.h: the models that play a demo's entities.
//
// A role is a model in one skin, colour and opacity. It has as many actors as are ever seen at once, and each of those
// plays one entity after another; so a frame moves and poses a few small meshes, and keeps the map as it is.
#pragma once

#include "formats/quake/demo/demo.h"
#include "formats/quake/scene/map.h"

typedef struct Cast Cast;

// Reads the models. Those that the game lacks are left out, with one warning for all. On failure, reports and returns
// NULL.
MUST_USE Cast *cast_gather(Assets *assets, const Demo *demo, const Level *level);

const Demo *cast_demo(const Cast *cast);

// An MDL's flags, by the demo's number for it.
uint32_t cast_model_flags(const Cast *cast, int model);

// As from `items_stage`, for the torches among the demo's static entities.
MUST_USE const float *cast_tops(const Cast *cast, Arena *arena);

MUST_USE bool cast_stage(Cast *cast, const StagedMap *map, const Staging *staging);
