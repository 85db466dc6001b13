// The words that the reader carries out itself.
#include "shaderlang/reader.h"

// Pushes the value that lies `below` places under the top, as a copy or by moving it.
static bool lift(ProgramReader *reader, int below, bool copies) {
    Node *from = &reader->stack[reader->depth - 1 - below];
    Node node = *from;
    if (!copies) {
        Place *place = &reader->pushed[from - reader->stack], own = *place;
        memmove(from, from + 1, below * sizeof(Node));
        memmove(place, place + 1, below * sizeof(Place));
        reader->stack[reader->depth - 1] = node;
        reader->pushed[reader->depth - 1] = own;
        return true;
    }
    return reader_push(reader, node);
}

static bool run_dup(ProgramReader *reader) {
    return lift(reader, 0, true);
}
static bool run_over(ProgramReader *reader) {
    return lift(reader, 1, true);
}
static bool run_swap(ProgramReader *reader) {
    return lift(reader, 1, false);
}
static bool run_rot(ProgramReader *reader) {
    return lift(reader, 2, false);
}
static bool run_drop(ProgramReader *reader) {
    reader->depth--;
    return true;
}

// Only says that a number follows.
static bool run_scalar(ProgramReader *reader) {
    Place rest = reader->rest;
    Place next = reader_next_word(reader);
    reader->rest = rest;
    double number;
    return number_parse(place_text(next), next.length, &number) ||
           diag_error(reader->load->diag, next.length ? next : reader->word, "'scalar' must be followed by a number");
}

static bool run_define(ProgramReader *reader) {
    Place name = reader_next_word(reader);
    Place body = reader->rest;
    for (Place word = reader_next_word(reader); word.length > 0 && !place_is(word, ":");
         word = reader_next_word(reader)) {
        if (place_is(word, ";")) {
            body.length = word.offset - body.offset;
            return reader_bind(reader, name, NO_NODE, body);
        }
    }
    return diag_error(reader->load->diag, reader->word,
                      "this definition needs a ';', with a space before it, at its end");
}

static bool run_end(ProgramReader *reader) {
    return diag_error(reader->load->diag, reader->word, "this ';' ends no definition; one starts with ': name'");
}

// The next word, without any quotes. If there is none, reports and returns NULL.
static const char *next_name(ProgramReader *reader, const char *what, Place *name) {
    *name = reader_next_word(reader);
    if (name->length == 0) {
        diag_error(reader->load->diag, reader->word, "'%.*s' must be followed by %s name", (int)reader->word.length,
                   place_text(reader->word), what);
        return NULL;
    }
    const char *text = place_text(*name);
    size_t quoted = name->length >= 2 && text[0] == '\'' && text[name->length - 1] == '\'';
    return arena_string(reader->load->arena, text + quoted, name->length - 2 * quoted);
}

// On failure, reports and returns NO_NODE.
static Node next_texture(ProgramReader *reader, bool is_color) {
    Place place;
    const char *name = next_name(reader, "a texture's", &place);
    return name ? texture_require(reader->load, name, is_color, place) : NO_NODE;
}

static bool run_attribute(ProgramReader *reader) {
    Place place;
    const char *name = next_name(reader, "an attribute's", &place);
    name = name && strncmp(name, "user:", strlen("user:")) == 0 ? name + strlen("user:") : name;
    return name && reader_push(reader, graph_attribute(reader->load->graph, name, reader_pop(reader)));
}

// Rodrigues' formula.
static bool run_rotate(ProgramReader *reader) {
    Graph *graph = reader->load->graph;
    if (graph_is_vector(graph, reader->stack[reader->depth - 1])) {
        return reader_stack_error(reader, "a vector, an axis and an angle (v axis radians -- w)");
    }
    Node angle = reader_pop(reader), axis = NODE(graph, normalize, reader_pop(reader)), v = reader_pop(reader);
    Node along = NODE(graph, multiply, axis, NODE(graph, dot, axis, v));
    Node aside = NODE(graph, multiply, NODE(graph, cross, axis, v), NODE(graph, sin, angle));
    return reader_push(reader, NODE(graph, add, NODE(graph, mix, along, NODE(graph, cos, angle), v), aside));
}

static bool run_vector_noise(ProgramReader *reader) {
    Graph *graph = reader->load->graph;
    Node point = reader_pop(reader);
    Node second = NODE(graph, add, point, graph_vector(graph, vec3(31.4f, 47.9f, 12.7f)));
    Node third = NODE(graph, add, point, graph_vector(graph, vec3(-23.3f, 11.6f, 57.2f)));
    return reader_push(
        reader, NODE(graph, vec, NODE(graph, noise, point), NODE(graph, noise, second), NODE(graph, noise, third)));
}

