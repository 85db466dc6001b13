#include "base/tokens.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { QUOTED_BYTES = 60 }; // of a wrong word, in its message

#define TYPOGRAPHIC_QUOTE "this is a typographic quote; write a plain \" instead"
#define TYPOGRAPHIC_DASH "this is a typographic dash; write a plain - instead"

// What word processors and web pages put in place of plain characters, in UTF-8 and in Windows-1252.
static const struct {
    const char *bytes, *complaint;
} look_alikes[] = {
    {"\u201C", TYPOGRAPHIC_QUOTE}, {"\u201D", TYPOGRAPHIC_QUOTE}, {"\u201E", TYPOGRAPHIC_QUOTE},
    {"\u2018", TYPOGRAPHIC_QUOTE}, {"\u2019", TYPOGRAPHIC_QUOTE}, {"\u00AB", TYPOGRAPHIC_QUOTE},
    {"\u00BB", TYPOGRAPHIC_QUOTE}, {"\x93", TYPOGRAPHIC_QUOTE},   {"\x94", TYPOGRAPHIC_QUOTE},
    {"\u2212", TYPOGRAPHIC_DASH},  {"\u2013", TYPOGRAPHIC_DASH},  {"\u2014", TYPOGRAPHIC_DASH},
};

// No-break, thin and zero-width spaces, and the byte-order mark that joining files leaves in the middle.
static const char *const wide_spaces[] = {"\u00A0", "\u202F", "\u2009", "\u200B", "\uFEFF"};

static size_t match(const char *at, const char *bytes) {
    size_t length = strlen(bytes);
    return strncmp(at, bytes, length) == 0 ? length : 0;
}

static size_t wide_space_length(const char *at) {
    size_t length = 0;
    for (size_t i = 0; i < COUNT_OF(wide_spaces) && !length; i++) {
        length = match(at, wide_spaces[i]);
    }
    return length;
}

static inline size_t space_length(const char *at) {
    const char dos_end_of_file = 0x1A;
    if (*at == ' ' || (*at >= '\t' && *at <= '\r') || *at == dos_end_of_file) {
        return 1;
    }
    return (uint8_t)*at < 0x80 ? 0 : wide_space_length(at);
}

static inline bool ends_word(const char *at) {
    return space_length(at) || *at == '"' || *at == '[' || *at == ']' || *at == '#' || *at == '\0';
}

static const char *skip_space_and_comments(const char *at) {
    for (;;) {
        size_t length = *at == '#' ? strcspn(at, "\r\n") : space_length(at);
        if (length == 0) {
            return at;
        }
        at += length;
    }
}

static Token make_token(Tokens *tokens, TokenKind kind, const char *start, size_t length) {
    Place place = {tokens->file, (size_t)(start - tokens->file->text), length};
    tokens->offset = place.offset + length;
    return (Token){.kind = kind, .place = place};
}

static Token complain(Tokens *tokens, const char *start, size_t length, const char *complaint) {
    Token token = make_token(tokens, TOKEN_ERROR, start, length);
    diag_error(tokens->diag, token.place, "%s", complaint);
    return token;
}

bool report_look_alike(Diag *diag, Place place) {
    const char *text = place.file->text;
    for (size_t at = place.offset; at < place.offset + place.length; at++) {
        // Windows-1252's quotes are also the later bytes of many UTF-8 letters.
        bool may_start = at == place.offset || (uint8_t)text[at - 1] < 0x80 || (uint8_t)text[at] >= 0xC0;
        for (size_t i = 0; may_start && (uint8_t)text[at] >= 0x80 && i < COUNT_OF(look_alikes); i++) {
            size_t length = match(text + at, look_alikes[i].bytes);
            if (length) {
                diag_error(diag, (Place){place.file, at, length}, "%s", look_alikes[i].complaint);
                return true;
            }
        }
    }
    return false;
}

static const char *string_end(const char *start) {
    const char *end = start + strcspn(start, "\"\\");
    while (*end == '\\') {
        end += end[1] ? 2 : 1;
        end += strcspn(end, "\"\\");
    }
    return end;
}

static Token read_string(Tokens *tokens, const char *quote) {
    const char *start = quote + 1, *end = string_end(start);
    Token token = make_token(tokens, TOKEN_STRING, start, (size_t)(end - start));
    // A quote with a letter right after it opens the next string, so this one has lost its own.
    if (*end != '"' || isalpha((unsigned char)end[1])) {
        if (report_look_alike(tokens->diag, token.place)) {
            return (Token){.kind = TOKEN_ERROR, .place = token.place};
        }
        if (*end != '"' || strcspn(start, "\r\n\"") < token.place.length || end[-1] == ' ') {
            return complain(tokens, quote, token.place.length + 1, "this string has no closing quote");
        }
    }
    tokens->offset++;
    return token;
}

