#include "base/params.h"
#include "base/suggest.h"

#include <math.h>
#include <string.h>

// One parameter being checked against its row. Values may be shared with other lists, so changed ones are new arrays.
typedef struct Binding {
    Param *param;
    const ParamSpec *spec;
    const char *what;
    Place place;
    Arena *arena;
    Diag *diag;
} Binding;

static bool refuse_kind(const Binding *binding) {
    static const char *const wanted[] = {
        [PARAM_BOOL] = "true or false",
        [PARAM_INT] = "one whole number",
        [PARAM_FLOAT] = "one number",
        [PARAM_STRING] = "one string",
        [PARAM_VECTOR] = "three numbers",
        [PARAM_COLOR] = "a colour or one number",
        [PARAM_FLOAT_TEXTURE] = "one number, a texture or a program",
        [PARAM_COLOR_TEXTURE] = "a colour, a texture or a program",
        [PARAM_INTS] = "whole numbers",
        [PARAM_FLOATS] = "numbers",
        [PARAM_STRINGS] = "strings",
    };
    return diag_error(binding->diag, binding->place, "'%s' of %s takes %s", binding->spec->name, binding->what,
                      wanted[binding->spec->kind]);
}

static bool holds_floats(ParamType type) {
    return type == TYPE_FLOAT || type == TYPE_VECTOR2 || type == TYPE_VECTOR3 || type == TYPE_RGB;
}

static bool to_floats(Param *param, Arena *arena) {
    if (param->type != TYPE_INTEGER) {
        return holds_floats(param->type);
    }
    param->floats = ARENA_ARRAY(arena, float, param->count);
    for (size_t i = 0; i < param->count; i++) {
        param->floats[i] = (float)param->integers[i];
    }
    param->integers = NULL;
    param->type = TYPE_FLOAT;
    return true;
}

static bool to_integers(Param *param, Arena *arena) {
    if (param->type != TYPE_FLOAT) {
        return param->type == TYPE_INTEGER;
    }
    int32_t *integers = ARENA_ARRAY(arena, int32_t, param->count);
    for (size_t i = 0; i < param->count; i++) {
        float value = param->floats[i];
        if (value != floorf(value) || fabsf(value) >= 0x1p31f) {
            return false;
        }
        integers[i] = (int32_t)value;
    }
    param->integers = integers;
    param->floats = NULL;
    param->type = TYPE_INTEGER;
    return true;
}

static bool to_bool(Param *param, Arena *arena) {
    if (param->count != 1 || (param->type != TYPE_BOOL && !to_integers(param, arena))) {
        return false;
    }
    param->type = TYPE_BOOL;
    return param->integers[0] == 0 || param->integers[0] == 1;
}

static bool to_triple(Param *param, ParamType type, Arena *arena) {
    if (!to_floats(param, arena)) {
        return false;
    }
    if (param->count == 1 && type == TYPE_RGB) {
        const float grey[] = {param->floats[0], param->floats[0], param->floats[0]};
        param->floats = arena_copy(arena, grey, sizeof grey);
        param->count = COUNT_OF(grey);
    }
    param->type = type;
    return param->count == 3;
}

static bool convert(Param *param, ParamKind kind, Arena *arena) {
    bool is_single = param->count == 1;
    bool is_tree = is_single && (param->type == TYPE_TEXTURE || param->type == TYPE_STRING || param->type == TYPE_NODE);
    switch (kind) {
    case PARAM_BOOL:
        return to_bool(param, arena);
    case PARAM_INT:
        return is_single && to_integers(param, arena);
    case PARAM_FLOAT:
        return is_single && to_floats(param, arena);
    case PARAM_STRING:
        return is_single && param->type == TYPE_STRING;
    case PARAM_VECTOR:
        return to_triple(param, TYPE_VECTOR3, arena);
    case PARAM_COLOR:
        return to_triple(param, TYPE_RGB, arena);
    case PARAM_FLOAT_TEXTURE:
        return is_tree || (is_single && to_floats(param, arena));
    case PARAM_COLOR_TEXTURE:
        return is_tree || to_triple(param, TYPE_RGB, arena);
    case PARAM_INTS:
        return to_integers(param, arena);
    case PARAM_FLOATS:
        return to_floats(param, arena);
    case PARAM_STRINGS:
        return param->type == TYPE_STRING;
    }
    return false;
}

