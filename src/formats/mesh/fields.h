// formats/mesh/fields.h: text that is lines of words, as OBJ, MTL and STL files are. Private to this folder.
#pragma once

#include "base/arena.h"
#include "base/diag.h"

typedef struct Fields {
    const SourceFile *file;
    size_t offset;
    Diag *diag;
} Fields;

// Goes to the first word of the next line that has one. False at the end of the file.
bool fields_next_line(Fields *fields);

// The line's next word, of length 0 at its end or at a comment. A backslash before a line's end joins the next line.
Place fields_next(Fields *fields);

// All that is left of the line, without blanks at its ends, as a name that may have spaces is written.
const char *fields_rest(Fields *fields, Arena *arena);

// In any letter case.
bool field_is(Place word, const char *text);

// Also takes "nan", "inf" and Windows's "-1.#IND", as NaN.
bool field_as_number(Place word, double *number);

// Reads numbers for as long as there are some, up to `most`, and returns their count.
int fields_some_numbers(Fields *fields, double *numbers, int most);

// The same up to the line's end, past which any more are dropped. If a word is no number, or there are fewer than
// `least`, reports and returns -1.
int fields_numbers(Fields *fields, double *numbers, int least, int most);
