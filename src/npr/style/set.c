// `--set`: changes one parameter of a style from the command line.
#include "npr/style/style.h"

#include "base/suggest.h"
#include "math/color.h"

#include <stdlib.h>
#include <strings.h>

// A console variable of TechnicalQuake (Batchelder and Wysocki 2005), and the parameter that does its work here.
// Where the variable is a small whole number, `values` has the word for each, from 0.
typedef struct TechName {
    const char *name, *label, *parameter;
    const char *values[3];
} TechName;

static const TechName TECH_NAMES[] = {
    {"tech_shade_model", "skins", "enabled", {"true", "false"}},
    {"tech_shade_model", "models", "amount", {"0", "1"}},
    {"tech_shade_model", "solid_models", "amount", {"0", "1"}},
    {"tech_shade_model_mode", "solid_models", "enabled", {"true", "false", "false"}},
    {"tech_shade_model_mode", "models", "enabled", {"false", "true", "true"}},
    {"tech_shade_model_mode", "models", "splashback", {"false", "false", "true"}},
    {"tech_antialias", "lines", "antialias", {"false", "true"}},
    {"tech_sil_mode", "model_lines", "silhouettes", {"false", "true", "true"}},
    {"tech_sil_width", "model_lines", "width"},
    {"tech_sil_color", "model_lines", "color"},
    {"tech_sil_depth", "model_lines", "fade"},
    {"tech_crease_mode", "model_lines", "creases", {"false", "true", "true"}},
    {"tech_crease_width", "model_lines", "crease_width"},
    {"tech_crease_color", "model_lines", "crease_color"},
    {"tech_crease_depth", "model_lines", "crease_fade"},
    {"tech_color_thresh", "model_lines", "crease_tint"},
    {"r_shadows", "shadows", "enabled", {"false", "true"}},
    {"tech_shadows", "shadows", "mode", {"plain", "penumbra", "hard"}},
    {"tech_shadow_offset", "shadows", "offset"},
    {"tech_shadow_scale", "shadows", "scale"},
    {"tech_shadow_color", "shadows", "color"},
    {"tech_shadow_alpha", "shadows", "alpha"},
    {"tech_wall_color", "walls", "color"},
    {"tech_wall_line_color", "wall_lines", "color"},
    {"tech_water_color", "water", "color"},
};

typedef struct Setting {
    const char *target, *parameter, *value;
    Place target_place, parameter_place, value_place;
} Setting;

static const char *label_of(const Stage *stage) {
    const Param *label = params_find(&stage->params, "label");
    return label && label->strings && label->count > 0 ? label->strings[0] : NULL;
}

static bool is_target(const Style *style, const Stage *stage, const char *target) {
    double number = 0;
    return (number_parse(target, strlen(target), &number) && number == (double)(stage - style->stages.items + 1)) ||
           strcasecmp(stage->type->info.name, target) == 0 ||
           (label_of(stage) && strcasecmp(label_of(stage), target) == 0);
}

static bool has_target(const Style *style, const char *target) {
    for (size_t i = 0; i < style->stages.count; i++) {
        if (is_target(style, &style->stages.items[i], target)) {
            return true;
        }
    }
    return false;
}

static const ParamSpec *find_spec(const Stage *stage, const Setting *setting, Diag *diag) {
    const ParamSpec *const tables[] = {stage->type->info.params, stage_registry.shared};
    Suggester suggester = {.wrong = setting->parameter};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (const ParamSpec *spec = tables[i]; spec->name; spec++) {
            if (strcasecmp(spec->name, setting->parameter) == 0) {
                return spec;
            }
            suggest_offer(&suggester, spec->name);
        }
    }
    diag_error(diag, setting->parameter_place, "stage '%s' has no parameter '%.60s'%s", stage->type->info.name,
               setting->parameter, suggest_hint(&suggester));
    return NULL;
}

// 0xRRGGBB or #RRGGBB, in sRGB.
static bool read_hex_color(const char *text, float color[3]) {
    enum { DIGITS = 6 };
    size_t prefix = text[0] == '#' ? 1 : strncasecmp(text, "0x", 2) == 0 ? 2 : 0;
    if (prefix == 0 || strlen(text + prefix) != DIGITS || strspn(text + prefix, "0123456789abcdefABCDEF") != DIGITS) {
        return false;
    }
    unsigned long packed = strtoul(text + prefix, NULL, 16);
    for (int i = 0; i < 3; i++) {
        color[i] = srgb_to_linear((packed >> (16 - 8 * i) & 0xff) / 255.0f);
    }
    return true;
}

