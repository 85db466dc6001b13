#include "base/diag.h"

#include "base/hash.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { WORDS_BYTES = 2048, MESSAGE_BYTES = 4096, EXCERPT_BEFORE = 70, EXCERPT_AFTER = 70 };

// One lock for all, because a zeroed Diag cannot hold one and standard error is shared anyway.
static pthread_mutex_t report_lock = PTHREAD_MUTEX_INITIALIZER;

// On the stack, so that running out of memory can be reported too. What does not fit is dropped.
typedef struct Message {
    char text[MESSAGE_BYTES];
    size_t length;
} Message;

static void append_bytes(Message *message, const char *bytes, size_t count) {
    if (count < sizeof message->text - message->length) {
        memcpy(message->text + message->length, bytes, count);
        message->length += count;
        message->text[message->length] = '\0';
    }
}

static void append(Message *message, const char *text) {
    append_bytes(message, text, strlen(text));
}

static bool is_continuation(char byte) {
    return ((uint8_t)byte & 0xC0) == 0x80;
}

// The length of the printable UTF-8 character at `text`, or 0 if there is none.
static size_t printable_length(const char *text, size_t available) {
    uint8_t first = (uint8_t)text[0];
    if (first < 0x80) {
        return first >= ' ' && first != 0x7F;
    }
    size_t length = first >= 0xF0 ? 4 : first >= 0xE0 ? 3 : 2;
    if (first < 0xC2 || first > 0xF4 || length > available) {
        return 0;
    }
    for (size_t i = 1; i < length; i++) {
        if (!is_continuation(text[i])) {
            return 0;
        }
    }
    bool is_control = first == 0xC2 && (uint8_t)text[1] < 0xA0;
    return is_control ? 0 : length;
}

// A stranger's file must not send commands to the terminal. Returns the number of characters.
static size_t append_printable(Message *message, const char *text, size_t length) {
    size_t characters = 0;
    for (size_t at = 0; at < length; characters++) {
        size_t step = printable_length(text + at, length - at);
        if (step) {
            append_bytes(message, text + at, step);
        } else {
            append(message, text[at] == '\t' || text[at] == '\r' ? " " : text[at] == '\n' ? "\n" : "?");
        }
        at += MAX(step, 1);
    }
    return characters;
}

static bool is_line_end(char byte) {
    return byte == '\n' || byte == '\r';
}

static size_t original_offset(const SourceFile *file, size_t offset, bool is_end) {
    const Splice *splice = file->splices;
    while (splice + 1 < file->splices + file->splice_count && splice[1].offset + is_end <= offset) {
        splice++;
    }
    size_t end = splice->offset + splice->length;
    return offset >= end ? splice->original_offset + splice->original_length + (offset - end)
                         : splice->original_offset + (is_end ? splice->original_length : 0);
}

Place place_as_written(Place place) {
    if (!place.file || !place.file->original) {
        return place;
    }
    size_t start = original_offset(place.file, place.offset, false);
    size_t end = original_offset(place.file, place.offset + place.length, true);
    return (Place){place.file->original, start, MAX(start, end) - start};
}

void place_find_line(Place place, size_t *line, size_t *column) {
    const char *text = place.file->text;
    *line = *column = 1;
    for (size_t at = 0; at < place.offset; at++) {
        if (is_line_end(text[at])) {
            *line += text[at] == '\n' || text[at + 1] != '\n';
            *column = 1;
        } else {
            *column += !is_continuation(text[at]);
        }
    }
}

static void append_line_and_column(Message *message, Place place) {
    size_t line, column;
    place_find_line(place, &line, &column);
    char numbers[48];
    snprintf(numbers, sizeof numbers, ":%zu:%zu", line, column);
    append(message, numbers);
}

