#include "formats/mesh/ply_file.h"

#include "formats/mesh/fields.h"

#include <math.h>

size_t ply_type_size(PlyType type) {
    static const uint8_t sizes[PLY_TYPES] = {1, 1, 2, 2, 4, 4, 4, 8};
    return sizes[type];
}

static double text_number(PlyFile *file) {
    Reader *reader = &file->reader;
    const uint8_t *text = reader->bytes.data;
    size_t start = reader->offset;
    while (start < reader->bytes.size && text[start] <= ' ') {
        start++;
    }
    size_t end = start;
    while (end < reader->bytes.size && text[end] > ' ') {
        end++;
    }
    reader->offset = end;
    double number = 0;
    if (field_as_number((Place){&file->source, start, end - start}, &number)) {
        return number;
    }
    if (!reader->overrun && end > start) {
        file->bad_number = (Place){&file->source, start, end - start};
    }
    reader->overrun = true;
    return 0;
}

double ply_number(PlyFile *file, PlyType type) {
    if (file->is_text) {
        return text_number(file);
    }
    switch (type) {
    case PLY_I8:
        return (int8_t)reader_u8(&file->reader);
    case PLY_U8:
        return reader_u8(&file->reader);
    case PLY_I16:
        return reader_i16(&file->reader);
    case PLY_U16:
        return reader_u16(&file->reader);
    case PLY_I32:
        return reader_i32(&file->reader);
    case PLY_U32:
        return reader_u32(&file->reader);
    case PLY_F32:
        return reader_f32(&file->reader);
    default:
        return reader_f64(&file->reader);
    }
}

size_t ply_list_length(PlyFile *file, const PlyProperty *list) {
    double length = ply_number(file, list->count_type);
    if (!(length >= 0 && length <= (double)reader_left(&file->reader))) {
        file->reader.overrun = true;
        return 0;
    }
    return (size_t)length;
}

static bool is_at_line_end(const PlyFile *file) {
    const char *text = file->source.text + file->reader.offset;
    text += strspn(text, " \t");
    return *text == '\r' || *text == '\n' || *text == '\0';
}

void ply_skip(PlyFile *file, const PlyProperty *property) {
    if (property->is_list && file->is_text && is_at_line_end(file) && property->follows_another) {
        return; // Blender declares a list on loose vertices, and never writes it
    }
    size_t count = property->is_list ? ply_list_length(file, property) : 1;
    for (size_t i = 0; i < count && !file->reader.overrun; i++) {
        ply_number(file, property->type);
    }
}

bool ply_check(PlyFile *file, const PlyElement *element) {
    if (file->bad_number.file) {
        return diag_error(file->diag, file->bad_number, "expected a number of the PLY element '%.40s'", element->name);
    }
    return !file->reader.overrun ||
           PLY_ERROR(file, "the PLY file is truncated: it ends before the last of its %zu '%.40s' elements",
                     element->count, element->name);
}

bool ply_check_room(PlyFile *file, const PlyElement *element) {
    size_t least_bytes = 0;
    for (size_t i = 0; i < element->properties.count; i++) {
        const PlyProperty *property = &element->properties.items[i];
        least_bytes += file->is_text ? 1 : ply_type_size(property->is_list ? property->count_type : property->type);
    }
    file->reader.overrun |= least_bytes * element->count > reader_left(&file->reader);
    return ply_check(file, element);
}
