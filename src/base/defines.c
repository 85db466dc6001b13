#include "base/defines.h"

#include "base/limits.h"
#include "base/suggest.h"
#include "base/text.h"
#include "base/tokens.h"

#include <stdlib.h>
#include <string.h>

#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-."

static Define *find_or_add(Defines *defines, const char *name, const char *value, Place place) {
    if (!name[0] || name[strspn(name, NAME_LETTERS)]) {
        diag_error(defines->diag, place, "'%.60s' is no name for a variable: use letters, digits and _", name);
        return NULL;
    }
    if (strlen(value) > LIMIT_DEFINE_BYTES) {
        diag_error(defines->diag, place, "the value of '%.60s' is over the limit of %d bytes", name,
                   LIMIT_DEFINE_BYTES);
        return NULL;
    }
    if (!map_get(&defines->names, name)) {
        map_put(&defines->names, defines->arena, name, ARENA_NEW(defines->arena, Define));
    }
    return map_get(&defines->names, name);
}

static const char *trimmed(const char *text, size_t length, Arena *arena) {
    for (; length > 0 && strchr(" \t\r\n", text[length - 1]); length--) {
    }
    size_t blanks = MIN(strspn(text, " \t\r\n"), length);
    return arena_string(arena, text + blanks, length - blanks);
}

bool defines_give(Defines *defines, const char *setting) {
    const char *equals = strchr(setting, '=');
    if (!equals) {
        return diag_error(defines->diag, NO_PLACE, "-D needs NAME=VALUE, not '%.60s'", setting);
    }
    const char *value = trimmed(equals + 1, strlen(equals + 1), defines->arena);
    Define *define = find_or_add(defines, trimmed(setting, equals - setting, defines->arena), value, NO_PLACE);
    if (define) {
        define->given = value;
    }
    return define != NULL;
}

bool defines_set(Defines *defines, const char *name, const char *value, int depth, Place place) {
    Define *define = find_or_add(defines, name, value, place);
    if (define && (!define->own || depth <= define->depth)) {
        define->own = value;
        define->depth = depth;
    }
    return define != NULL;
}

// Suggests among those that the scene knows.
static const char *hint_for(const Defines *defines, const char *name, bool must_be_used) {
    Suggester suggester = {.wrong = name};
    bool has_any = false;
    for (size_t i = 0; i < defines->names.entries.count; i++) {
        const MapEntry *entry = &defines->names.entries.items[i];
        if (!must_be_used || ((const Define *)entry->value)->is_used) {
            suggest_offer(&suggester, entry->name);
            has_any = true;
        }
    }
    return has_any && (must_be_used || suggest_is_near(&suggester))
               ? arena_format(defines->arena, "%s", suggest_hint(&suggester))
               : NULL;
}

typedef struct Expansion {
    Defines *defines;
    const SourceFile *file;
    size_t copied; // of the file
    Text text;
    ARRAY(Splice) splices;
} Expansion;

// In a string, a value's quotes stay inside it.
static void splice(Expansion *expansion, Place place, const char *value, bool is_string) {
    Text *text = &expansion->text;
    text_add_bytes(text, expansion->file->text + expansion->copied, place.offset - expansion->copied);
    size_t start = text->length;
    for (const char *at = value; *at; at++) {
        text_add(text, is_string && (*at == '"' || (*at == '\\' && strchr("\\\"", at[1]))) ? "\\" : "");
        text_add_bytes(text, at, 1);
    }
    ARRAY_PUSH(text->arena, &expansion->splices, (Splice){start, text->length - start, place.offset, place.length});
    expansion->copied = place.offset + place.length;
    expansion->defines->bytes_added += text->length - start + sizeof(Splice);
}

