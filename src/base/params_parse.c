#include "base/file.h"
#include "base/limits.h"
#include "base/number_list.h"
#include "base/params.h"
#include "base/suggest.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define BLANKS " \t"

typedef struct TypeName {
    const char *name;
    ParamType type;
    size_t group;
} TypeName;

static const TypeName type_names[] = {
    {"float", TYPE_FLOAT, 1},    {"integer", TYPE_INTEGER, 1},     {"string", TYPE_STRING, 1},
    {"rgb", TYPE_RGB, 3},        {"bool", TYPE_BOOL, 1},           {"texture", TYPE_TEXTURE, 1},
    {"point3", TYPE_VECTOR3, 3}, {"vector3", TYPE_VECTOR3, 3},     {"normal", TYPE_VECTOR3, 3},
    {"point2", TYPE_VECTOR2, 2}, {"vector2", TYPE_VECTOR2, 2},     {"spectrum", TYPE_SPECTRUM, 1},
    {"point", TYPE_VECTOR3, 3},  {"vector", TYPE_VECTOR3, 3},      {"normal3", TYPE_VECTOR3, 3},
    {"color", TYPE_RGB, 3},      {"blackbody", TYPE_BLACKBODY, 1}, {"xyz", TYPE_XYZ, 3},
};

// A parameter while its values are being read. Only one of the arrays is used.
typedef struct Parser {
    Tokens *tokens;
    Arena *arena;
    Param param;
    const TypeName *type;
    ARRAY(int32_t) integers;
    ARRAY(float) floats;
    ARRAY(const char *) strings;
} Parser;

static bool read_type(Parser *parser, const char *word, Place place) {
    for (size_t i = 0; i < COUNT_OF(type_names); i++) {
        if (strcasecmp(type_names[i].name, word) == 0) {
            parser->type = &type_names[i];
            parser->param.type = type_names[i].type;
            return true;
        }
    }
    Suggester suggester = {.wrong = word};
    for (size_t i = 0; i < COUNT_OF(type_names); i++) {
        suggest_offer(&suggester, type_names[i].name);
    }
    const char *hint = suggest_is_near(&suggester) ? suggest_hint(&suggester)
                                                   : "; the usual ones are float, integer, rgb, string and bool";
    diag_error(parser->tokens->diag, place, "unknown parameter type '%.60s'%s", word, hint);
    return false;
}

static bool read_declaration(Parser *parser, Place place) {
    const char *file_text = place.file->text;
    const char *type = file_text + place.offset + strspn(file_text + place.offset, BLANKS);
    size_t type_length = strcspn(type, BLANKS "\"");
    const char *name = type + type_length + strspn(type + type_length, BLANKS);
    size_t name_length = strcspn(name, BLANKS "\"\r\n");
    const char *end = name + name_length + strspn(name + name_length, BLANKS);
    if (report_look_alike(parser->tokens->diag, place)) {
        return false;
    }
    if (name_length == 0 || end != file_text + place.offset + place.length) {
        diag_error(parser->tokens->diag, place, "expected a parameter's type and name, such as \"float radius\"");
        return false;
    }
    parser->param.name = arena_string(parser->arena, name, name_length);
    parser->param.name_place = (Place){place.file, (size_t)(name - file_text), name_length};
    Place type_place = {place.file, (size_t)(type - file_text), type_length};
    return read_type(parser, arena_string(parser->arena, type, type_length), type_place);
}

static bool refuse_value(const Parser *parser, Token token, const char *wanted) {
    if (token.kind != TOKEN_ERROR) {
        diag_error(parser->tokens->diag, token.place, "\"%s %.60s\" needs %s%s", parser->type->name, parser->param.name,
                   wanted, token.kind == TOKEN_END ? ", but the file ends" : "");
    }
    return false;
}

static bool add_bool(Parser *parser, Token token) {
    const char *word = token_text(token, parser->arena);
    bool is_true = strcasecmp(word, "true") == 0;
    if (!is_true && strcasecmp(word, "false") != 0) {
        return refuse_value(parser, token, "true or false");
    }
    ARRAY_PUSH(parser->arena, &parser->integers, is_true);
    return true;
}

static bool add_integer(Parser *parser, const Token *token) {
    double number = token->number;
    if (token->kind != TOKEN_NUMBER || fabs(number) > INT32_MAX || (int32_t)number != number) {
        return refuse_value(parser, *token, "a whole number between -2147483647 and 2147483647");
    }
    ARRAY_PUSH(parser->arena, &parser->integers, (int32_t)number);
    return true;
}

static bool add_float(Parser *parser, const Token *token) {
    if (token->kind != TOKEN_NUMBER || fabs(token->number) > FLT_MAX) {
        return refuse_value(parser, *token, token->kind == TOKEN_NUMBER ? "a number below 3.4e38" : "a finite number");
    }
    ARRAY_PUSH(parser->arena, &parser->floats, (float)token->number);
    return true;
}