static bool run_texture_s(ProgramReader *reader) {
    Graph *graph = reader->load->graph;
    Node texture = next_texture(reader, true);
    return texture && reader_push(reader, NODE(graph, multiply, texture, graph_vector(graph, vec3(1, 1, 1))));
}

static bool run_texture_f(ProgramReader *reader) {
    Node texture = next_texture(reader, false);
    if (texture && graph_is_vector(reader->load->graph, texture)) {
        return diag_error(reader->load->diag, reader->word,
                          "that is a spectrum texture; use 'texture_s', and then 'luminance' for a scalar");
    }
    return texture && reader_push(reader, texture);
}

static bool run_texture_at(ProgramReader *reader) {
    Node texture = next_texture(reader, true);
    return texture && reader_push(reader, node_at_uv(reader->load->graph, texture, reader_pop(reader)));
}

static bool run_triplanar(ProgramReader *reader) {
    Node texture = next_texture(reader, true);
    return texture && reader_push(reader, node_triplanar(reader->load->graph, texture, reader_pop(reader)));
}

// One mix for each stop after the first.
static bool run_ramp(ProgramReader *reader) {
    Graph *graph = reader->load->graph;
    Node top = reader->stack[reader->depth - 1];
    Vec3 count;
    if (!graph_constant(graph, top, &count) || graph_is_vector(graph, top) || count[0] < 1 ||
        count[0] != floorf(count[0]) || 2 * count[0] + 2 > (float)reader->depth) {
        return reader_stack_error(reader, "a value, a place and a colour for each stop, and the number of stops");
    }
    int stops = (int)count[0];
    reader->depth -= 2 * stops + 2;
    Node t = reader->stack[reader->depth];
    const Node *stop = &reader->stack[reader->depth + 1];
    Node zero = graph_scalar(graph, 0);
    Node one = graph_scalar(graph, 1);
    Node result = stop[1];
    for (int i = 1; i < stops; i++, stop += 2) {
        Node slope = NODE(graph, clamp, NODE(graph, remap, t, stop[0], stop[2], zero, one), zero, one);
        Node fraction = NODE(graph, select, NODE(graph, less, stop[0], stop[2]), slope, NODE(graph, step, t, stop[2]));
        result = NODE(graph, mix, result, fraction, stop[3]);
    }
    return reader_push(reader, result);
}

const ReaderWord reader_words[] = {
    {"scalar", 0, run_scalar, "-- s", "Arithmetic", "`scalar 0.5` is the same as `0.5`."},
    {"ramp", 1, run_ramp, "t t1 c1 ... tn cn n -- c", "Shaping",
     "Blends between n colours or scalars, each at its own place along t. Places must not fall."},
    {"rotate", 3, run_rotate, "v axis radians -- w", "Vectors", "Turns v about the axis; about z, x turns toward y."},
    {"attribute", 1, run_attribute, "default -- value", "Inputs",
     "`attribute NAME` is the instance's or the shape's `user:NAME`, else the vertices' value of that name, else the "
     "default, whose type it has."},
    {"vector_noise", 1, run_vector_noise, "p -- v", "Patterns",
     "Three unrelated noises, for bending a pattern: `p dup vector_noise +`."},
    {"texture_s", 0, run_texture_s, "-- v", "Textures",
     "`texture_s NAME` is the scene's spectrum texture of that name."},
    {"texture_f", 0, run_texture_f, "-- s", "Textures", "`texture_f NAME` is a float texture."},
    {"texture_at", 1, run_texture_at, "uv -- a", "Textures",
     "`texture_at NAME` is a texture of either kind at other coordinates, as in `uv 4 * texture_at brick`."},
    {"triplanar", 1, run_triplanar, "p -- a", "Textures",
     "`triplanar NAME` projects a texture along the three axes of p, for meshes without uv: `position triplanar "
     "rock`."},
    {"dup", 1, run_dup, "a -- a a", "Stack and reuse", "Copies the top value."},
    {"drop", 1, run_drop, "a --", "Stack and reuse", "Discards it."},
    {"swap", 2, run_swap, "a b -- b a", "Stack and reuse", "Exchanges the top two."},
    {"over", 2, run_over, "a b -- a b a", "Stack and reuse", "Copies the second."},
    {"rot", 3, run_rot, "a b c -- b c a", "Stack and reuse", "Brings the third to the top."},
    {":", 0, run_define, "--", "Stack and reuse", "`: name ... ;` defines a word."},
    {";", 0, run_end, "--", "Stack and reuse", "Ends a definition."},
    {0},
};
