// materials/lobes/subsurface.h: a glossy boundary over a medium that the integrator walks through.
#pragma once

#include "materials/lobes/glass.h"

// The medium that looks `reflectance` when it is deep, with these mean free paths.
Interior interior_from_reflectance(Float3 reflectance, Float3 mean_free_path, Float g, Float eta)
    PER_WIDTH(interior_from_reflectance);

// The same with no boundary, for light that enters diffusely.
Interior interior_from_albedo(Float3 albedo, Float3 mean_free_path, Float g) PER_WIDTH(interior_from_albedo);

// Both sides of `boundary` count as the outside.
Scattering subsurface_prepare(Interior interior, Glass boundary, void *storage) PER_WIDTH(subsurface_prepare);
