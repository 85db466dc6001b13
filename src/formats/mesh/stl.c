// Reads STL files, text or binary. A facet is flat, so its stored normal, which is often stale, is not read.
#include "formats/mesh/fields.h"
#include "formats/mesh/scans.h"

#include "base/limits.h"
#include "base/reader.h"
#include "shapes/corners.h"

enum { HEADER_BYTES = 80, FACETS_AT = HEADER_BYTES + 4, FACET_BYTES = 50, COLOR_BIT = 1 << 15 };

typedef struct Facets {
    ARRAY(double) positions;
    float *colors; // from 0 to 1, for each corner; or NULL
} Facets;

static size_t stated_count(Bytes file) {
    return reader_u32(&(Reader){file, MIN(HEADER_BYTES, file.size)});
}

// A binary file's header may start with "solid" too.
static bool is_text(Bytes file, Bytes text) {
    bool has_binary_size = file.size >= FACETS_AT && FACETS_AT + stated_count(file) * FACET_BYTES == file.size;
    return !has_binary_size && !memchr(text.data, '\0', MIN(text.size, 4 * (size_t)FACETS_AT)) &&
           (strcasestr((const char *)text.data, "solid") || strcasestr((const char *)text.data, "facet"));
}

static bool read_text(const ModelRequest *request, Bytes text, Arena *scratch, Facets *facets) {
    Fields fields = {&(SourceFile){request->path, (const char *)text.data, text.size}, .diag = request->load->diag};
    size_t corners = 0;
    bool is_open = false;
    while (fields_next_line(&fields)) {
        for (Place word = fields_next(&fields); word.length > 0; word = fields_next(&fields)) {
            bool is_vertex = field_is(word, "vertex");
            double numbers[3];
            if (is_vertex && fields_numbers(&(Fields){fields.file, fields.offset, fields.diag}, numbers, 3, 3) < 0) {
                return false;
            }
            if (field_is(word, "solid") || field_is(word, "endsolid")) { // its name may be any word
                fields_next(&fields);
            }
            corners = field_is(word, "loop") ? 0 : corners + is_vertex;
            is_open = field_is(word, "loop") || (is_open && !field_is(word, "endloop"));
            for (size_t i = 0; is_vertex && is_open && corners > 3 && i < 6; i++) { // a polygon's fan
                double earlier = facets->positions.items[facets->positions.count - (i < 3 ? 9 : 6)];
                ARRAY_PUSH(scratch, &facets->positions, earlier);
            }
            for (size_t i = 0; is_vertex && i < 3; i++) {
                ARRAY_PUSH(scratch, &facets->positions, numbers[i]);
            }
        }
    }
    return (facets->positions.count % 9 == 0 && !is_open) ||
           model_error(request, "it is cut short, or a facet has too few vertices");
}

// Materialise's files have "COLOR=" and the whole part's colour in the header; a facet's own has red in the low bits,
// and the top bit clear. VisCAM's and SolidView's have blue there, and the top bit set.
static float *read_colors(Bytes file, size_t count, Arena *scratch) {
    const uint8_t *stated = memmem(file.data, HEADER_BYTES - 3, "COLOR=", strlen("COLOR="));
    Vec3 whole = stated ? vec3(stated[6], stated[7], stated[8]) / UINT8_MAX : vec3(0.83f, 0.8f, 0.75f);
    float *colors = ARENA_ARRAY(scratch, float, 9 * count);
    bool has_any = stated != NULL, are_all_zero = true;
    for (size_t i = 0; i < count; i++) {
        are_all_zero &=
            reader_u16(&(Reader){file, FACETS_AT + (i + 1) * FACET_BYTES - 2}) == 0; // as most programs write
    }
    for (size_t i = 0; i < 3 * count; i++) {
        unsigned bits = reader_u16(&(Reader){file, FACETS_AT + (i / 3 + 1) * FACET_BYTES - 2});
        bool is_own = (stated != NULL) != ((bits & COLOR_BIT) != 0) && !are_all_zero;
        Vec3 own = vec3((float)(bits >> (stated ? 0 : 10) & 31), (float)(bits >> 5 & 31),
                        (float)(bits >> (stated ? 10 : 0) & 31)) /
                   31;
        vec3_store(colors + 3 * i, is_own ? own : whole);
        has_any |= is_own;
    }
    return has_any ? colors : NULL;
}

static bool read_binary(const ModelRequest *request, Bytes file, Arena *scratch, Facets *facets) {
    size_t room = (MAX(file.size, FACETS_AT) - FACETS_AT) / FACET_BYTES, count = stated_count(file);
    if (file.size < FACETS_AT || count > room) {
        return model_error(request, "it is cut short: it has room for %zu of its %zu facets", room, count);
    }
    count = count == 0 ? room : count;
    facets->positions.items = ARENA_ARRAY(scratch, double, 9 * count);
    facets->positions.count = 9 * count;
    for (size_t i = 0; i < count; i++) {
        Reader reader = {file, FACETS_AT + i * FACET_BYTES + 3 * sizeof(float)};
        for (size_t k = 0; k < 9; k++) {
            facets->positions.items[9 * i + k] = reader_f32(&reader);
        }
    }
    facets->colors = read_colors(file, count, scratch);
    return true;
}

// Corners in one place become one vertex, unless their colours differ.
static bool add_facets(const ModelRequest *request, const Facets *facets, Arena *scratch, Model *model) {
    size_t corner_count = facets->positions.count / 3, kept = 0;
    if (corner_count > 3 * (size_t)LIMIT_MESH_ELEMENTS) {
        return model_error(request, "it is past the limit of %d triangles", LIMIT_MESH_ELEMENTS);
    }
    Mesh *soup = mesh_create(scratch, corner_count, corner_count / 3, 0);
    scan_set_positions(soup, facets->positions.items);
    const bool *is_lost = scan_hide_lost_vertices(soup, scratch);
    const uint32_t *twins = mesh_find_twins(soup, scratch);
    for (size_t i = 0; i < corner_count; i++) {
        const bool *own = is_lost ? is_lost + i - i % 3 : (const bool[3]){0};
        soup->indices[kept] = twins[i];
        if (facets->colors) {
            vec3_store(facets->colors + 3 * kept, vec3_load(facets->colors + 3 * i));
        }
        kept += !own[0] && !own[1] && !own[2];
    }
    soup->triangle_count = kept / 3;
    scan_warn_of_lost(request->load->diag, request->place, request->path, (corner_count - kept) / 3);
    scan_decode_colors(facets->colors, facets->colors ? 3 * kept : 0, 1);
    ModelLook look;
    if (!model_plain_look(request->load, facets->colors != NULL, NULL, &look)) {
        return false;
    }
    model_add_part(model, mesh_with_corners(soup, (Corners){.colors = facets->colors}, request->load->arena), look,
                   NULL, request->load->arena);
    return true;
}

bool stl_read(const ModelRequest *request, Model *model) {
    Arena *scratch = arena_create(request->load->arena);
    model->format = "stl";
    model->up = vec3(0, 0, 1);
    model->front = vec3(0, -1, 0);
    Bytes file, text;
    Facets facets = {0};
    bool ok = file_read(request->path, scratch, request->load->diag, request->place, &file);
    if (ok) {
        text_decode(file, scratch, &text);
        ok = (is_text(file, text) ? read_text(request, text, scratch, &facets)
                                  : read_binary(request, file, scratch, &facets)) &&
             add_facets(request, &facets, scratch, model);
    }
    arena_destroy(scratch);
    return ok;
}
