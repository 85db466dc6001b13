// materials/lobes/subsurface.h: a glossy boundary over a medium that the integrator walks through.
#pragma once

#include "materials/lobes/glass.h"

// The medium that looks `reflectance` when it is deep, with these mean free paths.
Interior interior_from_reflectance(Vec3 reflectance, Vec3 mean_free_path, float g, float eta);

// Both sides of `boundary` count as the outside.
Scattering subsurface_prepare(Interior interior, Glass boundary, void *storage);