// The line with a caret under it. A mesh on one line is cut to the part around the place.
static void append_excerpt(Message *message, const SourceFile *file, size_t offset, size_t length) {
    const char *text = file->text;
    size_t start = offset, end = offset;
    while (start > 0 && !is_line_end(text[start - 1]) && offset - start < EXCERPT_BEFORE) {
        start--;
    }
    while (end < file->length && !is_line_end(text[end]) && end - offset < EXCERPT_AFTER) {
        end++;
    }
    if (start == end) {
        return;
    }
    const char *lead = start > 0 && !is_line_end(text[start - 1]) ? "..." : "";
    size_t marked = MIN(length, end - offset);
    append(message, "\n    ");
    append(message, lead);
    size_t indent = strlen(lead) + append_printable(message, text + start, offset - start);
    size_t width = append_printable(message, text + offset, marked);
    append_printable(message, text + offset + marked, end - offset - marked);
    append(message, end < file->length && !is_line_end(text[end]) ? "...\n    " : "\n    ");
    for (size_t i = 0; i < indent + MAX(width, 1); i++) {
        append(message, i < indent ? " " : i == indent ? "^" : "~");
    }
}

static void deliver(const Diag *diag, Severity severity, Place place, const char *words) {
    static const char *const labels[] = {"note: ", "warning: ", "error: "};
    place = place_as_written(place);
    const SourceFile *file = place.file;
    size_t offset = file ? MIN(place.offset, file->length) : 0;
    Message message = {0};
    if (file) {
        append_printable(&message, file->name, strnlen(file->name, WORDS_BYTES / 2));
        if (file->text) {
            append_line_and_column(&message, (Place){file, offset});
        }
        append(&message, ": ");
    }
    append(&message, labels[severity]);
    append_printable(&message, words, strlen(words));
    if (file && file->text) {
        append_excerpt(&message, file, offset, place.length);
    }
    if (diag->sink) {
        diag->sink(diag->user, severity, message.text);
    } else {
        fprintf(stderr, "%s\n", message.text);
    }
}

// False if these words were said before, or too many others were.
static bool remember_warning(Diag *diag, const char *words) {
    uint64_t hash = hash_text(words) | 1; // 0 marks a free place
    for (size_t i = 0; i < COUNT_OF(diag->warned) && diag->warned[i] != hash; i++) {
        if (diag->warned[i] == 0) {
            diag->warned[i] = hash;
            if (i + 1 == COUNT_OF(diag->warned)) {
                deliver(diag, SEVERITY_NOTE, NO_PLACE, "too many warnings: the next is the last to be shown");
            }
            return true;
        }
    }
    return false;
}

__attribute__((format(printf, 4, 0))) static void report(Diag *diag, Severity severity, Place place, const char *format,
                                                         va_list arguments) {
    char words[WORDS_BYTES];
    vsnprintf(words, sizeof words, format, arguments);
    if (diag->lenient_for) {
        diag = diag->lenient_for;
        severity = SEVERITY_WARNING;
    }
    pthread_mutex_lock(&report_lock);
    if (severity != SEVERITY_WARNING || remember_warning(diag, words)) {
        if (severity == SEVERITY_WARNING && diag->strict) {
            severity = SEVERITY_ERROR;
        }
        diag->errors += severity == SEVERITY_ERROR;
        diag->warnings += severity == SEVERITY_WARNING;
        deliver(diag, severity, place, words);
    }
    pthread_mutex_unlock(&report_lock);
}

static void say_nothing(void *user, Severity severity, const char *message) {
    (void)user, (void)severity, (void)message;
}

Diag diag_silent(void) {
    return (Diag){.sink = say_nothing};
}

bool diag_error(Diag *diag, Place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(diag, SEVERITY_ERROR, place, format, arguments);
    va_end(arguments);
    return false;
}

void diag_warning(Diag *diag, Place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(diag, SEVERITY_WARNING, place, format, arguments);
    va_end(arguments);
}

void diag_note(Diag *diag, Place place, const char *format, ...) {
    if (diag->quiet) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    report(diag, SEVERITY_NOTE, place, format, arguments);
    va_end(arguments);
}
