#include "base/params.h"

#include <string.h>

Param *params_find(const Params *params, const char *name) {
    for (size_t i = 0; i < params->list.count; i++) {
        Param *param = &params->list.items[i];
        if (param->name[0] == name[0] && strcmp(param->name, name) == 0) {
            return param;
        }
    }
    return NULL;
}

void params_put(Params *params, Arena *arena, Param param) {
    Param *earlier = params_find(params, param.name);
    if (earlier) {
        *earlier = param;
    } else {
        ARRAY_PUSH(arena, &params->list, param);
    }
}

static Param new_param(Arena *arena, const char *name, ParamType type, size_t count) {
    return (Param){.name = arena_string(arena, name, strlen(name)), .type = type, .count = count};
}

void params_set_floats(Params *params, Arena *arena, const char *name, ParamType type, const float *values,
                       size_t count) {
    Param param = new_param(arena, name, type, count);
    param.floats = arena_copy(arena, values, count * sizeof *values);
    params_put(params, arena, param);
}

void params_set_float(Params *params, Arena *arena, const char *name, float value) {
    params_set_floats(params, arena, name, TYPE_FLOAT, &value, 1);
}

void params_set_int(Params *params, Arena *arena, const char *name, ParamType type, int32_t value) {
    Param param = new_param(arena, name, type, 1);
    param.integers = arena_copy(arena, &value, sizeof value);
    params_put(params, arena, param);
}

void params_set_string(Params *params, Arena *arena, const char *name, const char *value) {
    Param param = new_param(arena, name, TYPE_STRING, 1);
    param.strings = ARENA_NEW(arena, const char *);
    param.strings[0] = arena_string(arena, value, strlen(value));
    params_put(params, arena, param);
}

void params_remove(Params *params, const char *name) {
    Param *param = params_find(params, name);
    if (param) {
        params->list.count--;
        memmove(param, param + 1, (size_t)(params->list.items + params->list.count - param) * sizeof *param);
    }
}

Params params_copy(const Params *params, Arena *arena) {
    Params copy = *params;
    copy.list.items = arena_copy(arena, params->list.items, params->list.count * sizeof(Param));
    copy.list.capacity = params->list.count;
    return copy;
}

bool params_given(const Params *params, const char *name) {
    const Param *param = params_find(params, name);
    return param && !param->is_fallback;
}

Place params_place(const Params *params, const char *name) {
    const Param *param = params_find(params, name);
    return param && param->value_place.file ? param->value_place : params->place;
}

bool params_bool(const Params *params, const char *name) {
    return params_int(params, name) != 0;
}

int params_int(const Params *params, const char *name) {
    const Param *param = params_find(params, name);
    assert(param && param->integers && param->count > 0);
    return param->integers[0];
}

float params_float(const Params *params, const char *name) {
    const Param *param = params_find(params, name);
    assert(param && param->count > 0);
    if (param->floats) {
        return param->floats[0];
    }
    assert(param->integers);
    return (float)param->integers[0];
}

const char *params_string(const Params *params, const char *name) {
    const Param *param = params_find(params, name);
    return param && param->strings && param->count > 0 ? param->strings[0] : NULL;
}

const char *param_kind_name(ParamKind kind) {
    static const char *const names[] = {
        [PARAM_BOOL] = "bool",
        [PARAM_INT] = "integer",
        [PARAM_FLOAT] = "float",
        [PARAM_STRING] = "string",
        [PARAM_VECTOR] = "vector3",
        [PARAM_COLOR] = "rgb",
        [PARAM_FLOAT_TEXTURE] = "float or texture",
        [PARAM_COLOR_TEXTURE] = "rgb or texture",
        [PARAM_INTS] = "integer list",
        [PARAM_FLOATS] = "float list",
        [PARAM_STRINGS] = "string list",
    };
    return names[kind];
}
