#include "cli/command.h"

#include "base/suggest.h"
#include "base/tokens.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

#define NUMBER_SEPARATORS "x:,"

ExitStatus usage_error(Diag *diag, const char *format, ...) {
    char message[1024];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    diag_error(diag, NO_PLACE, "%s", message);
    return EXIT_USAGE;
}

static const Option *find_option(const Command *command, const char *name, Diag *diag) {
    Suggester suggester = {.wrong = name};
    for (const Option *const *table = command->options; table && *table; table++) {
        for (const Option *option = *table; option->name; option++) {
            if (strcmp(option->name, name) == 0 || (option->alias && strcmp(option->alias, name) == 0)) {
                return option;
            }
            suggest_offer(&suggester, option->name);
        }
    }
    suggest_offer(&suggester, "--help");
    suggest_error(&suggester, diag, NO_PLACE, "option");
    return NULL;
}

static bool check_choice(const Option *option, const char *text, Arena *arena, Diag *diag) {
    Suggester suggester = {.wrong = text};
    for (const char *rest = option->choices; *rest; rest += strspn(rest, " ")) {
        const char *choice = arena_string(arena, rest, strcspn(rest, " "));
        if (strcmp(choice, text) == 0) {
            return true;
        }
        suggest_offer(&suggester, choice);
        rest += strlen(choice);
    }
    return diag_error(diag, NO_PLACE, "%s cannot be '%s'%s", option->name, text, suggest_hint(&suggester));
}

static bool report_bad_numbers(const Option *option, const char *text, Diag *diag) {
    const char *kind = option->kind == OPTION_INTEGER ? "whole number" : "number";
    if (strpbrk(option->value, NUMBER_SEPARATORS)) {
        return diag_error(diag, NO_PLACE, "%s needs %ss as in %s, not '%s'", option->name, kind, option->value, text);
    }
    return diag_error(diag, NO_PLACE, "%s needs a %s, not '%s'%s", option->name, kind, text,
                      option->kind == OPTION_NUMBER && strchr(text, ',') ? "; write a point for the comma" : "");
}

static bool parse_numbers(Argument *argument, Diag *diag) {
    const Option *option = argument->option;
    const char *pattern = option->value;
    const char *rest = argument->text;
    for (int i = 0; pattern && i < OPTION_MOST_NUMBERS; i++) {
        const char *separator = strpbrk(pattern, NUMBER_SEPARATORS);
        size_t length = separator ? strcspn(rest, (char[]){*separator, (char)toupper(*separator), '\0'}) : strlen(rest);
        double *number = &argument->numbers[i];
        if (!number_parse(rest, length, number) || (separator && !rest[length]) ||
            (option->kind == OPTION_INTEGER && *number != floor(*number))) {
            return report_bad_numbers(option, argument->text, diag);
        }
        if (option->min != option->max && (*number < option->min || *number > option->max)) {
            return diag_error(diag, NO_PLACE, "%s must be from %.10g to %.10g, not '%s'", option->name, option->min,
                              option->max, argument->text);
        }
        pattern = separator ? separator + 1 : NULL;
        rest += length + (separator ? 1 : 0);
    }
    return true;
}

static bool check_value(Argument *argument, Arena *arena, Diag *diag) {
    const Option *option = argument->option;
    if (option->kind == OPTION_FLAG) {
        return !argument->text || diag_error(diag, NO_PLACE, "%s takes no value", option->name);
    }
    if (!argument->text || !argument->text[0]) {
        return diag_error(diag, NO_PLACE, "%s needs a value: %s %s", option->name, option->name, option->value);
    }
    if (option->kind == OPTION_TEXT) {
        return !option->choices || check_choice(option, argument->text, arena, diag);
    }
    return parse_numbers(argument, diag);
}

// An RPN program may well start with a minus sign.
static bool looks_like_option(const char *word) {
    return word[0] == '-' && isalpha((unsigned char)word[word[1] == '-' ? 2 : 1]);
}