static bool add_string(Parser *parser, Token token) {
    if (token.kind != TOKEN_STRING) {
        return refuse_value(parser, token, "a string in double quotes");
    }
    ARRAY_PUSH(parser->arena, &parser->strings, token_text(token, parser->arena));
    return true;
}

static inline bool add_value(Parser *parser, const Token *token) {
    switch (parser->param.type) {
    case TYPE_BOOL:
        return add_bool(parser, *token);
    case TYPE_INTEGER:
        return add_integer(parser, token);
    case TYPE_STRING:
    case TYPE_TEXTURE:
        return add_string(parser, *token);
    case TYPE_SPECTRUM: // numbers, or a name
        if (parser->floats.count == 0 && (token->kind == TOKEN_STRING || parser->strings.count > 0)) {
            return add_string(parser, *token);
        }
        return add_float(parser, token);
    default:
        return add_float(parser, token);
    }
}

// A large mesh's numbers, from the first up to the closing bracket. Leaves any other list as it is.
static void read_long_list(Parser *parser, Token first) {
    ParamType type = parser->param.type;
    if (first.kind != TOKEN_NUMBER || type == TYPE_BOOL || type == TYPE_STRING || type == TYPE_TEXTURE) {
        return;
    }
    Tokens *tokens = parser->tokens;
    const char *start = tokens->file->text + first.place.offset;
    const char *end = memchr(start, ']', tokens->file->length - first.place.offset);
    NumberList list;
    if (!end || !number_list_parse(start, (size_t)(end - start), type == TYPE_INTEGER, parser->arena, &list)) {
        return;
    }
    if (type == TYPE_INTEGER) {
        parser->integers = (__typeof__(parser->integers)){list.numbers, list.count, list.count};
    } else {
        parser->floats = (__typeof__(parser->floats)){list.numbers, list.count, list.count};
    }
    *tokens = tokens_open(tokens->file, tokens->diag);
    tokens->offset = (size_t)(end - tokens->file->text);
}

static bool read_list(Parser *parser, Token opening) {
    Tokens *tokens = parser->tokens;
    Token first = tokens_peek(tokens);
    parser->param.value_place = first.kind == TOKEN_CLOSE ? opening.place : first.place;
    read_long_list(parser, first);
    for (;;) {
        Token token = tokens_next(tokens);
        if (token.kind == TOKEN_CLOSE) {
            return true;
        }
        if (token.kind == TOKEN_END || token.kind == TOKEN_OPEN) {
            return diag_error(tokens->diag, opening.place, "this '[' has no closing ']'");
        }
        if (token.kind == TOKEN_ERROR || !add_value(parser, &token)) {
            return false;
        }
    }
}

static bool read_values(Parser *parser) {
    Token token = tokens_next(parser->tokens);
    if (token.kind == TOKEN_OPEN) {
        return read_list(parser, token);
    }
    parser->param.value_place = token.place;
    if (token.kind == TOKEN_ERROR || !add_value(parser, &token)) {
        return false;
    }
    Token next = tokens_peek(parser->tokens);
    return next.kind != TOKEN_NUMBER || refuse_value(parser, next, "[ and ] around several values");
}

static bool finish(Parser *parser) {
    Param *param = &parser->param;
    if (param->type == TYPE_RGB && parser->floats.count == 1) {
        float grey = parser->floats.items[0];
        ARRAY_PUSH(parser->arena, &parser->floats, grey);
        ARRAY_PUSH(parser->arena, &parser->floats, grey);
    }
    param->integers = parser->integers.items;
    param->floats = parser->floats.items;
    param->strings = parser->strings.items;
    param->count = parser->integers.count + parser->floats.count + parser->strings.count;
    if (param->count % parser->type->group != 0) {
        return diag_error(parser->tokens->diag, param->value_place,
                          "\"%s %.60s\" takes numbers in groups of %zu, but has %zu", parser->type->name, param->name,
                          parser->type->group, param->count);
    }
    return true;
}

bool params_parse(Tokens *tokens, Arena *arena, Params *params) {
    while (tokens_peek(tokens).kind == TOKEN_STRING) {
        Place declaration = tokens_next(tokens).place;
        if (params->list.count >= LIMIT_PARAMETERS) {
            return diag_error(tokens->diag, declaration, "more than the limit of %d parameters", LIMIT_PARAMETERS);
        }
        Parser parser = {.tokens = tokens, .arena = arena};
        if (!read_declaration(&parser, declaration) || !read_values(&parser) || !finish(&parser)) {
            return false;
        }
        params_put(params, arena, parser.param);
    }
    return tokens_peek(tokens).kind != TOKEN_ERROR;
}

bool params_from_text(const char *text, Arena *arena, Diag *diag, Params *params) {
    Tokens tokens = tokens_open(source_from_text("parameters", text, arena).file, diag);
    if (!params_parse(&tokens, arena, params)) {
        return false;
    }
    Token rest = tokens_next(&tokens);
    return rest.kind == TOKEN_END || diag_error(diag, rest.place, "expected a parameter, such as \"float radius\" 1");
}
