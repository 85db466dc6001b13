// Checks what a plugin declares, so that a mistake in it is a message and not a crash.
#include "materials/plugin.h"

_Static_assert((int)SHOAL_MATERIAL_MAX_PARAMETERS <= (int)MATERIAL_MAX_INPUTS, "each parameter is an input");

typedef struct PluginType {
    MaterialType type;
    const ShoalMaterial *plugin;
} PluginType;

static bool is_name(const char *name) {
    return name && *name && !name[strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-")];
}

static bool fallback_fits(const ShoalParameter *row) {
    int count = 0;
    const char *word = row->fallback ? row->fallback + strspn(row->fallback, " ") : "";
    for (; *word; count++) {
        size_t length = strcspn(word, " ");
        double number = 0;
        if (!number_parse(word, length, &number) || (float)number < row->min || (float)number > row->max) {
            return false;
        }
        word += length + strspn(word + length, " ");
    }
    return count == 1 || (count == 3 && row->kind == SHOAL_COLOR);
}

static bool is_in_table(const ParamSpec *table, const char *name) {
    for (; table->name; table++) {
        if (strcmp(table->name, name) == 0) {
            return true;
        }
    }
    return false;
}

// NULL if nothing is wrong.
static const char *parameter_fault(const ShoalParameter *row, const ParamSpec *earlier) {
    if (!is_name(row->name)) {
        return "needs a name of letters, digits, '_' and '-'";
    }
    if (is_in_table(earlier, row->name) || is_in_table(material_registry.shared, row->name)) {
        return "is declared twice, or is one that all materials have";
    }
    if (row->kind != SHOAL_NUMBER && row->kind != SHOAL_COLOR) {
        return "must be of the kind SHOAL_NUMBER or SHOAL_COLOR";
    }
    if (!(row->min < row->max)) {
        return "needs a min below its max";
    }
    return fallback_fits(row) ? NULL : "needs a fallback of one number, or three for a colour, from its min to its max";
}

static const ParamSpec *table_of(const ShoalMaterial *plugin, Place place, Arena *arena, Diag *diag) {
    ParamSpec *table = ARENA_ARRAY(arena, ParamSpec, SHOAL_MATERIAL_MAX_PARAMETERS + 1);
    for (int i = 0; plugin->parameters && plugin->parameters[i].name; i++) {
        const ShoalParameter *row = &plugin->parameters[i];
        const char *fault = i < SHOAL_MATERIAL_MAX_PARAMETERS
                                ? parameter_fault(row, table)
                                : "is one too many; does the table end with a zeroed row?";
        if (fault) {
            diag_error(diag, place, "the plugin's parameter '%.60s' %s", row->name, fault);
            return NULL;
        }
        ParamKind kind = row->kind == SHOAL_COLOR ? PARAM_COLOR_TEXTURE : PARAM_FLOAT_TEXTURE;
        table[i] =
            (ParamSpec){row->name, kind, row->fallback, row->doc ? row->doc : "", .min = row->min, .max = row->max};
    }
    return table;
}

static const char *plugin_fault(const ShoalMaterial *plugin) {
    if (!is_name(plugin->name)) {
        return "a name of letters, digits, '_' and '-'";
    }
    if (!plugin->prepare || !plugin->albedo) {
        return "the functions 'prepare' and 'albedo'";
    }
    if (!plugin->eval != !plugin->sample) {
        return "both of the functions 'eval' and 'sample', or neither";
    }
    return plugin->eval || plugin->smooth ? NULL : "the functions 'eval' and 'sample', or 'smooth'";
}

void plugin_fill(const ShoalMaterial *plugin, const Vec3 *inputs, void *data) {
    ShoalVec3 clamped[SHOAL_MATERIAL_MAX_PARAMETERS] = {0};
    const ShoalParameter *rows = plugin->parameters;
    for (int i = 0; rows && rows[i].name; i++) {
        Vec3 value = vec3_clamp(inputs[i], rows[i].min, rows[i].max);
        clamped[i] = (ShoalVec3){value[0], value[1], value[2]};
    }
    plugin->prepare(clamped, data);
}

static bool setup(MaterialSetup *material) {
    PluginTables *tables = ARENA_NEW(material->load->arena, PluginTables);
    tables->plugin = ((const PluginType *)material->material->type)->plugin;
    material->tables = tables;
    material->is_anisotropic = true;
    Vec3 inputs[MATERIAL_MAX_INPUTS];
    for (int i = 0; i < MATERIAL_MAX_INPUTS; i++) {
        if (!input_is_constant(material, i, &inputs[i])) {
            return true;
        }
    }
    void *data = arena_alloc(material->load->arena, 1, SHOAL_MATERIAL_DATA_SIZE);
    plugin_fill(tables->plugin, inputs, data);
    tables->constant = data;
    return true;
}

const MaterialType *plugin_type_create(const ShoalMaterial *plugin, const char *path, Arena *arena, Diag *diag) {
    Place place = PLACE_FILE(path);
    if (plugin->version != SHOAL_MATERIAL_VERSION) {
        diag_error(
            diag, place,
            "the plugin was built for version %u of material_plugin.h, but this Shoal has version %d; rebuild it",
            plugin->version, SHOAL_MATERIAL_VERSION);
        return NULL;
    }
    const char *fault = plugin_fault(plugin);
    if (fault) {
        diag_error(diag, place, "the plugin's 'shoal_material' needs %s", fault);
        return NULL;
    }
    const ParamSpec *table = table_of(plugin, place, arena, diag);
    if (!table) {
        return NULL;
    }
    PluginType *made = ARENA_NEW(arena, PluginType);
    *made = (PluginType){{{plugin->name, plugin->doc ? plugin->doc : "", table}, setup, plugin_prepare}, plugin};
    return &made->type;
}
