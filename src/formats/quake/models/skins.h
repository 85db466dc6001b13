// formats/quake/models/skins.h: what a model wears: an MDL's own skins, or what an MD3's .skin files name.
#pragma once

#include "formats/quake/models/figure.h"

// Of an MD3, the names of its .skin files in the order of their numbers, "default" first. Of an MDL, none.
Names skins_names(Assets *assets, const AliasModel *model);

// With those names.
int skins_count(const AliasModel *model, Names files);

// A description for each surface. On failure, reports and returns NULL.
MUST_USE const MaterialDescription **skins_dress(Assets *assets, const AliasModel *model, const FigureChoice *choice);