static bool read_truth(const char *word, double *number) {
    static const char *const words[] = {"false", "true", "off", "on", "no", "yes"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strcasecmp(word, words[i]) == 0) {
            *number = i % 2;
            return true;
        }
    }
    return false;
}

// Binding checks the count and the range later; what is not numbers is left as strings for it to refuse.
static void read_value(const Setting *setting, ParamKind kind, Arena *arena, Param *param) {
    ARRAY(const char *) words = {0};
    char *rest = arena_format(arena, "%s", setting->value);
    const char *separators = kind == PARAM_STRING ? "" : kind == PARAM_STRINGS ? "," : ", []";
    for (char *word; (word = strsep(&rest, separators));) {
        word += strspn(word, kind == PARAM_STRINGS ? " " : "");
        for (size_t end = strlen(word); kind == PARAM_STRINGS && end > 0 && word[end - 1] == ' '; end--) {
            word[end - 1] = '\0';
        }
        if (*word || kind == PARAM_STRING) {
            ARRAY_PUSH(arena, &words, word);
        }
    }
    float *floats = ARENA_ARRAY(arena, float, words.count + 3);
    bool is_numeric = kind != PARAM_STRING && kind != PARAM_STRINGS && words.count > 0;
    param->count = words.count;
    if (kind == PARAM_COLOR && words.count == 1 && read_hex_color(words.items[0], floats)) {
        param->count = 3;
    } else {
        for (size_t i = 0; is_numeric && i < words.count; i++) {
            double number = 0;
            is_numeric = number_parse(words.items[i], strlen(words.items[i]), &number) ||
                         (kind == PARAM_BOOL && read_truth(words.items[i], &number));
            floats[i] = number;
            is_numeric &= isfinite(floats[i]);
        }
    }
    param->type = is_numeric ? TYPE_FLOAT : TYPE_STRING;
    param->floats = is_numeric ? floats : NULL;
    param->strings = is_numeric ? NULL : words.items;
}

static bool apply_setting(Style *style, const Setting *setting, Load *load) {
    Suggester suggester = {.wrong = setting->target};
    for (size_t i = 0; i < style->stages.count; i++) {
        Stage *stage = &style->stages.items[i];
        suggest_offer(&suggester, label_of(stage) ? label_of(stage) : stage->type->info.name);
        if (is_target(style, stage, setting->target)) {
            const ParamSpec *spec = find_spec(stage, setting, load->diag);
            if (!spec) {
                return false;
            }
            Param param = {spec->name, .name_place = setting->parameter_place, .value_place = setting->value_place};
            read_value(setting, spec->kind, load->arena, &param);
            params_put(&stage->params, load->arena, param);
        }
    }
    return has_target(style, setting->target) ||
           diag_error(load->diag, setting->target_place, "the style has no stage '%.60s'%s", setting->target,
                      style->stages.count ? suggest_hint(&suggester) : "; choose a style with --style");
}

static bool choose_tech_value(const TechName *tech, Setting *setting, Diag *diag) {
    int count = tech->values[2] ? 3 : 2;
    int choice = setting->value[0] - '0';
    if (choice < 0 || choice >= count || setting->value[1]) {
        return diag_error(diag, setting->value_place, "'%s' must be %s", tech->name,
                          count == 3 ? "0, 1 or 2" : "0 or 1");
    }
    setting->value = tech->values[choice];
    return true;
}

// The variable of cel-shaded Quake III. Its tens choose among filters, which are all one here.
static bool apply_cel_algorithm(Style *style, Setting setting, Load *load) {
    static const char *const plain[] = {"texture", "mean", "white"};
    double number = -1;
    bool is_whole = number_parse(setting.value, strlen(setting.value), &number) && number >= 0 && number < 24 &&
                    number == floor(number);
    if (!is_whole || (int)number % 10 > (number < 10 ? 2 : 3)) {
        return diag_error(load->diag, setting.value_place, "'r_celshadalgo' must be 0, 1, 2, 10 to 13, or 20 to 23");
    }
    if (!has_target(style, "retexture")) {
        return diag_error(load->diag, setting.target_place, "'r_celshadalgo' is a setting of `--style q3cel`");
    }
    setting.target = "retexture";
    setting.parameter = "albedo";
    setting.value = number < 10 ? plain[(int)number] : "filtered";
    return apply_setting(style, &setting, load);
}

