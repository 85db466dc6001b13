// Reads the lines of an OBJ file.
#include "formats/mesh/obj.h"

#include "base/limits.h"
#include "formats/mesh/fields.h"

typedef struct Parser {
    Obj *obj;
    Fields fields;
    ObjPart wanted;
    bool has_objects;               // whose names then win over those of groups
    Map parts;                      // from both names to its number
    uint32_t part, smoothing_group; // the first is UINT32_MAX until a face needs it
    ObjCorner highest;
    Place highest_places[3];
} Parser;

static bool read_vertex(Parser *parser) {
    Obj *obj = parser->obj;
    double numbers[7];
    int count = fields_numbers(&parser->fields, numbers, 3, COUNT_OF(numbers));
    for (int i = 0; i < 3 && count > 0; i++) {
        while (count >= 6 && obj->colors.count < obj->positions.count) {
            ARRAY_PUSH(obj->scratch, &obj->colors, -1);
        }
        ARRAY_PUSH(obj->scratch, &obj->positions, numbers[i]);
        if (count >= 6) {
            ARRAY_PUSH(obj->scratch, &obj->colors, (float)numbers[3 + i]);
        }
    }
    return count > 0;
}

static bool read_floats(Parser *parser, bool is_normal) {
    double numbers[3] = {0};
    int size = is_normal ? 3 : 2;
    __typeof__(parser->obj->uvs) *list = is_normal ? &parser->obj->normals : &parser->obj->uvs;
    bool ok = fields_numbers(&parser->fields, numbers, is_normal ? 3 : 1, size) > 0;
    for (int i = 0; i < size; i++) {
        ARRAY_PUSH(parser->obj->scratch, list, fabs(numbers[i]) < 1e30 ? (float)numbers[i] : 0);
    }
    return ok;
}

// As "1", "1/2", "1//3" or "1/2/3". A negative number counts back from the latest.
static bool read_corner(Parser *parser, Place word, ObjCorner *corner) {
    const Obj *obj = parser->obj;
    const size_t counts[] = {obj->positions.count / 3, obj->uvs.count / 2, obj->normals.count / 3};
    uint32_t *const numbers[] = {&corner->vertex, &corner->uv, &corner->normal};
    uint32_t *const highest[] = {&parser->highest.vertex, &parser->highest.uv, &parser->highest.normal};
    const char *text = word.file->text + word.offset, *end = text + word.length;
    *corner = (ObjCorner){0};
    for (size_t i = 0; i < COUNT_OF(counts) && text < end; i++) {
        bool is_negative = *text == '-';
        int64_t number = 0;
        for (text += is_negative || *text == '+'; *text >= '0' && *text <= '9' && number < UINT32_MAX / 10; text++) {
            number = 10 * number + *text - '0';
        }
        number = is_negative ? (int64_t)counts[i] + 1 - number : number;
        if ((text < end && *text++ != '/') || (number <= 0 && (i == 0 || is_negative))) {
            return diag_error(parser->fields.diag, word,
                              "expected the numbers of a vertex, from 1, as in 7, 7/2 or 7/2/5");
        }
        *numbers[i] = (uint32_t)number;
        parser->highest_places[i] = number > *highest[i] ? word : parser->highest_places[i];
        *highest[i] = MAX(*highest[i], *numbers[i]);
    }
    return true;
}

static uint32_t current_part(Parser *parser) {
    Obj *obj = parser->obj;
    if (parser->part == UINT32_MAX) {
        const char *key = arena_format(obj->scratch, "%s\n%s", parser->wanted.name ? parser->wanted.name : "",
                                       parser->wanted.material ? parser->wanted.material : "\n");
        const uint32_t *known = map_get(&parser->parts, key);
        parser->part = known ? *known : obj->parts.count;
        if (!known) {
            map_put(&parser->parts, obj->scratch, key, arena_copy(obj->scratch, &parser->part, sizeof parser->part));
            ARRAY_PUSH(obj->scratch, &obj->parts, parser->wanted);
        }
    }
    return parser->part;
}

