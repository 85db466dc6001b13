// materials/plugin.h: materials from shared libraries. See include/shoal/material_plugin.h.
//
// A plugin is code that runs with the user's rights, so only the user names where they are: never a scene file.
#pragma once

#include "materials/type.h"
#include "shoal/material_plugin.h"

// Loads every ".so" file in these folders and in those of SHOAL_PLUGINS, a list with colons between, and sets
// `load->materials`. The libraries stay loaded as long as the load's arena. On failure, reports and returns false.
MUST_USE bool plugins_load(Load *load, const char *const *folders, size_t folder_count);

// The same for one library or one folder alone.
MUST_USE bool plugins_load_only(Load *load, const char *path);

// Checks what the library at `path` declares, and makes a material type of it. On failure, reports and returns NULL.
MUST_USE const MaterialType *plugin_type_create(const ShoalMaterial *plugin, const char *path, Arena *arena,
                                                Diag *diag);

typedef struct PluginTables {
    const ShoalMaterial *plugin;
    const void *constant; // the plugin's own data, if no parameter varies; else NULL
} PluginTables;

// Has the plugin fill its `data` for one point. `inputs` has one for each of its parameters.
void plugin_fill(const ShoalMaterial *plugin, const Vec3 *inputs, void *data);

// How a plugin scatters.
Scattering plugin_prepare(const Float3 *inputs, const void *tables, void *storage) PER_WIDTH(plugin_prepare);