static bool apply_tech_name(Style *style, const Setting *given, Load *load) {
    if (strcasecmp(given->target, "r_celshadalgo") == 0) {
        return apply_cel_algorithm(style, *given, load);
    }
    Suggester suggester = {.wrong = given->target};
    suggest_offer(&suggester, "r_celshadalgo");
    bool is_known = false;
    for (const TechName *tech = TECH_NAMES; tech < TECH_NAMES + COUNT_OF(TECH_NAMES); tech++) {
        suggest_offer(&suggester, tech->name);
        if (strcasecmp(tech->name, given->target) != 0) {
            continue;
        }
        is_known = true;
        Setting setting = *given;
        setting.target = tech->label;
        setting.parameter = tech->parameter;
        if (!has_target(style, tech->label)) {
            return diag_error(load->diag, given->target_place, "'%s' is a setting of `--style technical`", tech->name);
        }
        if ((tech->values[0] && !choose_tech_value(tech, &setting, load->diag)) ||
            !apply_setting(style, &setting, load)) {
            return false;
        }
    }
    return is_known || diag_error(load->diag, given->target_place, "expected STAGE.PARAMETER or a tech_ name%s",
                                  suggest_is_near(&suggester) ? suggest_hint(&suggester) : "");
}

// The text from `start` to `end` of a setting, without the spaces round it.
static const char *trim(Place whole, size_t start, size_t end, Arena *arena, Place *place) {
    const char *text = whole.file->text;
    for (; start < end && text[start] == ' '; start++) {
    }
    for (; end > start && text[end - 1] == ' '; end--) {
    }
    *place = (Place){whole.file, start, end - start};
    return arena_string(arena, text + start, end - start);
}

// Without "=" it has no value, and without "." no parameter.
static Setting split_setting(const char *text, Arena *arena) {
    Place whole = source_from_text("--set", text, arena);
    size_t equals = strcspn(whole.file->text, "=");
    size_t dot = strcspn(whole.file->text, ".=");
    Setting setting = {0};
    setting.target = trim(whole, 0, dot, arena, &setting.target_place);
    setting.parameter_place = setting.target_place;
    if (dot < equals) {
        setting.parameter = trim(whole, dot + 1, equals, arena, &setting.parameter_place);
    }
    if (equals < whole.file->length) {
        setting.value = trim(whole, equals + 1, whole.file->length, arena, &setting.value_place);
    }
    return setting;
}

static bool is_for_shot(const Setting *setting) {
    return setting->parameter && strcasecmp(setting->target, "shot") == 0;
}

bool style_set(Style *style, const char *setting, Load *load) {
    Setting parts = split_setting(setting, load->arena);
    if (!parts.value) {
        return diag_error(load->diag, parts.target_place, "expected STAGE.PARAMETER=VALUE, such as lines.width=2");
    }
    if (is_for_shot(&parts) && style->stages.count > 0 && !has_target(style, "shot") &&
        !style_add(style, "shot", &(Params){0}, NULL, load)) {
        return false;
    }
    return parts.parameter ? apply_setting(style, &parts, load) : apply_tech_name(style, &parts, load);
}

bool style_has_target(const Style *style, const char *setting, Arena *arena) {
    Setting parts = split_setting(setting, arena);
    const char *owner = strcasecmp(parts.target, "r_celshadalgo") == 0 ? "retexture" : "model_lines";
    return is_for_shot(&parts) ? style->stages.count > 0 : has_target(style, parts.parameter ? parts.target : owner);
}

bool style_limit(Style *style, const char *parameter, const char *names, Load *load) {
    const char *option = strcmp(parameter, "except") == 0 ? "--except" : "--only";
    if (style->stages.count == 0) {
        return diag_error(load->diag, NO_PLACE, "%s limits a style; choose one with --style", option);
    }
    if (!names[strspn(names, ", ")]) {
        return diag_error(load->diag, NO_PLACE, "%s needs the name of a shape or a material", option);
    }
    return style_set(style, arena_format(load->arena, "shot.%s=%s", parameter, names), load) &&
           style_set(style, "shot.strict=true", load);
}
