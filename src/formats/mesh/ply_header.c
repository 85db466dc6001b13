#include "formats/mesh/ply.h"
#include "formats/mesh/ply_file.h"

#include "base/limits.h"
#include "formats/mesh/fields.h"

#include <ctype.h>
#include <strings.h>

enum { MOST_WORDS = 5, MOST_HEADER_LINES = 100000 };

typedef struct Line {
    const char *words[MOST_WORDS]; // in lower case; "" where there is none
    Place place;
} Line;

bool ply_recognise(Bytes start) {
    return start.size > 3 && strncasecmp((const char *)start.data, "ply", 3) == 0 && isspace(start.data[3]);
}

// Stops before the line's end.
static Line read_line(PlyFile *file) {
    const char *text = file->source.text;
    size_t start = file->reader.offset + strspn(text + file->reader.offset, " \t\r\n");
    size_t length = strcspn(text + start, "\r\n");
    file->reader.offset = start + length;

    Line line = {.place = {&file->source, start, length}};
    char *copy = arena_string(file->scratch, text + start, length);
    for (size_t i = 0; i < length; i++) {
        copy[i] = (char)tolower((unsigned char)copy[i]);
    }
    char *rest = NULL;
    for (int i = 0; i < MOST_WORDS; i++) {
        const char *word = strtok_r(i == 0 ? copy : NULL, " \t", &rest);
        line.words[i] = word ? word : "";
    }
    return line;
}

static bool parse_type(PlyFile *file, const Line *line, int word, PlyType *type) {
    static const char *const names[PLY_TYPES][2] = {
        {"char", "int8"}, {"uchar", "uint8"}, {"short", "int16"},   {"ushort", "uint16"},
        {"int", "int32"}, {"uint", "uint32"}, {"float", "float32"}, {"double", "float64"},
    };
    for (int i = 0; i < PLY_TYPES; i++) {
        if (strcmp(line->words[word], names[i][0]) == 0 || strcmp(line->words[word], names[i][1]) == 0) {
            *type = (PlyType)i;
            return true;
        }
    }
    return diag_error(file->diag, line->place, "unknown type of PLY property '%.40s'", line->words[word]);
}

static bool parse_property(PlyFile *file, const Line *line) {
    if (file->elements.count == 0) {
        return diag_error(file->diag, line->place, "a PLY property must come after its element");
    }
    PlyProperty property = {.is_list = strcmp(line->words[1], "list") == 0};
    int type_word = property.is_list ? 3 : 1;
    if ((property.is_list && !parse_type(file, line, 2, &property.count_type)) ||
        !parse_type(file, line, type_word, &property.type)) {
        return false;
    }
    property.name = line->words[type_word + 1];
    PlyElement *element = &file->elements.items[file->elements.count - 1];
    property.follows_another = element->properties.count > 0;
    ARRAY_PUSH(file->scratch, &element->properties, property);
    return true;
}

static bool parse_element(PlyFile *file, const Line *line) {
    double count = 0;
    if (!number_parse(line->words[2], strlen(line->words[2]), &count) || count < 0 || count != floor(count)) {
        return diag_error(file->diag, line->place, "a PLY element needs a name and a count");
    }
    if (count > LIMIT_MESH_ELEMENTS) {
        return diag_error(file->diag, line->place, "too many elements; the limit is %d", LIMIT_MESH_ELEMENTS);
    }
    ARRAY_PUSH(file->scratch, &file->elements, (PlyElement){.name = line->words[1], .count = (size_t)count});
    return true;
}

static bool parse_format(PlyFile *file, const Line *line) {
    file->is_text = strcmp(line->words[1], "ascii") == 0;
    file->reader.big_endian = strcmp(line->words[1], "binary_big_endian") == 0;
    if (!file->is_text && !file->reader.big_endian && strcmp(line->words[1], "binary_little_endian") != 0) {
        return diag_error(file->diag, line->place,
                          "unknown PLY format; expected ascii, binary_little_endian or binary_big_endian");
    }
    return true;
}

// Binary data may itself begin with a line feed, so the last line is taken to end as the first one does.
static void skip_last_line_end(PlyFile *file, bool is_crlf) {
    const char *end = file->source.text + file->reader.offset;
    bool is_pair = end[0] == '\r' && end[1] == '\n' && is_crlf;
    reader_take(&file->reader, is_pair ? 2 : MIN(1, reader_left(&file->reader)), 1);
}

bool ply_read_header(PlyFile *file, Arena *arena) {
    if (!ply_recognise(file->reader.bytes)) {
        return PLY_ERROR(file, "not a PLY file: it does not begin with 'ply'");
    }

    read_line(file);
    bool is_crlf = strncmp(file->source.text + file->reader.offset, "\r\n", 2) == 0;
    bool has_format = false;
    bool ok = true;
    for (int i = 0; ok && i < MOST_HEADER_LINES; i++) {
        Line line = read_line(file);
        if (line.place.length == 0) {
            break;
        }
        // Any other line is a comment: tools also write "obj_info", and remarks with no keyword.
        if (strcmp(line.words[0], "format") == 0) {
            has_format = true;
            ok = parse_format(file, &line);
        } else if (strcmp(line.words[0], "element") == 0) {
            ok = parse_element(file, &line);
        } else if (strcmp(line.words[0], "property") == 0) {
            ok = parse_property(file, &line);
        } else if (strcmp(line.words[0], "comment") == 0 && strcmp(line.words[1], "texturefile") == 0) {
            Fields words = {&file->source, line.place.offset};
            fields_next(&words);
            fields_next(&words);
            ARRAY_PUSH(arena, &file->pictures->names, fields_rest(&words, arena));
        } else if (strcmp(line.words[0], "end_header") == 0) {
            skip_last_line_end(file, is_crlf);
            return has_format || PLY_ERROR(file, "the PLY header has no 'format' line");
        }
    }
    return ok && PLY_ERROR(file, "the PLY file is truncated: its header has no 'end_header'");
}
