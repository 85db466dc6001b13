#include "shaderlang/describe.h"

#include "shaderlang/reader.h"
#include "shaderlang/values.h"

void describe_value(FILE *stream, Vec3 value, bool is_vector) {
    for (int i = 0; i < (is_vector ? 3 : 1); i++) {
        fprintf(stream, "%s%g", i > 0 ? " " : "", value[i] + 0.0f); // the sum makes a negative zero positive
    }
}

// A node's mark while it is drawn.
enum { UNSEEN, USED_ONCE, SHARED, FIRST_NUMBER };

typedef struct Drawing {
    FILE *stream;
    Graph *graph;
    uint32_t numbered;
    ARRAY(bool) continues; // for each level above, whether its line runs on down
} Drawing;

static void find_shared(Graph *graph, Node node) {
    bool is_new = node_mark(graph, node) == UNSEEN;
    const NodeKey *key = &node_record(graph, node)->key;
    node_set_mark(graph, node, is_new || !key->operands[0] ? USED_ONCE : SHARED);
    for (int i = 0; is_new && i < MAX_OPERANDS && key->operands[i]; i++) {
        find_shared(graph, key->operands[i]);
    }
}

const char *describe_node(const Graph *graph, Node node, Node operands[MOST_DESCRIBED_OPERANDS], Arena *arena) {
    _Static_assert((int)MAX_OPERANDS <= MOST_DESCRIBED_OPERANDS, "there is room");
    const NodeKey *key = &node_record(graph, node)->key;
    for (int i = 0; i < MOST_DESCRIBED_OPERANDS; i++) {
        operands[i] = i < MAX_OPERANDS ? key->operands[i] : NO_NODE;
    }
    if (key->op == op_constant) {
        Vec3 value = key->value + 0.0f;
        return key->is_vector ? arena_format(arena, "%g %g %g", value[0], value[1], value[2])
                              : arena_format(arena, "%g", value[0]);
    }
    return key->op == op_attribute ? ((const AttributeName *)key->data)->label
           : key->op == op_input   ? ((const InputSlot *)key->data)->name
                                   : operators[key->op].word;
}

void describe_each_word(const Binding *scope,
                        void (*each)(void *user, const char *word, const char *effect, const char *doc), void *user) {
    for (const Binding *binding = scope; binding; binding = binding->previous) {
        each(user, binding->name, "", binding->value ? "A named value." : "A word of this scene.");
    }
    for (const Operator *row = operators; !scope && row->group; row++) {
        each(user, row->word, row->effect, row->doc);
    }
    for (const ReaderWord *row = reader_words; !scope && row->word; row++) {
        each(user, row->word, row->effect, row->doc);
    }
}

static void draw_node(Drawing *drawing, Node node) {
    FILE *stream = drawing->stream;
    for (size_t level = 0; level < drawing->continues.count; level++) {
        static const char *const lines[2][2] = {{"    ", "│   "}, {"└── ", "├── "}};
        fputs(lines[level + 1 == drawing->continues.count][drawing->continues.items[level]], stream);
    }
    const NodeKey *key = &node_record(drawing->graph, node)->key;
    fputs(describe_node(drawing->graph, node, (Node[MOST_DESCRIBED_OPERANDS]){0}, drawing->graph->arena), stream);
    uint32_t mark = node_mark(drawing->graph, node);
    if (mark >= FIRST_NUMBER) {
        fprintf(stream, "  (see %u)\n", mark - FIRST_NUMBER + 1);
        return;
    }
    if (mark == SHARED) {
        node_set_mark(drawing->graph, node, FIRST_NUMBER + drawing->numbered++);
        fprintf(stream, "  (%u)", drawing->numbered);
    }
    fputc('\n', stream);
    for (int i = 0; i < MAX_OPERANDS && key->operands[i]; i++) {
        ARRAY_PUSH(drawing->graph->arena, &drawing->continues, i + 1 < MAX_OPERANDS && key->operands[i + 1]);
        draw_node(drawing, key->operands[i]);
        drawing->continues.count--;
    }
}

void describe_tree(FILE *stream, Graph *graph, Node node) {
    graph_begin_walk(graph);
    find_shared(graph, node);
    draw_node(&(Drawing){.stream = stream, .graph = graph}, node);
}

static void describe_word(FILE *stream, bool as_markdown, const char *word, const char *effect, const char *doc) {
    fprintf(stream, as_markdown ? "| `%s` | `%s` | %s |\n" : "  %-16s %-28s %s\n", word, effect, doc);
}

void describe_words(FILE *stream, bool as_markdown) {
    static const char *const groups[] = {"Arithmetic", "Shaping",  "Vectors",           "Choice",   "Inputs",
                                         "Geometry",   "Patterns", "Colour and optics", "Textures", "Stack and reuse"};
    fputs(as_markdown ? "# Shader words\n\n<!-- Made by `shoal shade --words --markdown`. -->\n\n" : "", stream);
    fputs(
        "A stack effect shows what a word takes and leaves, with the top of the stack on the right. Words work on\n"
        "vectors by component, and a scalar spreads to a vector where one is needed. `=name` takes the top value and\n"
        "names it; `name` then pushes it. `0xff8000` is an sRGB colour, made linear. A word that starts with `#` "
        "makes\n"
        "the rest of its line a comment.\n",
        stream);
    fputs(as_markdown ? "[Writing shaders](shaders.md) is the tutorial.\n" : "", stream);
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        fprintf(stream, as_markdown ? "\n## %s\n\n| Word | Stack | Meaning |\n|---|---|---|\n" : "\n%s\n", groups[i]);
        for (const Operator *row = operators; row->group; row++) {
            if (strcmp(row->group, groups[i]) == 0) {
                describe_word(stream, as_markdown, row->word, row->effect, row->doc);
            }
        }
        for (const ReaderWord *row = reader_words; row->word; row++) {
            if (strcmp(row->group, groups[i]) == 0) {
                describe_word(stream, as_markdown, row->word, row->effect, row->doc);
            }
        }
    }
}