static bool read_face(Parser *parser) {
    Obj *obj = parser->obj;
    ObjFace face = {0, current_part(parser), parser->smoothing_group};
    for (Place word = fields_next(&parser->fields); word.length > 0; word = fields_next(&parser->fields), face.size++) {
        ObjCorner corner;
        if (!read_corner(parser, word, &corner)) {
            return false;
        }
        obj->parts.items[face.part].has_uvs |= corner.uv > 0;
        obj->lacks_normals |= corner.normal == 0;
        obj->has_flat_faces_only &= corner.normal == 0 && face.smoothing_group == 0;
        ARRAY_PUSH(obj->scratch, &obj->corners, corner);
    }
    ARRAY_PUSH(obj->scratch, &obj->faces, face);
    return true;
}

static bool read_line(Parser *parser) {
    ObjCorner corner, last = {0};
    for (Place word = fields_next(&parser->fields); word.length > 0;
         word = fields_next(&parser->fields), last = corner) {
        if (!read_corner(parser, word, &corner)) {
            return false;
        }
        if (last.vertex > 0) {
            ARRAY_PUSH(parser->obj->scratch, &parser->obj->lines, last.vertex - 1);
            ARRAY_PUSH(parser->obj->scratch, &parser->obj->lines, corner.vertex - 1);
        }
    }
    return true;
}

static void read_state(Parser *parser, Place key) {
    Obj *obj = parser->obj;
    Fields *fields = &parser->fields;
    parser->has_objects |= field_is(key, "o");
    if (field_is(key, "usemtl") || field_is(key, parser->has_objects ? "o" : "g")) {
        const char *name = fields_rest(fields, obj->scratch);
        *(field_is(key, "usemtl") ? &parser->wanted.material : &parser->wanted.name) = name[0] ? name : NULL;
        parser->part = UINT32_MAX;
    } else if (field_is(key, "mtllib")) {
        ARRAY_PUSH(obj->scratch, &obj->libraries, fields_rest(fields, obj->scratch));
    } else if (field_is(key, "s")) {
        double number;
        Place group = fields_next(fields);
        parser->smoothing_group = field_as_number(group, &number) && number >= 0 && number < UINT32_MAX
                                      ? (uint32_t)number
                                      : field_is(group, "on");
        obj->has_smoothing_groups = true;
    } else if (field_is(key, "surf") || field_is(key, "curv")) {
        diag_warning(fields->diag, obj->request->place,
                     "the free-form curves and surfaces of '%s' are left out; export it as polygons",
                     obj->request->path);
    }
}

// Some programs number the uvs or normals of a file that has none.
static bool check_numbers(const Parser *parser) {
    const Obj *obj = parser->obj;
    const size_t counts[] = {obj->positions.count / 3, obj->uvs.count / 2, obj->normals.count / 3};
    const size_t highest[] = {parser->highest.vertex, parser->highest.uv, parser->highest.normal};
    static const char *const kinds[] = {"vertex", "uv", "normal"};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        if (highest[i] > counts[i] && (i == 0 || counts[i] > 0)) {
            return diag_error(parser->fields.diag, parser->highest_places[i],
                              "this names %s %zu, but the file has only %zu", kinds[i], highest[i], counts[i]);
        }
    }
    return (counts[0] <= LIMIT_MESH_ELEMENTS && obj->corners.count <= 3 * (size_t)LIMIT_MESH_ELEMENTS) ||
           model_error(obj->request, "it is past the limit of %d vertices or triangles", LIMIT_MESH_ELEMENTS);
}

bool obj_parse(const SourceFile *file, Obj *obj) {
    Parser parser = {obj, {file, .diag = obj->request->load->diag}, .part = UINT32_MAX};
    obj->has_flat_faces_only = true;
    bool ok = true;
    while (ok && fields_next_line(&parser.fields)) {
        Place key = fields_next(&parser.fields);
        if (field_is(key, "v")) {
            ok = read_vertex(&parser);
        } else if (field_is(key, "f") || field_is(key, "fo")) {
            ok = read_face(&parser);
        } else if (field_is(key, "vt") || field_is(key, "vn")) {
            ok = read_floats(&parser, field_is(key, "vn"));
        } else if (field_is(key, "l")) {
            ok = read_line(&parser);
        } else {
            read_state(&parser, key);
        }
    }
    obj->has_flat_faces_only &= obj->has_smoothing_groups;
    obj->lacks_normals |= obj->normals.count == 0;
    return ok && check_numbers(&parser);
}
