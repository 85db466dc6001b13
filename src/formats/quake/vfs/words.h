// formats/quake/vfs/words.h: the text of entities, shader scripts and animation tables, and the names of files.
#pragma once

#include "base/file.h"

typedef struct Words {
    const char *at, *end;
} Words;

typedef struct Word {
    const char *text; // NULL at the end
    size_t length;
    bool is_quoted;
} Word;

// The text ends at a NUL, if it has one.
Words words_open(Bytes text);

// Skips comments of both C kinds. A brace or parenthesis that starts a word is a word by itself.
Word words_next(Words *words);
Word words_next_on_line(Words *words);

bool word_is(Word word, const char *text); // in any letter case, and not in quotes
float word_number(Word word);              // 0 if it is none, as in the games

// Reads up to `most` numbers from the start of `text`, and returns how many there were.
int words_numbers(const char *text, float *numbers, int most);

// A file's name as the games compare it: in lower case, with single forward slashes and none in front.
MUST_USE char *words_plain_name(const char *name, Arena *arena);
MUST_USE char *words_without_extension(const char *name, Arena *arena);
const char *words_last_name(const char *path);               // what follows the last slash
bool words_start_with(const char *text, const char *prefix); // in any letter case
