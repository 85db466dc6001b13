#include "shaderlang/reader.h"

#include "shaderlang/journal.h"
#include "shaderlang/values.h"

#include <stdlib.h>

// The most nodes that one program may add. `texture_at` copies whole trees, so a count of words does not bound this.
enum { MAX_NEW_NODES = 4 * LIMIT_SHADER_WORDS };

bool place_is(Place place, const char *text) {
    return strlen(text) == place.length && memcmp(place_text(place), text, place.length) == 0;
}

// The length of the blank at `text`, or 0. Pasted programs bring no-break spaces, and scene files bring escapes.
static size_t blank_length(const char *text, size_t left) {
    static const char *const blanks[] = {"\\n", "\\t", "\\r", "\xc2\xa0", "\xef\xbb\xbf"};
    for (size_t i = 0; i < COUNT_OF(blanks); i++) {
        if (text[0] == blanks[i][0] && strlen(blanks[i]) <= left && memcmp(text, blanks[i], strlen(blanks[i])) == 0) {
            return strlen(blanks[i]);
        }
    }
    return (unsigned char)text[0] <= ' ';
}

static size_t comment_length(const char *text, size_t left) {
    size_t length = 0;
    while (length < left && text[length] != '\n' && text[length] != '\r' && strncmp(text + length, "\\n", 2) != 0) {
        length++;
    }
    return length;
}

Place reader_next_word(ProgramReader *reader) {
    const char *text = reader->rest.file->text;
    size_t start = reader->rest.offset;
    size_t end = start + reader->rest.length;
    while (start < end && (text[start] == '#' || blank_length(text + start, end - start))) {
        start += (text[start] == '#' ? comment_length : blank_length)(text + start, end - start);
    }
    // Single quotes hold a texture's name that has spaces in it.
    const char *quote = start < end && text[start] == '\'' ? memchr(text + start + 1, '\'', end - start - 1) : NULL;
    size_t stop = quote ? (size_t)(quote - text) : start;
    while (stop < end && !blank_length(text + stop, end - stop)) {
        stop++;
    }
    reader->rest = (Place){reader->rest.file, stop, end - stop};
    return (Place){reader->rest.file, start, stop - start};
}

bool reader_push(ProgramReader *reader, Node node) {
    if (reader->depth == LIMIT_SHADER_STACK) {
        return diag_error(reader->load->diag, reader->word, "the stack holds at most %d values", LIMIT_SHADER_STACK);
    }
    reader->pushed[reader->depth] = reader->outer_word;
    reader->stack[reader->depth++] = node;
    return node_check_depth(reader->load, node, reader->word);
}

bool reader_bind(ProgramReader *reader, Place name, Node value, Place body) {
    const char *text = arena_string(reader->load->graph->arena, place_text(name), name.length);
    double number;
    if (name.length == 0 || strchr("=:;'", text[0]) || number_parse(text, name.length, &number)) {
        return diag_error(reader->load->diag, name.length ? name : reader->word,
                          "expected a name, as in '=height' or ': twice 2 * ;'");
    }
    Binding binding = {text, value, body, name, reader->scope ? reader->scope->count + 1 : 1, reader->scope};
    if (binding.count > LIMIT_SHADER_NAMES) {
        return diag_error(reader->load->diag, name, "a program may have at most %d names", LIMIT_SHADER_NAMES);
    }
    reader->scope = arena_copy(reader->load->graph->arena, &binding, sizeof binding);
    return true;
}

static bool run_operator(ProgramReader *reader, Op op) {
    const char *types = operators[op].types;
    int arity = operator_arity(op);
    bool fits = reader->depth >= arity;
    Node operands[MAX_OPERANDS] = {NO_NODE};
    for (int i = 0; fits && i < arity; i++) {
        operands[i] = reader->stack[reader->depth - arity + i];
        fits = types[i] != 's' || !graph_is_vector(reader->load->graph, operands[i]);
    }
    if (!fits && strncmp(types, "vs>", 3) == 0) {
        return reader_stack_error(
            reader, arena_format(reader->load->arena, "a vector and a scalar (%s)", operators[op].effect));
    }
    if (!fits) {
        return reader_operand_error(reader, arity, types[0], operators[op].effect);
    }
    if (op == op_negate && reader->depth >= 2) {
        reader->doubtful_minus = reader->word;
    }
    reader->depth -= arity;
    Graph *graph = reader->load->graph;
    if (op == op_mix) {
        reader_check_mix(reader, operands);
    }
    // The space that is rendered may have another origin than the world's.
    if (op == op_ocean_height) {
        Node height = NODE(graph, ocean_height, NODE(graph, subtract, operands[0], graph_vector(graph, graph->origin)));
        return reader_push(reader, NODE(graph, add, height, graph_scalar(graph, graph->origin[1])));
    }
    Node node = node_apply(graph, op, operands);
    bool is_moved = op == op_position && !vec3_is_zero(graph->origin);
    return reader_push(reader, is_moved ? NODE(graph, add, node, graph_vector(graph, graph->origin)) : node);
}

static bool run_text(ProgramReader *reader, Place text);

// A word's body runs on the same stack, in the scope where it was defined. What it names is its own.
static bool run_defined(ProgramReader *reader, const Binding *binding) {
    if (reader->calls == LIMIT_SHADER_CALLS) {
        return diag_error(reader->load->diag, reader->word, "defined words nest at most %d deep", LIMIT_SHADER_CALLS);
    }
    Place word = reader->word;
    Place rest = reader->rest;
    const Binding *scope = reader->scope;
    reader->scope = binding->previous;
    reader->calls++;
    bool ok = run_text(reader, binding->body);
    reader->calls--;
    reader->scope = scope;
    reader->rest = rest;
    if (!ok && reader->calls == 0) {
        diag_note(reader->load->diag, word, "in '%s', which is used here", binding->name);
    }
    return ok;
}

