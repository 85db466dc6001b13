#include "render/identity.h"

#include "base/text.h"

#include <string.h>
#include <zlib.h>

#define FILE_LINE "file "

enum { FILE_KEY_LENGTH = sizeof FILE_LINE - 1 + 8 };

const char *identity_of_files(const Inputs *inputs, Arena *arena) {
    Text text = text_start(arena);
    for (size_t i = 0; i < inputs->checksums.entries.count; i++) {
        const MapEntry *entry = &inputs->checksums.entries.items[i];
        const char *name = entry->value;
        text_format(&text, FILE_LINE "%s %.*s\n", entry->name, (int)strcspn(name, "\n"), name);
    }
    return text.chars;
}

bool identity_is_of_this_release(const char *identity) {
    static const char first_line[] = "Shoal version=" SHOAL_VERSION "\n";
    return strncmp(identity, first_line, strlen(first_line)) == 0;
}

static int line_length(const char *line) {
    return (int)strcspn(line, "\n");
}

static const char *next_line(const char *line) {
    line += line_length(line);
    return line + (*line != '\0');
}

static bool is_file_line(const char *line) {
    return strncmp(line, FILE_LINE, strlen(FILE_LINE)) == 0 && line_length(line) > FILE_KEY_LENGTH;
}

// The name on the first of `lines` whose checksum the others lack, or NULL.
static const char *file_missing_from(const char *others, const char *lines, Arena *arena) {
    Map known = {0};
    for (; is_file_line(others); others = next_line(others)) {
        map_put(&known, arena, arena_string(arena, others, FILE_KEY_LENGTH), &known);
    }
    for (; is_file_line(lines); lines = next_line(lines)) {
        if (!map_get(&known, arena_string(arena, lines, FILE_KEY_LENGTH))) {
            return arena_string(arena, lines + FILE_KEY_LENGTH + 1, line_length(lines) - FILE_KEY_LENGTH - 1);
        }
    }
    return NULL;
}

static const char *file_difference(const char *lines, const char *others, Arena *arena) {
    const char *changed = file_missing_from(lines, others, arena);
    if (changed) {
        return arena_format(arena, "the file '%s' has changed", changed);
    }
    const char *gone = file_missing_from(others, lines, arena);
    return gone ? arena_format(arena, "it was made with the file '%s', and this is not", gone) : NULL;
}

// A changed scene may change its settings too, so a file is named as well.
const char *identity_difference(const char *identity, const char *other, Arena *arena) {
    const char *setting = NULL;
    for (; (*identity && !is_file_line(identity)) || (*other && !is_file_line(other));
         identity = next_line(identity), other = next_line(other)) {
        int length = line_length(identity), other_length = line_length(other);
        int name = (int)strcspn(identity, "=\n");
        if (length == other_length && memcmp(identity, other, length) == 0) {
            continue;
        }
        if (name == length || strncmp(identity, other, name + 1) != 0) {
            return setting ? setting : "another version of Shoal made it";
        }
        setting = setting ? setting
                          : arena_format(arena, "its %.*s is %.*s, not %.*s", name, identity, length - name - 1,
                                         identity + name + 1, other_length - name - 1, other + name + 1);
    }
    const char *file = file_difference(identity, other, arena);
    return file && setting ? arena_format(arena, "%s, and %s", setting, file) : file ? file : setting;
}

// A sum, so that the order in which files were read does not matter.
uint32_t identity_digest(const char *identity) {
    uint32_t digest = 0;
    for (const char *line = identity; *line; line = next_line(line)) {
        digest += crc32_z(0, (const Bytef *)line, is_file_line(line) ? FILE_KEY_LENGTH : line_length(line));
    }
    return MAX(digest, 1);
}
