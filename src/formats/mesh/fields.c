#include "formats/mesh/fields.h"

#include "base/arena.h"
#include "base/number.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static bool ends_line(char character) {
    return character == '\n' || character == '\r';
}

static void skip_blanks(Fields *fields) {
    const char *text = fields->file->text;
    for (; fields->offset < fields->file->length && !ends_line(text[fields->offset]); fields->offset++) {
        const char *at = text + fields->offset;
        if (at[0] == '\\' && ends_line(at[1])) {
            fields->offset += at[1] == '\r' && at[2] == '\n' ? 2 : 1;
        } else if ((unsigned char)at[0] > ' ') {
            return;
        }
    }
}

bool fields_next_line(Fields *fields) {
    const char *text = fields->file->text;
    for (bool is_first = fields->offset == 0; fields->offset < fields->file->length; is_first = false) {
        while (!is_first && fields->offset < fields->file->length && !ends_line(text[fields->offset++])) {
        }
        skip_blanks(fields);
        if (fields->offset < fields->file->length && !ends_line(text[fields->offset]) && text[fields->offset] != '#') {
            return true;
        }
    }
    return false;
}

Place fields_next(Fields *fields) {
    skip_blanks(fields);
    const char *text = fields->file->text;
    size_t start = fields->offset;
    while (text[start] != '#' && (unsigned char)text[fields->offset] > ' ' &&
           !(text[fields->offset] == '\\' && ends_line(text[fields->offset + 1]))) {
        fields->offset++;
    }
    return (Place){fields->file, start, fields->offset - start};
}

const char *fields_rest(Fields *fields, Arena *arena) {
    skip_blanks(fields);
    const char *start = fields->file->text + fields->offset;
    size_t length = strcspn(start, "\r\n");
    fields->offset += length;
    while (length > 0 && (unsigned char)start[length - 1] <= ' ') {
        length--;
    }
    size_t quoted = length >= 2 && start[0] == '"' && memchr(start + 1, '"', length - 1) == start + length - 1;
    return arena_string(arena, start + quoted, length - 2 * quoted);
}

bool field_is(Place word, const char *text) {
    return strncasecmp(word.file->text + word.offset, text, word.length) == 0 && text[word.length] == '\0';
}

bool field_as_number(Place word, double *number) {
    const char *text = word.file->text + word.offset;
    if (number_parse(text, word.length, number)) {
        return true;
    }
    *number = NAN;
    size_t sign = word.length > 0 && (*text == '-' || *text == '+');
    return word.length >= sign + 3 && (strncasecmp(text + sign, "nan", 3) == 0 ||
                                       strncasecmp(text + sign, "inf", 3) == 0 || strncmp(text + sign, "1.#", 3) == 0);
}

int fields_some_numbers(Fields *fields, double *numbers, int most) {
    int count = 0;
    double number;
    for (Fields ahead = *fields; count < most && field_as_number(fields_next(&ahead), &number); *fields = ahead) {
        numbers[count++] = number;
    }
    return count;
}

int fields_numbers(Fields *fields, double *numbers, int least, int most) {
    int count = fields_some_numbers(fields, numbers, most);
    Place next = fields_next(fields);
    if (count == most || (count >= least && next.length == 0)) {
        return count;
    }
    bool has_comma = memchr(fields->file->text + next.offset, ',', next.length);
    diag_error(fields->diag, next, "expected a number%s",
               has_comma ? "; write it with a point and no comma, as in 0.5" : "");
    return -1;
}