static bool check_range(const Binding *binding) {
    const Param *param = binding->param;
    const ParamSpec *spec = binding->spec;
    if (spec->min == spec->max || (param->type != TYPE_INTEGER && !holds_floats(param->type))) {
        return true;
    }
    double least = spec->min, most = spec->max > spec->min ? spec->max : INFINITY;
    for (size_t i = 0; i < param->count; i++) {
        double value = param->type == TYPE_INTEGER ? (double)param->integers[i] : param->floats[i];
        if (!(value >= least && value <= most)) {
            return diag_error(binding->diag, binding->place, "'%s' of %s must be at %s %.7g, not %.7g", spec->name,
                              binding->what, value > most ? "most" : "least", value > most ? most : least, value);
        }
    }
    return true;
}

static bool check_group(const Binding *binding) {
    int group = binding->spec->group;
    return group < 2 || binding->param->count % (size_t)group == 0 ||
           diag_error(binding->diag, binding->place, "'%s' of %s takes values in groups of %d, but has %zu",
                      binding->spec->name, binding->what, group, binding->param->count);
}

// Steps `words` to the next of a list separated by spaces, and returns its length, or 0 at the end.
static size_t next_word(const char **words, size_t previous_length) {
    *words += previous_length;
    *words += strspn(*words, " ");
    return strcspn(*words, " ");
}

// The position of `value` among the choices, in any letter case, or -1. `spelling` is left at that choice.
static int find_choice(const char **spelling, const char *value) {
    int position = 0;
    for (size_t length = 0; (length = next_word(spelling, length)); position++) {
        if (strlen(value) == length && strncasecmp(*spelling, value, length) == 0) {
            return position;
        }
    }
    return -1;
}

static bool refuse_choice(const Binding *binding, const char *value) {
    Suggester suggester = {.wrong = value};
    const char *word = binding->spec->choices;
    for (size_t length = 0; (length = next_word(&word, length));) {
        suggest_offer(&suggester, arena_string(binding->arena, word, length));
    }
    return diag_error(binding->diag, binding->place, "'%s' of %s cannot be '%.60s'%s", binding->spec->name,
                      binding->what, value, suggest_hint(&suggester));
}

static bool check_choices(const Binding *binding) {
    Param *param = binding->param;
    if (!binding->spec->choices || param->type != TYPE_STRING) {
        return true;
    }
    const char **respelled = ARENA_ARRAY(binding->arena, const char *, param->count);
    for (size_t i = 0; i < param->count; i++) {
        const char *spelling = binding->spec->choices;
        if (find_choice(&spelling, param->strings[i]) < 0) {
            return refuse_choice(binding, param->strings[i]);
        }
        respelled[i] = arena_string(binding->arena, spelling, strlen(param->strings[i]));
    }
    param->strings = respelled;
    return true;
}

