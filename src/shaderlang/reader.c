#include "shaderlang/reader.h"

#include "base/suggest.h"
#include "shaderlang/texture.h"
#include "shaderlang/values.h"

#include <ctype.h>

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

static const char *describe_stack(const ProgramReader *reader) {
    const int most_shown = 8;
    int first = MAX(reader->depth - most_shown, 0);
    const char *text = first > 0 ? "..." : "";
    for (int i = first; i < reader->depth; i++) {
        text = arena_format(reader->load->arena, "%s%s%s", text, text[0] ? " " : "",
                            graph_is_vector(reader->load->graph, reader->stack[i]) ? "vector" : "scalar");
    }
    return text;
}

bool reader_stack_error(const ProgramReader *reader, const char *needs) {
    return diag_error(reader->load->diag, reader->word, "'%.*s' needs %s, but the stack holds [%s]",
                      (int)reader->word.length, place_text(reader->word), needs, describe_stack(reader));
}

// As in "two vectors". `type` is a letter of the operator table.
static bool operand_error(const ProgramReader *reader, int count, char type, const char *effect) {
    static const char *const counts[] = {"no", "a", "two", "three", "four", "five"};
    const char *noun = type == 's' ? "scalar" : (type == 'v' ? "vector" : "value");
    const char *needs = arena_format(reader->load->arena, "%s %s%s", counts[count], noun, count > 1 ? "s" : "");
    return reader_stack_error(reader, effect ? arena_format(reader->load->arena, "%s (%s)", needs, effect) : needs);
}

bool reader_push(ProgramReader *reader, Node node) {
    if (reader->depth == LIMIT_SHADER_STACK) {
        return diag_error(reader->load->diag, reader->word, "the stack holds at most %d values", LIMIT_SHADER_STACK);
    }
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
    Binding binding = {text, value, body, reader->scope ? reader->scope->count + 1 : 1, reader->scope};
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
        return operand_error(reader, arity, types[0], operators[op].effect);
    }
    if (op == op_negate && reader->depth >= 2) {
        reader->doubtful_minus = reader->word;
    }
    reader->depth -= arity;
    Graph *graph = reader->load->graph;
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

static bool unknown_word(const ProgramReader *reader) {
    static const char *const elsewhere[][2] = {{"lerp", "mix"},
                                               {"length", "magnitude"},
                                               {"normal", "surf_norm"},
                                               {"add", "+"},
                                               {"mul", "*"},
                                               {"div", "/"},
                                               {"neg", "-"},
                                               {"subtract", "sub"},
                                               {"^", "pow"},
                                               {"%", "mod"},
                                               {"texture", "texture_s"},
                                               {"rgb", "vec"},
                                               {"vec3", "vec"},
                                               {"pop", "drop"},
                                               {"exch", "swap"},

                                               {"pos", "position"},
                                               {"random", "hash"}};
    Load *load = reader->load;
    const char *word = arena_string(load->arena, place_text(reader->word), reader->word.length);
    for (size_t i = 0; i < COUNT_OF(elsewhere); i++) {
        if (strcmp(word, elsewhere[i][0]) == 0) {
            return diag_error(load->diag, reader->word, "unknown word '%s'; did you mean '%s'?", word, elsewhere[i][1]);
        }
    }
    if (texture_find(load->graph, word, true) || texture_find(load->graph, word, false)) {
        return diag_error(load->diag, reader->word, "unknown word '%s'; for that texture, write 'texture_%c %s'", word,
                          texture_find(load->graph, word, true) ? 's' : 'f', word);
    }
    if (isdigit((unsigned char)word[word[0] == '-' || word[0] == '.'])) {
        return diag_error(load->diag, reader->word,
                          "'%s' is not a number; write numbers as in 0.5, with no comma, and with spaces between words",
                          word);
    }
    if (report_look_alike(load->diag, reader->word)) {
        return false;
    }
    Suggester suggester = {.wrong = word};
    for (const Binding *binding = reader->scope; binding; binding = binding->previous) {
        suggest_offer(&suggester, binding->name);
    }
    for (const ShaderInput *input = reader->inputs; input && input->name; input++) {
        suggest_offer(&suggester, input->name);
    }
    for (const ReaderWord *own = reader_words; own->word; own++) {
        suggest_offer(&suggester, own->word);
    }
    for (Op op = 0; op < OP_COUNT && operators[op].group; op++) {
        suggest_offer(&suggester, operators[op].word);
    }
    return suggest_error(&suggester, load->diag, reader->word, "word");
}

static Node input_node(const ProgramReader *reader, const ShaderInput *input) {
    Graph *graph = reader->load->graph;
    InputSlot slot = {input->name, (int)(input - reader->inputs), input->is_vector};
    const void *data = arena_copy(graph->arena, &slot, sizeof slot);
    return node_make(graph, (NodeKey){.op = op_input, .is_vector = input->is_vector, .data = data});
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
                                 : operand_error(reader, 1, 'a', NULL);
    }
    for (const Binding *binding = reader->scope; binding; binding = binding->previous) {
        if (place_is(word, binding->name)) {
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
            return reader->depth >= own->needs ? own->run(reader) : operand_error(reader, own->needs, 'a', own->effect);
        }
    }
    Op op = operator_find(place_text(word), word.length);
    return op < OP_COUNT && operators[op].group ? run_operator(reader, op) : unknown_word(reader);
}

static bool run_text(ProgramReader *reader, Place text) {
    reader->rest = text;
    for (Place word = reader_next_word(reader); word.length > 0; word = reader_next_word(reader)) {
        reader->word = word;
        if (++reader->words_run > LIMIT_SHADER_WORDS ||
            reader->load->graph->nodes.count - reader->first_node > MAX_NEW_NODES) {
            return diag_error(reader->load->diag, word, "written out in full, this program has more than %d words",
                              LIMIT_SHADER_WORDS);
        }
        if (!run_word(reader)) {
            return false;
        }
    }
    return true;
}

static ProgramReader reader_open(Load *load, const ShaderInput *inputs) {
    return (ProgramReader){
        .load = load, .scope = load->graph->shared_names, .inputs = inputs, .first_node = load->graph->nodes.count};
}

Node graph_parse_with(Load *load, Place program, const ShaderInput *inputs) {
    ProgramReader reader = reader_open(load, inputs);
    if (!run_text(&reader, program)) {
        return NO_NODE;
    }
    if (reader.depth == 1) {
        return reader.stack[0];
    }
    bool blames_minus = reader.depth > 1 && reader.doubtful_minus.file;
    diag_error(load->diag, blames_minus ? reader.doubtful_minus : program,
               "a program must leave one value, but this leaves [%s]%s", describe_stack(&reader),
               blames_minus ? "; '-' negates one value, and subtraction is 'sub'" : "");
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
        return diag_error(load->diag, definitions, "definitions must leave no value, but these leave [%s]",
                          describe_stack(&reader));
    }
    Graph *graph = load->graph;
    ARRAY_PUSH(graph->arena, &graph->definitions, (Definitions){definitions, graph->shared_names, reader.scope});
    graph->shared_names = reader.scope;
    return true;
}
