// The main file, Include and Import.
#include "formats/pbrt/parser.h"

#include "base/limits.h"

#include <sys/stat.h>

// A larger file's text is freed once it is read, and later messages about it give its name alone.
enum { LARGEST_KEPT_TEXT = 1 << 22, LARGEST_SHARED_TEXT = 1 << 14 };

typedef struct OpenFile {
    const struct OpenFile *includer;
    struct stat identity;
} OpenFile;

// WorldEnd, which pbrt-v4 refuses, is the last directive of a pbrt-v3 file.
static bool ends_like_v3(const SourceFile *source) {
    enum { TAIL = 1 << 16 };
    const char *text = source->text;
    const char *word = text + source->length - MIN(source->length, TAIL);
    for (word = strstr(word, "WorldEnd"); word; word = strstr(word + 1, "WorldEnd")) {
        const char *before = word;
        while (before > text && !strchr("\r\n#", before[-1])) {
            before--;
        }
        if (before == text || before[-1] != '#') {
            return true;
        }
    }
    return false;
}

bool parse_main_source(Parser *parser, const SourceFile *source) {
    parser->dialect = parser->options->dialect;
    if (parser->dialect == DIALECT_DETECT) {
        parser->dialect = ends_like_v3(source) ? DIALECT_V3 : DIALECT_V4; // the Film has the last word
    }
    return parse_with_variables(parser, source);
}

static bool check_nesting(const Parser *parser, const OpenFile *file, const char *path, Place place) {
    for (const OpenFile *outer = file->includer; outer; outer = outer->includer) {
        if (outer->identity.st_ino == file->identity.st_ino && outer->identity.st_dev == file->identity.st_dev) {
            return diag_error(parser->diag, place, "Include loop: '%s' includes itself", path);
        }
    }
    return parser->depth <= LIMIT_INCLUDE_DEPTH ||
           diag_error(parser->diag, place, "files are included more than %d deep", LIMIT_INCLUDE_DEPTH);
}

static bool parse_source(Parser *parser, const SourceFile *source, Place place) {
    OpenFile file = {.includer = parser->file};
    if (stat(source->name, &file.identity) == 0 && !check_nesting(parser, &file, source->name, place)) {
        return false;
    }
    parser->file = &file;
    parser->depth++;
    bool ok =
        parser->dialect == DIALECT_DETECT ? parse_main_source(parser, source) : parse_with_variables(parser, source);
    parser->depth--;
    parser->file = file.includer;
    return ok;
}

// A small file is kept under `name`, unless that is NULL, and not read again.
static bool read_and_parse(Parser *parser, const char *name, const char *path, Place place) {
    Arena *text_arena = arena_create(parser->arena);
    const SourceFile *read = file_read_text(path, text_arena, parser->diag, place);
    if (!read) {
        return false;
    }
    SourceFile *source = arena_copy(parser->arena, read, sizeof *read);
    source->name = arena_string(parser->arena, path, strlen(path));
    if (source->length <= LARGEST_SHARED_TEXT) {
        source->text = arena_string(parser->arena, source->text, source->length);
        arena_destroy(text_arena);
    }
    if (name && source->length <= LARGEST_KEPT_TEXT) {
        map_put(&parser->included, parser->arena, name, source);
    }
    bool includer_keeps_text = parser->keeps_text;
    parser->keeps_text = false;
    bool ok = parse_source(parser, source, place);
    if (source->length > LARGEST_KEPT_TEXT && !parser->keeps_text) {
        *source = (SourceFile){.name = source->name};
        arena_destroy(text_arena);
    }
    parser->keeps_text = includer_keeps_text;
    return ok;
}

bool parse_file(Parser *parser, const char *path, Place place) {
    return read_and_parse(parser, NULL, path, place);
}

// A bare name that is no file of the scene's may be one of Shoal's own sets of words.
static const char *find_in_library(const Parser *parser, const char *name) {
    if (!name[0] || strpbrk(name, "./\\")) {
        return NULL;
    }
    const char *own = finder_look_beside(&parser->load->finder, name).path;
    return own && !path_is_folder(own)
               ? NULL
               : file_find_bundled(arena_format(parser->arena, "shaders/%s.pbrt", name), parser->arena);
}

bool directive_include(Parser *parser) {
    Name name;
    if (!read_name(parser, "a file's name", parser->arena, &name)) {
        return false;
    }
    if (++parser->includes > LIMIT_INCLUDES) {
        return diag_error(parser->diag, name.place, "files are included more than %d times", LIMIT_INCLUDES);
    }
    const SourceFile *known = map_get(&parser->included, name.text);
    const char *library = find_in_library(parser, name.text);
    if (known) {
        return library || parse_source(parser, known, name.place); // its words are defined once
    }
    const char *path = finder_find(&parser->load->finder, library ? library : name.text, name.place);
    return path && read_and_parse(parser, name.text, path, name.place);
}

// An imported file starts from the current attributes, and leaves them as they were.
bool directive_import(Parser *parser) {
    Attributes saved = parser->state;
    saved.placement = placement_copy(&saved.placement, parser->arena);
    bool ok = directive_include(parser);
    parser->state = saved;
    return ok;
}
