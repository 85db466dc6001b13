// Define and ${name}. A file is expanded a stretch at a time, each ending with a directive that may change a variable.
#include "formats/pbrt/parser.h"

bool directive_define(Parser *parser) {
    Name name, value;
    if (!read_name(parser, "a variable's name", parser->arena, &name)) {
        return false;
    }
    if (tokens_peek(parser->tokens).kind == TOKEN_NUMBER) {
        value.text = token_text(tokens_next(parser->tokens), parser->arena);
    } else if (!read_name(parser, "a value", parser->arena, &value)) {
        return false;
    }
    return defines_set(parser->load->defines, name.text, value.text, parser->depth, name.place);
}

static size_t stretch_end(const SourceFile *source, size_t start) {
    Tokens tokens = {source, start};
    for (Token word = {0}; (word.place = tokens_skip(&tokens)).length > 0;) {
        int arguments = token_is(word, "Define") ? 2 : token_is(word, "Include") || token_is(word, "Import");
        for (int i = 0; i < arguments; i++) {
            tokens_skip(&tokens);
        }
        if (arguments > 0) {
            return tokens.offset;
        }
    }
    return source->length;
}

bool parse_with_variables(Parser *parser, const SourceFile *source) {
    if (!strstr(source->text, "${")) {
        return parse_directives(parser, source);
    }
    for (size_t start = 0, end; start < source->length; start = end) {
        end = stretch_end(source, start);
        const SourceFile *expanded = defines_expand(parser->load->defines, (Place){source, start, end - start}, false);
        if (!expanded || !parse_directives(parser, expanded)) {
            return false;
        }
    }
    return true;
}
