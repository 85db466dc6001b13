// Makes up parameters for a type of material from its table alone.
#include "materials/check.h"
#include "materials/type.h"
#include "math/random.h"

static void ignore_message(void *user, Severity severity, const char *message) {
    (void)user;
    (void)severity;
    (void)message;
}

// Within the row's range if it has a finite one. Otherwise, a default past 1 suggests an index; any other, a fraction.
static float value_for(const ParamSpec *row, float u) {
    if (row->min < row->max && isfinite(row->max - row->min)) {
        return lerp(row->min, row->max, u);
    }
    double usual = 0;
    bool is_index = row->fallback && number_parse(row->fallback, strcspn(row->fallback, " "), &usual) && usual > 1;
    return is_index ? lerp(1.1f, 2.5f, u) : lerp(0.1f, 1, u);
}

// As a scene would write it. The first variation is the furnace's hardest: all that can be white is.
static const char *varied(const ParamSpec *row, int variation, Rng *rng, Arena *arena) {
    bool is_color = row->kind == PARAM_COLOR || row->kind == PARAM_COLOR_TEXTURE;
    bool is_number = row->kind == PARAM_FLOAT || row->kind == PARAM_FLOAT_TEXTURE;
    Vec4 u = rng_vec4(rng);
    if (variation == 1) {
        bool has_white = is_color && row->fallback && value_for(row, 1) == 1;
        return has_white ? arena_format(arena, " \"rgb %s\" [1 1 1]", row->name) : "";
    }
    if (variation == 0 || u[3] < 0.35f || !(is_color || is_number)) {
        return "";
    }
    if (is_number) {
        return arena_format(arena, " \"float %s\" %.4g", row->name, value_for(row, u[0]));
    }
    return arena_format(arena, " \"rgb %s\" [%.4g %.4g %.4g]", row->name, value_for(row, u[0]), value_for(row, u[1]),
                        value_for(row, u[2]));
}

MaterialReport material_check_type(const Load *load, const char *type_name, int variations) {
    const MaterialType *type = registry_find(materials_of(load), type_name);
    assert(type);
    Diag silent = {.sink = ignore_message};
    Load quiet = *load;
    quiet.diag = &silent;
    MaterialReport report = {0};
    Rng rng = rng_seeded(1, 0);

    // A type may refuse some combinations of its parameters; others are then tried.
    int tested = 0;
    for (int variation = 0; tested <= variations && variation < 20 * (variations + 1); variation++) {
        const char *text = "";
        for (const ParamSpec *row = type->info.params; row->name && row->doc; row++) {
            text = arena_format(load->arena, "%s%s", text, varied(row, variation, &rng, load->arena));
        }
        Params params = {0};
        const Material *material =
            params_from_text(text, load->arena, &silent, &params) ? material_create(&quiet, type_name, &params) : NULL;
        if (material && (*text || variation == 0)) {
            bool is_physical = !type->may_gain_energy;
            material_check(material, is_physical, *text ? text + 1 : "its defaults", load->arena, &report);
            tested++;
        }
    }
    return report;
}
