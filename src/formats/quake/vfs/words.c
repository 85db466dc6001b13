#include "formats/quake/vfs/words.h"

#include "base/tokens.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

static const double LARGEST_NUMBER = 1e9; // so that no sum or product of a few overflows

Words words_open(Bytes text) {
    const char *start = text.size > 0 ? (const char *)text.data : "";
    const char *end = start + strnlen(start, text.size);
    return (Words){end - start >= 3 && memcmp(start, "\xef\xbb\xbf", 3) == 0 ? start + 3 : start, end};
}

static bool looks_at(const Words *words, const char *pair) {
    return words->end - words->at >= 2 && words->at[0] == pair[0] && words->at[1] == pair[1];
}

static bool is_line_end(char c) {
    return c == '\n' || c == '\r';
}

static void skip_comment(Words *words) {
    if (looks_at(words, "//")) {
        while (words->at < words->end && !is_line_end(*words->at)) {
            words->at++;
        }
        return;
    }
    const char *close = memmem(words->at + 2, (size_t)(words->end - words->at - 2), "*/", 2);
    words->at = close ? close + 2 : words->end;
}

// False if the text, or the line that it must keep to, ends first.
static bool skip_space(Words *words, bool within_line) {
    while (words->at < words->end && !(within_line && is_line_end(*words->at))) {
        if (looks_at(words, "//") || looks_at(words, "/*")) {
            skip_comment(words);
        } else if ((unsigned char)*words->at <= ' ') {
            words->at++;
        } else {
            return true;
        }
    }
    return false;
}

static Word take(Words *words) {
    const char *start = words->at++;
    if (*start == '"') {
        const char *close = memchr(words->at, '"', (size_t)(words->end - words->at));
        words->at = close ? close + 1 : words->end;
        return (Word){start + 1, (size_t)((close ? close : words->end) - start - 1), true};
    }
    bool stands_alone = strchr("{}()", *start) != NULL;
    while (!stands_alone && words->at < words->end && (unsigned char)*words->at > ' ' && !looks_at(words, "//")) {
        words->at++;
    }
    return (Word){start, (size_t)(words->at - start)};
}

Word words_next(Words *words) {
    return skip_space(words, false) ? take(words) : (Word){0};
}

Word words_next_on_line(Words *words) {
    return skip_space(words, true) ? take(words) : (Word){0};
}

bool word_is(Word word, const char *text) {
    return word.text && !word.is_quoted && word.length == strlen(text) &&
           strncasecmp(word.text, text, word.length) == 0;
}

float word_number(Word word) {
    double number = 0;
    return word.text && number_scan(word.text, word.length, &number) && fabs(number) < LARGEST_NUMBER ? (float)number
                                                                                                      : 0;
}

int words_numbers(const char *text, float *numbers, int most) {
    int count = 0;
    for (; count < most; count++) {
        text += strspn(text, " \t,():");
        double number = 0;
        size_t length = number_scan(text, strlen(text), &number);
        if (length == 0 || !(fabs(number) < LARGEST_NUMBER)) {
            break;
        }
        numbers[count] = (float)number;
        text += length;
    }
    return count;
}

char *words_plain_name(const char *name, Arena *arena) {
    char *plain = arena_string(arena, name, strlen(name));
    size_t length = 0;
    for (const char *c = name; *c; c++) {
        if (*c != '/' && *c != '\\') {
            plain[length++] = (char)((unsigned char)*c < 128 ? tolower(*c) : *c);
        } else if (length > 0 && plain[length - 1] != '/') {
            plain[length++] = '/';
        }
    }
    plain[length] = '\0';
    return plain;
}

const char *words_last_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *words_without_extension(const char *name, Arena *arena) {
    const char *dot = strrchr(words_last_name(name), '.');
    return arena_string(arena, name, dot ? (size_t)(dot - name) : strlen(name));
}

bool words_start_with(const char *text, const char *prefix) {
    return strncasecmp(text, prefix, strlen(prefix)) == 0;
}
