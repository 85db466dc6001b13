// cli/command.h: commands and their options, as tables that give parsing, checks, help and "did you mean".
//
// A new command is one file that defines a Command, and a line in the table of main.c.
#pragma once

#include "base/arena.h"

#include <stdio.h>

typedef enum ExitStatus {
    EXIT_DONE = 0,
    EXIT_FAILED = 1,
    EXIT_USAGE = 2,
    EXIT_SIGNALLED = 128, // plus the signal's number, as shells have it
} ExitStatus;

typedef enum OptionKind { OPTION_FLAG, OPTION_TEXT, OPTION_INTEGER, OPTION_NUMBER } OptionKind;

enum { OPTION_MOST_NUMBERS = 6 };

// A table ends with a zeroed row. Any option may be repeated; where only one value makes sense, the last one counts.
typedef struct Option {
    const char *name; // "--spp"
    OptionKind kind;
    const char *value; // its name in the help: "N". For several numbers it shows what parts them: "WxH", "A:B", "X,Y"
    const char *doc;
    double min, max;     // of each number, if they differ
    const char *choices; // for text: the valid words, separated by spaces
    const char *alias;   // "-o"
    bool is_local;       // may differ between ranks that share a render
} Option;

typedef struct Argument {
    const Option *option;
    const char *text;
    double numbers[OPTION_MOST_NUMBERS];
} Argument;

// A command line that has passed its command's tables.
typedef struct Arguments {
    const struct Command *command;
    ARRAY(const char *) operands;
    ARRAY(Argument) options;
    bool wants_help;
} Arguments;

typedef struct Command {
    const char *name;
    const char *operand; // exactly one "INPUT"; at most one "[PROGRAM]"; one or more "PART..."; NULL for none
    const char *doc;
    const Option *const *options; // a list of tables that ends with NULL
    // Runs under a memory guard. The arena lasts to the end. `--quiet`, `--strict` and `--threads` are already in
    // force.
    ExitStatus (*run)(const Arguments *arguments, Arena *arena, Diag *diag);
} Command;

// `words` come after the command's name. On bad usage, reports and returns false.
MUST_USE bool arguments_parse(const Command *command, int count, char *const *words, Arena *arena, Diag *diag,
                              Arguments *arguments);

void command_print_help(const Command *command, FILE *stream);

// Each takes the option's long name.
const Argument *arguments_find(const Arguments *arguments, const char *name); // the last given, or NULL
bool arguments_has(const Arguments *arguments, const char *name);
const char *arguments_text(const Arguments *arguments, const char *name); // NULL if absent
double arguments_number(const Arguments *arguments, const char *name, double fallback);
const char **arguments_all(const Arguments *arguments, const char *name, Arena *arena, size_t *count);

// Reports, and returns EXIT_USAGE.
ExitStatus usage_error(Diag *diag, const char *format, ...) PRINTF_LIKE(2);
