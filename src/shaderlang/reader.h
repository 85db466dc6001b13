// shaderlang/reader.h: the state of a program that is being read, shared by the reader and its own words.
//
// Reading runs the program once, on a stack of nodes. That proves its depth and types and leaves its tree.
#pragma once

#include "base/limits.h"
#include "shaderlang/nodes.h"

// A named value or a defined word. A scope is a list of them, the latest first, so a word sees only what was named
// before it and can never call itself.
typedef struct Binding {
    const char *name;
    Node value;        // NO_NODE for a defined word
    Place body, place; // the latter of the name
    int count;         // of this and all before it
    const struct Binding *previous;
} Binding;

typedef struct ProgramReader {
    Load *load;
    Node stack[LIMIT_SHADER_STACK];
    Place pushed[LIMIT_SHADER_STACK]; // the word that left each value there
    int depth;
    Place rest; // what is still to be read of the program or of a word's body
    Place word; // the one that is running
    const Binding *scope;
    const ShaderInput *inputs;
    int words_run, calls;
    size_t first_node;
    Place outer_word;     // the program's own that is running, which may be a defined one
    Place hiding;         // the latest name to be used that hides a built-in word
    Place doubtful_minus; // the latest `-` that had two values under it
} ProgramReader;

// A word that works on the stack or the text, and leaves no operator of its own.
typedef struct ReaderWord {
    const char *word;
    int needs; // values on the stack
    bool (*run)(ProgramReader *reader);
    const char *effect, *group, *doc;
} ReaderWord;

extern const ReaderWord reader_words[]; // ends with a zeroed row

// The next word, of length 0 at the end.
Place reader_next_word(ProgramReader *reader);

static inline const char *place_text(Place place) {
    return place.file->text + place.offset;
}
bool place_is(Place place, const char *text);

// Each of these reports at the running word and returns false on failure.
MUST_USE bool reader_push(ProgramReader *reader, Node node);
MUST_USE bool reader_bind(ProgramReader *reader, Place name, Node value, Place body);
bool reader_stack_error(const ProgramReader *reader, const char *needs); // "'word' needs ..., but the stack holds ..."

bool reader_operand_error(const ProgramReader *reader, int count, char type, const char *effect);
bool reader_unknown_word(const ProgramReader *reader);
bool reader_leftover_error(const ProgramReader *reader, Place program, const char *rule); // the stack follows `rule`

// After an error, which a name that hides a built-in word may explain.
void reader_note_hiding(const ProgramReader *reader);

// Warns if they look out of order.
void reader_check_mix(const ProgramReader *reader, const Node operands[3]);

static inline Node reader_pop(ProgramReader *reader) {
    return reader->stack[--reader->depth];
}
