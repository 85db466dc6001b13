// What the reader says about a program that is wrong, or looks so.
#include "shaderlang/reader.h"

#include "base/suggest.h"
#include "shaderlang/texture.h"

#include <ctype.h>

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
bool reader_operand_error(const ProgramReader *reader, int count, char type, const char *effect) {
    static const char *const counts[] = {"no", "a", "two", "three", "four", "five"};
    const char *noun = type == 's' ? "scalar" : (type == 'v' ? "vector" : "value");
    const char *needs = arena_format(reader->load->arena, "%s %s%s", counts[count], noun, count > 1 ? "s" : "");
    return reader_stack_error(reader, effect ? arena_format(reader->load->arena, "%s (%s)", needs, effect) : needs);
}

bool reader_unknown_word(const ProgramReader *reader) {
    static const char *const elsewhere[][2] = {{"noise3", "vector_noise"},
                                               {"vnoise", "vector_noise"},
                                               {"occlusion", "ao"},
                                               {"pointiness", "curvature"},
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
    static const char *const of_lights[] = {"light_dir",      "light_direction", "light_color", "light_pos",
                                            "light_position", "light",           "lighting",    "shadow",
                                            "n_dot_l",        "ndotl",           "NdotL"};
    for (size_t i = 0; i < COUNT_OF(of_lights) && !reader->inputs; i++) {
        if (strcmp(word, of_lights[i]) == 0) {
            return diag_error(load->diag, reader->word,
                              "unknown word '%s'; a material cannot see lights. For a toon shader, use Stylize "
                              "\"shader\", which gets the light at each pixel, shadows and all",
                              word);
        }
    }
    if (strcmp(word, "lerp") == 0) {
        return diag_error(load->diag, reader->word,
                          "unknown word 'lerp'; did you mean 'mix'? Its selector is in the middle: 'a t b mix'");
    }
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
        return diag_error(
            load->diag, reader->word,
            strncmp(word, "0x", 2) == 0
                ? "'%s' is not a colour; write six hex digits, as in 0xff8000"
                : "'%s' is not a number; write numbers as in 0.5, with no comma, and with spaces between words",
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

bool reader_leftover_error(const ProgramReader *reader, Place program, const char *rule) {
    const int most_notes = 6;
    Diag *diag = reader->load->diag;
    bool blames_minus = reader->depth > 1 && reader->doubtful_minus.file;
    diag_error(diag, blames_minus ? reader->doubtful_minus : program, "%s [%s]%s", rule, describe_stack(reader),
               blames_minus ? "; '-' negates one value, and subtraction is 'sub'" : "");
    for (int i = MAX(reader->depth - most_notes, 0); i < reader->depth && !blames_minus; i++) {
        diag_note(diag, reader->pushed[i], "value %d, a %s, was pushed here", i + 1,
                  graph_is_vector(reader->load->graph, reader->stack[i]) ? "vector" : "scalar");
    }
    return false;
}

void reader_note_hiding(const ProgramReader *reader) {
    if (reader->hiding.file) {
        diag_note(reader->load->diag, reader->hiding,
                  "this name hides the built-in word '%.*s', so that word pushed this instead; choose another name",
                  (int)reader->hiding.length, place_text(reader->hiding));
    }
}

static bool is_selector(const Graph *graph, Node node) {
    static const Op selectors[] = {op_smoothstep, op_step, op_less, op_greater, op_checker};
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(selectors); i++) {
        found |= node_record(graph, node)->key.op == selectors[i];
    }
    return found;
}

// Two colours and then a number, or two constants and then a mask.
void reader_check_mix(const ProgramReader *reader, const Node operands[3]) {
    const Graph *graph = reader->load->graph;
    Vec3 middle;
    bool has_colors = graph_is_vector(graph, operands[0]) && graph_is_vector(graph, operands[1]) &&
                      !graph_is_vector(graph, operands[2]);
    bool is_constant = graph_constant(graph, operands[1], &middle);
    bool ends_constant = graph_constant(graph, operands[2], &(Vec3){0});
    if ((has_colors && (is_constant || !ends_constant)) ||
        (is_constant && graph_constant(graph, operands[0], &middle) && is_selector(graph, operands[2]))) {
        diag_warning(reader->load->diag, reader->word,
                     "this looks like GLSL's order, 'a b t mix'; here the selector is in the middle: 'a t b mix'");
    }
}