static Node input_node(const ProgramReader *reader, const ShaderInput *input) {
    Graph *graph = reader->load->graph;
    InputSlot slot = {input->name, (int)(input - reader->inputs), input->is_vector};
    const void *data = arena_copy(graph->arena, &slot, sizeof slot);
    return node_make(graph, (NodeKey){.op = op_input, .is_vector = input->is_vector, .data = data});
}

static bool parse_color(Place word, Vec3 *color) {
    const char *text = place_text(word);
    if (word.length != strlen("0xff8000") || strncasecmp(text, "0x", 2) != 0 ||
        strspn(text + 2, "0123456789abcdefABCDEF") != 6) {
        return false;
    }
    unsigned long bits = strtoul(text, NULL, 16);
    *color = vec3(srgb_to_linear((float)(bits >> 16) / 255), srgb_to_linear((float)(bits >> 8 & 255) / 255),
                  srgb_to_linear((float)(bits & 255) / 255));
    return true;
}

static bool is_built_in(Place word) {
    Op op = operator_find(place_text(word), word.length);
    bool found = op < OP_COUNT && operators[op].group;
    for (const ReaderWord *own = reader_words; own->word; own++) {
        found |= place_is(word, own->word);
    }
    return found;
}

// The user's names come first, so that a word added to the language later breaks no scene.
static bool run_word(ProgramReader *reader) {
    Place word = reader->word;
    double number;
    if (number_parse(place_text(word), word.length, &number)) {
        return reader_push(reader,
                           graph_scalar(reader->load->graph, (float)fmax(fmin(number, VALUE_LIMIT), -VALUE_LIMIT)));
    }
    if (place_text(word)[0] == '=') {
        Place name = {word.file, word.offset + 1, word.length - 1};
        return reader->depth > 0 ? reader_bind(reader, name, reader_pop(reader), NO_PLACE)
                                 : reader_operand_error(reader, 1, 'a', NULL);
    }
    for (const Binding *binding = reader->scope; binding; binding = binding->previous) {
        if (place_is(word, binding->name)) {
            reader->hiding = is_built_in(word) ? binding->place : reader->hiding;
            return binding->value ? reader_push(reader, binding->value) : run_defined(reader, binding);
        }
    }
    for (const ShaderInput *input = reader->inputs; input && input->name; input++) {
        if (place_is(word, input->name)) {
            return reader_push(reader, input_node(reader, input));
        }
    }
    for (const ReaderWord *own = reader_words; own->word; own++) {
        if (place_is(word, own->word)) {
            return reader->depth >= own->needs ? own->run(reader)
                                               : reader_operand_error(reader, own->needs, 'a', own->effect);
        }
    }
    Vec3 color;
    if (parse_color(word, &color)) {
        return reader_push(reader, graph_vector(reader->load->graph, color));
    }
    Op op = operator_find(place_text(word), word.length);
    return op < OP_COUNT && operators[op].group ? run_operator(reader, op) : reader_unknown_word(reader);
}

// Between two words. What is inside a definition is seen when that runs.
static void serve_watch(const ProgramReader *reader, size_t from) {
    Watch *watch = reader->load->graph->watch;
    if (!watch || watch->was_reached || watch->cursor.file != reader->rest.file || watch->cursor.offset < from) {
        return;
    }
    ProgramReader ahead = {.rest = reader->rest};
    if (watch->cursor.offset <= reader_next_word(&ahead).offset) {
        watch->was_reached = true;
        watch->depth = reader->depth;
        watch->scope = reader->scope;
        memcpy(watch->stack, reader->stack, sizeof watch->stack);
    }
}

static bool run_text(ProgramReader *reader, Place text) {
    reader->rest = text;
    serve_watch(reader, text.offset);
    for (Place word = reader_next_word(reader); word.length > 0; word = reader_next_word(reader)) {
        reader->word = word;
        reader->outer_word = reader->calls == 0 ? word : reader->outer_word;
        if (++reader->words_run > LIMIT_SHADER_WORDS ||
            reader->load->graph->nodes.count - reader->first_node > MAX_NEW_NODES) {
            return diag_error(reader->load->diag, word, "written out in full, this program has more than %d words",
                              LIMIT_SHADER_WORDS);
        }
        if (!run_word(reader)) {
            return false;
        }
        serve_watch(reader, place_is(word, ":") ? reader->rest.offset : word.offset);
    }
    return true;
}

static ProgramReader reader_open(Load *load, const ShaderInput *inputs) {
    return (ProgramReader){
        .load = load, .scope = load->graph->shared_names, .inputs = inputs, .first_node = load->graph->nodes.count};
}

Node graph_parse_with(Load *load, Place program, const ShaderInput *inputs) {
    ProgramReader reader = reader_open(load, inputs);
    if (run_text(&reader, program) &&
        (reader.depth == 1 ||
         reader_leftover_error(&reader, program, "a program must leave one value, but this leaves"))) {
        return reader.stack[0];
    }
    reader_note_hiding(&reader);
    return NO_NODE;
}

Node graph_parse(Load *load, Place program) {
    return graph_parse_with(load, program, NULL);
}

bool graph_define_words(Load *load, Place definitions) {
    ProgramReader reader = reader_open(load, NULL);
    if (!run_text(&reader, definitions)) {
        return false;
    }
    if (reader.depth > 0) {
        return reader_leftover_error(&reader, definitions, "definitions must leave no value, but these leave");
    }
    Graph *graph = load->graph;
    ARRAY_PUSH(graph->arena, &graph->definitions, (Definitions){definitions, graph->shared_names, reader.scope});
    graph->shared_names = reader.scope;
    return true;
}
