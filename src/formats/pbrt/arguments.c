// What follows a directive's name.
#include "formats/pbrt/parser.h"

#include <float.h>

// Points at the directive if the file has ended.
static bool report_expected(const Parser *parser, Token token, const char *what, const char *form) {
    return token.kind != TOKEN_ERROR &&
           diag_error(parser->diag, token.kind == TOKEN_END ? parser->directive : token.place, "%.*s needs %s%s",
                      (int)parser->directive.length, parser->directive.file->text + parser->directive.offset, what,
                      form);
}

bool read_name(Parser *parser, const char *what, Arena *arena, Name *name) {
    Token token = tokens_next(parser->tokens);
    if (token.kind != TOKEN_STRING) {
        report_expected(parser, token, what, " in double quotes");
        return false;
    }
    *name = (Name){token_text(token, arena), token.place};
    return true;
}

bool read_numbers(Parser *parser, double *numbers, int count) {
    bool has_brackets = tokens_peek(parser->tokens).kind == TOKEN_OPEN;
    if (has_brackets) {
        tokens_next(parser->tokens);
    }
    for (int i = 0; i < count + has_brackets; i++) {
        Token token = tokens_next(parser->tokens);
        if (token.kind != (i < count ? TOKEN_NUMBER : TOKEN_CLOSE)) {
            report_expected(parser, token, arena_format(parser->arena, "%d number%s", count, count > 1 ? "s" : ""),
                            i < count ? "" : ", and then ']'");
            return false;
        }
        if (i < count && fabs(token.number) > FLT_MAX) {
            diag_error(parser->diag, token.place, "this number is too large");
            return false;
        }
        if (i < count) {
            numbers[i] = token.number;
        }
    }
    return true;
}

bool read_params(Parser *parser, Arena *arena, Params *params) {
    return params_parse(parser->tokens, arena, params) && convert_colors(parser, params, arena);
}

bool read_described(Parser *parser, const char *what, Arena *arena, Described *described) {
    if (!read_name(parser, what, arena, &described->type)) {
        return false;
    }
    described->params = (Params){.place = described->type.place};
    return read_params(parser, arena, &described->params);
}

bool take_type_param(Parser *parser, Described *described) {
    const Param *type = params_find(&described->params, "type");
    if (!type || type->type != TYPE_STRING || type->count != 1) {
        return diag_error(parser->diag, described->params.place, "this definition needs one \"string type\"");
    }
    described->type = (Name){type->strings[0], type->value_place};
    described->params.place = type->value_place;
    params_remove(&described->params, "type");
    return true;
}

static bool table_has(const ParamSpec *table, const char *name) {
    for (const ParamSpec *spec = table; spec && spec->name; spec++) {
        if (strcmp(spec->name, name) == 0) {
            return true;
        }
    }
    return false;
}

bool type_takes_param(const Registry *registry, const char *type, const char *name) {
    const TypeInfo *info = registry_find(registry, type);
    return info && (table_has(info->params, name) || table_has(registry->shared, name));
}

void add_attribute_defaults(const Parser *parser, Target target, const Registry *registry, Described *described,
                            Arena *arena) {
    const Params *defaults = parser->state.defaults[target];
    for (size_t i = 0; defaults && i < defaults->list.count; i++) {
        Param param = defaults->list.items[i];
        if (!params_find(&described->params, param.name) &&
            (type_takes_param(registry, described->type.text, param.name) ||
             (target == TARGET_SHAPE && strstr(param.name, "user:") == param.name))) {
            if (param.floats) { // a mesh may take its arrays and change them
                param.floats = arena_copy(arena, param.floats, param.count * sizeof(float));
            }
            ARRAY_PUSH(arena, &described->params.list, param);
        }
    }
}