static bool put_value(Expansion *expansion, size_t at, size_t end, bool is_string) {
    Defines *defines = expansion->defines;
    const char *start = expansion->file->text + at + strlen("${");
    size_t length = strspn(start, NAME_LETTERS);
    Place place = {expansion->file, at, MIN(length + strlen("${}"), end - at)};
    if (length == 0 || start[length] != '}') {
        return diag_error(defines->diag, place, "expected a name and }, as in ${depth}; for a plain ${, write $${");
    }
    const char *name = arena_string(defines->arena, start, length);
    Define *define = map_get(&defines->names, name);
    if (!define) {
        const char *hint = hint_for(defines, name, false);
        return diag_error(defines->diag, place, "'%.60s' is not defined%s", name,
                          hint ? hint
                               : arena_format(defines->arena,
                                              "; put Define \"%s\" \"VALUE\" before this, or give -D %s=VALUE", name,
                                              name));
    }
    if (!is_string && strchr(define_value(define), '#')) {
        return diag_error(defines->diag, place, "the value of '%.60s' has a #, which would start a comment here", name);
    }
    define->is_used = true;
    splice(expansion, place, define_value(define), is_string);
    return defines->bytes_added <= LIMIT_DEFINED_BYTES ||
           diag_error(defines->diag, place, "variables add more than %d MiB to this scene", LIMIT_DEFINED_BYTES >> 20);
}

static bool expand_token(Expansion *expansion, Place token, bool is_string) {
    const char *text = expansion->file->text;
    size_t end = token.offset + token.length;
    for (size_t at = token.offset; at + 1 < end; at = MAX(at + 1, expansion->copied)) {
        if (strncmp(text + at, "$${", 3) == 0) {
            splice(expansion, (Place){token.file, at, 3}, "${", false);
        } else if (strncmp(text + at, "${", 2) == 0 && !put_value(expansion, at, end, is_string)) {
            return false;
        }
    }
    return true;
}

const SourceFile *defines_expand(Defines *defines, Place stretch, bool is_string) {
    const SourceFile *file = stretch.file;
    size_t end = stretch.offset + stretch.length;
    Expansion expansion = {defines, file, stretch.offset, text_start(defines->arena)};
    splice(&expansion, (Place){file, stretch.offset}, "", false);
    bool ok = !is_string || expand_token(&expansion, stretch, true);
    Tokens tokens = {file, stretch.offset};
    for (Place token; ok && !is_string && tokens.offset < end && (token = tokens_skip(&tokens)).length > 0;) {
        ok = expand_token(&expansion, token, file->text[token.offset] == '"');
    }
    if (!ok) {
        return NULL;
    }
    text_add_bytes(&expansion.text, file->text + expansion.copied, end - expansion.copied);
    SourceFile made = {file->name, expansion.text.chars,    expansion.text.length,
                       file,       expansion.splices.items, expansion.splices.count};
    return arena_copy(defines->arena, &made, sizeof made);
}

bool defines_check_used(const Defines *defines) {
    for (size_t i = 0; i < defines->names.entries.count; i++) {
        const MapEntry *entry = &defines->names.entries.items[i];
        const Define *define = entry->value;
        if (define->given && !define->is_used) {
            const char *hint = hint_for(defines, entry->name, true);
            return diag_error(defines->diag, NO_PLACE, "-D %.60s has no effect, as the input has no ${%.60s}%s",
                              entry->name, entry->name, hint ? hint : "");
        }
    }
    return true;
}

static int compare_entries(const void *a, const void *b) {
    return strcmp(((const MapEntry *)a)->name, ((const MapEntry *)b)->name);
}

const char *defines_describe(const Defines *defines, Arena *arena) {
    size_t count = defines->names.entries.count;
    if (count == 0) {
        return "unset";
    }
    MapEntry *sorted = arena_copy(arena, defines->names.entries.items, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_entries);
    Text text = text_start(arena);
    for (size_t i = 0; i < count; i++) {
        const Define *define = sorted[i].value;
        if (define->is_used) {
            text_format(&text, "%s%s=%s", text.length ? " " : "", sorted[i].name, define_value(define));
        }
    }
    for (char *line_end = text.chars; (line_end = strchr(line_end, '\n'));) {
        *line_end = '\r';
    }
    return text.length ? text.chars : "unset";
}
