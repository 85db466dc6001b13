// media/program_density.h: a density given by a shade tree, for the medium types that have one.
#pragma once

#include "media/medium.h"
#include "shaderlang/graph.h"

// Gives the medium a density of `node` at world positions, or 0 where that is negative or outside `extent`.
// `extent` may be NULL; then a constant just scales the coefficients.
MUST_USE bool program_density_set(Medium *medium, Load *load, Node node, const Bounds *extent, Place place);