// Numbers where all the words are numbers, else a string: a texture's fallback may be a program.
static Param read_fallback(const ParamSpec *spec, Arena *arena) {
    Param param = {.name = spec->name, .type = TYPE_FLOAT, .is_fallback = true};
    ARRAY(float) floats = {0};
    ARRAY(const char *) strings = {0};
    bool is_numeric = spec->kind != PARAM_STRING && spec->kind != PARAM_STRINGS;
    const char *word = spec->fallback;
    if (spec->kind == PARAM_BOOL) {
        word = strcmp(word, "true") == 0 ? "1" : "0";
    }
    for (size_t length = 0; (length = next_word(&word, length));) {
        double number = 0;
        is_numeric = is_numeric && number_parse(word, length, &number);
        if (is_numeric) {
            ARRAY_PUSH(arena, &floats, (float)number);
        } else if (spec->kind == PARAM_STRINGS) {
            ARRAY_PUSH(arena, &strings, arena_string(arena, word, length));
        }
    }
    if (is_numeric) {
        param.floats = floats.items;
        param.count = floats.count;
        return param;
    }
    if (spec->kind != PARAM_STRINGS) {
        ARRAY_PUSH(arena, &strings, spec->fallback);
    }
    param.type = TYPE_STRING;
    param.strings = strings.items;
    param.count = strings.count;
    return param;
}

static bool bind_row(Params *params, const ParamSpec *spec, const char *what, Arena *arena, Diag *diag) {
    Param *param = params_find(params, spec->name);
    if (param && !param->is_fallback) {
        Binding binding = {param, spec, what, params_place(params, spec->name), arena, diag};
        if (!convert(param, spec->kind, arena)) {
            return !spec->doc || refuse_kind(&binding); // what has no effect may be of any type
        }
        return check_group(&binding) && check_range(&binding) && check_choices(&binding);
    }
    if (spec->required) {
        return diag_error(diag, params->place, "%s needs the parameter '%s' (%s)", what, spec->name,
                          param_kind_name(spec->kind));
    }
    if (spec->fallback) {
        Param fallback = read_fallback(spec, arena);
        bool fits_its_row = convert(&fallback, spec->kind, arena);
        assert(fits_its_row);
        (void)fits_its_row;
        params_put(params, arena, fallback);
    }
    return true;
}

static const ParamSpec *find_row(const ParamSpec *const *tables, const char *name) {
    for (; *tables; tables++) {
        for (const ParamSpec *spec = *tables; spec->name; spec++) {
            if (spec->name[0] == name[0] && strcmp(spec->name, name) == 0) {
                return spec;
            }
        }
    }
    return NULL;
}

static void warn_unknown(const Params *params, const Param *param, const ParamSpec *const *tables, const char *what,
                         Diag *diag) {
    Suggester suggester = {.wrong = param->name};
    for (; *tables; tables++) {
        for (const ParamSpec *spec = *tables; spec->name; spec++) {
            if (spec->doc) {
                suggest_offer(&suggester, spec->name);
            }
        }
    }
    diag_warning(diag, param->name_place.file ? param->name_place : params->place, "%s has no parameter '%.60s'%s",
                 what, param->name, suggest_hint(&suggester));
}

bool params_bind_all(Params *params, const ParamSpec *const *tables, const char *what, Arena *arena, Diag *diag) {
    // First, because a misspelt name explains a missing one.
    for (size_t i = 0; i < params->list.count; i++) {
        const Param *param = &params->list.items[i];
        if (!param->is_fallback && !find_row(tables, param->name)) {
            warn_unknown(params, param, tables, what, diag);
        }
    }
    for (const ParamSpec *const *table = tables; *table; table++) {
        for (const ParamSpec *spec = *table; spec->name; spec++) {
            bool is_overridden = table != tables && find_row(tables, spec->name) != spec;
            if (!is_overridden && !bind_row(params, spec, what, arena, diag)) {
                return false;
            }
        }
    }
    return true;
}

bool params_bind(Params *params, const ParamSpec *table, const char *what, Arena *arena, Diag *diag) {
    return params_bind_all(params, (const ParamSpec *const[]){table, NULL}, what, arena, diag);
}

int params_choice(const Params *params, const ParamSpec *table, const char *name) {
    const ParamSpec *spec = find_row((const ParamSpec *const[]){table, NULL}, name);
    assert(spec && spec->choices);
    const char *value = params_string(params, name), *spelling = spec->choices;
    return value ? find_choice(&spelling, value) : -1;
}