static Token refuse_number(Tokens *tokens, Token token) {
    const char *text = tokens->file->text + token.place.offset;
    size_t length = token.place.length;
    int shown = (int)MIN(length, QUOTED_BYTES);
    const char *comma = memchr(text, ',', length);
    double number;
    if (comma && isdigit((unsigned char)comma[1]) && !memchr(text, '.', length)) {
        diag_error(tokens->diag, token.place,
                   "'%.*s' has a comma: write a decimal point, not a decimal comma, and spaces between numbers", shown,
                   text);
    } else if (comma) {
        diag_error(tokens->diag, token.place, "numbers are separated by spaces, not commas");
    } else {
        bool overflows = number_scan(text, length, &number) == length;
        diag_error(tokens->diag, token.place, "'%.*s' is %s", shown, text, overflows ? "too large" : "not a number");
    }
    token.kind = TOKEN_ERROR;
    return token;
}

// Anything between spaces that is not a good number.
static Token read_word(Tokens *tokens, const char *start) {
    size_t length = 1;
    while (!ends_word(start + length)) {
        length++;
    }
    Token token = make_token(tokens, TOKEN_WORD, start, length);
    if (report_look_alike(tokens->diag, token.place)) {
        return (Token){.kind = TOKEN_ERROR, .place = token.place};
    }
    if (*start == '\'') {
        return complain(tokens, start, 1, "strings take double quotes, not single ones");
    }
    return isdigit((unsigned char)*start) || strchr("+-.,", *start) ? refuse_number(tokens, token) : token;
}

static Token read_token(Tokens *tokens) {
    const char *end = tokens->file->text + tokens->file->length;
    const char *at = skip_space_and_comments(tokens->file->text + tokens->offset);
    switch (*at) {
    case '\0':
        return at == end ? make_token(tokens, TOKEN_END, at, 0)
                         : complain(tokens, at, 1, "this is a zero byte: the file is not text, or is damaged");
    case '"':
        return read_string(tokens, at);
    case '[':
        return make_token(tokens, TOKEN_OPEN, at, 1);
    case ']':
        return make_token(tokens, TOKEN_CLOSE, at, 1);
    default:
        break;
    }
    double number = 0;
    size_t length = number_scan(at, (size_t)(end - at), &number);
    if (length == 0 || !ends_word(at + length) || !isfinite(number)) {
        return read_word(tokens, at);
    }
    Token token = make_token(tokens, TOKEN_NUMBER, at, length);
    token.number = number;
    return token;
}

Tokens tokens_open(const SourceFile *file, Diag *diag) {
    return (Tokens){.file = file, .diag = diag};
}

Token tokens_peek(Tokens *tokens) {
    if (!tokens->has_ahead) {
        tokens->ahead = read_token(tokens);
        tokens->has_ahead = true;
    }
    return tokens->ahead;
}

Token tokens_next(Tokens *tokens) {
    if (!tokens->has_ahead) {
        return read_token(tokens);
    }
    tokens->has_ahead = false;
    return tokens->ahead;
}

Place tokens_skip(Tokens *tokens) {
    const char *start = skip_space_and_comments(tokens->file->text + tokens->offset), *end = start;
    if (*start == '"') {
        end = string_end(start + 1);
    }
    while (*start != '"' && !ends_word(end)) {
        end++;
    }
    end += *end && (end == start || *start == '"');
    return make_token(tokens, TOKEN_WORD, start, (size_t)(end - start)).place;
}

bool token_is(Token token, const char *text) {
    return token.place.file && token.place.length == strlen(text) &&
           memcmp(token.place.file->text + token.place.offset, text, token.place.length) == 0;
}

const char *token_text(Token token, Arena *arena) {
    char *text = arena_string(arena, token.place.file->text + token.place.offset, token.place.length);
    if (token.kind != TOKEN_STRING) {
        return text;
    }
    // Any other backslash stays: in "maps\new.png" it separates folders.
    char *kept = text;
    for (const char *at = text; *at; at++) {
        at += *at == '\\' && (at[1] == '\\' || at[1] == '"');
        *kept++ = *at;
    }
    *kept = '\0';
    return text;
}
