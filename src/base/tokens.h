// base/tokens.h: splits scene and style files into words, numbers, strings and brackets.
#pragma once

#include "base/arena.h"
#include "base/number.h"

typedef enum TokenKind {
    TOKEN_END,
    TOKEN_ERROR, // already reported
    TOKEN_WORD,
    TOKEN_NUMBER,
    TOKEN_STRING, // may run over several lines
    TOKEN_OPEN,
    TOKEN_CLOSE,
} TokenKind;

typedef struct Token {
    TokenKind kind;
    Place place; // for a string, what lies between the quotes
    double number;
} Token;

typedef struct Tokens {
    const SourceFile *file;
    size_t offset;
    Diag *diag;
    Token ahead;
    bool has_ahead;
} Tokens;

Tokens tokens_open(const SourceFile *file, Diag *diag);
Token tokens_peek(Tokens *tokens);
Token tokens_next(Tokens *tokens);

// Steps over one token, whatever it holds, and reports nothing. A string's place has its quotes. Empty at the end.
Place tokens_skip(Tokens *tokens);

bool token_is(Token token, const char *text);
MUST_USE const char *token_text(Token token, Arena *arena); // with a string's \" and \\ resolved

// If `place` holds a typographic quote or dash, reports it as an error and returns true.
bool report_look_alike(Diag *diag, Place place);
