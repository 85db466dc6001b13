// materials/openpbr_setup.h: what an OpenPBR material does while it loads.
#pragma once

#include "materials/lobes/openpbr/openpbr.h"
#include "materials/type.h"

// Finds which parts it has, drops the inputs of the others, and makes its tables.
bool openpbr_setup(MaterialSetup *setup);
