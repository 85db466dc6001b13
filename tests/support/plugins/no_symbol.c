#include <shoal/material_plugin.h>

__attribute__((visibility("default"))) const ShoalMaterial misspelt_material = {.version = SHOAL_MATERIAL_VERSION};
