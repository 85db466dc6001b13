#include <shoal/material_plugin.h>

const ShoalMaterial shoal_material = {.version = SHOAL_MATERIAL_VERSION + 1, .name = "future"};