static bool check_operands(const Command *command, const Arguments *arguments, Diag *diag) {
    size_t count = arguments->operands.count;
    if (command->operand && command->operand[0] != '[' && count == 0) {
        return diag_error(diag, NO_PLACE, "%s is missing: shoal %s %s", command->operand, command->name,
                          command->operand);
    }
    size_t most = command->operand ? 1 : 0;
    if (count > most && !(command->operand && strstr(command->operand, "..."))) {
        return diag_error(diag, NO_PLACE, "`shoal %s` does not expect '%s'", command->name,
                          arguments->operands.items[most]);
    }
    return true;
}

bool arguments_parse(const Command *command, int count, char *const *words, Arena *arena, Diag *diag,
                     Arguments *arguments) {
    *arguments = (Arguments){command};
    bool options_ended = false;
    for (int i = 0; i < count; i++) {
        const char *word = words[i];
        if (!options_ended && strcmp(word, "--") == 0) {
            options_ended = true;
        } else if (options_ended || !looks_like_option(word)) {
            ARRAY_PUSH(arena, &arguments->operands, word);
        } else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            arguments->wants_help = true;
            return true;
        } else {
            bool is_joined = word[1] == 'D' && word[2] && word[2] != '='; // as compilers take it
            const char *equals = is_joined ? word + 2 : strchrnul(word, '=');
            Argument argument = {find_option(command, arena_string(arena, word, equals - word), diag),
                                 *equals ? equals + !is_joined : NULL};
            if (!argument.option) {
                return false;
            }
            if (argument.option->kind != OPTION_FLAG && !*equals && i + 1 < count && !looks_like_option(words[i + 1])) {
                argument.text = words[++i];
            }
            if (!check_value(&argument, arena, diag)) {
                return false;
            }
            ARRAY_PUSH(arena, &arguments->options, argument);
        }
    }
    return check_operands(command, arguments, diag);
}

void command_print_help(const Command *command, FILE *stream) {
    fprintf(stream, "usage: shoal %s%s%s [OPTION]...\n\n%s\n", command->name, command->operand ? " " : "",
            command->operand ? command->operand : "", command->doc);
    for (const Option *const *table = command->options; table && *table; table++) {
        fputc('\n', stream);
        for (const Option *option = *table; option->name; option++) {
            char usage[80];
            snprintf(usage, sizeof usage, "%s%s%s %s", option->alias ? option->alias : "", option->alias ? ", " : "",
                     option->name, option->value ? option->value : "");
            fprintf(stream, "  %-28s  %s\n", usage, option->doc);
        }
    }
    fprintf(stream, "  %-28s  %s\n", "-h, --help", "Print this help.");
}

const Argument *arguments_find(const Arguments *arguments, const char *name) {
    for (size_t i = arguments->options.count; i-- > 0;) {
        if (strcmp(arguments->options.items[i].option->name, name) == 0) {
            return &arguments->options.items[i];
        }
    }
    return NULL;
}

bool arguments_has(const Arguments *arguments, const char *name) {
    return arguments_find(arguments, name) != NULL;
}

const char *arguments_text(const Arguments *arguments, const char *name) {
    const Argument *argument = arguments_find(arguments, name);
    return argument ? argument->text : NULL;
}

double arguments_number(const Arguments *arguments, const char *name, double fallback) {
    const Argument *argument = arguments_find(arguments, name);
    return argument ? argument->numbers[0] : fallback;
}

const char **arguments_all(const Arguments *arguments, const char *name, Arena *arena, size_t *count) {
    const char **texts = ARENA_ARRAY(arena, const char *, arguments->options.count + 1);
    *count = 0;
    for (size_t i = 0; i < arguments->options.count; i++) {
        if (strcmp(arguments->options.items[i].option->name, name) == 0) {
            texts[(*count)++] = arguments->options.items[i].text;
        }
    }
    return texts;
}
