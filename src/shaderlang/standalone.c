// Writes a program out with the scene's words that it uses.
#include "base/text.h"
#include "shaderlang/reader.h"

// Without comments or escapes, and notes each word in `used`.
static const char *plain_words(Place place, Map *used, Arena *arena) {
    Text text = text_start(arena);
    ProgramReader reader = {.rest = place};
    for (Place word; (word = reader_next_word(&reader)).length > 0;) {
        const char *spelling = arena_string(arena, place_text(word), word.length);
        text_format(&text, "%s%s", text.length ? " " : "", spelling);
        map_put(used, arena, spelling, used);
    }
    return text.chars;
}

static bool names_any_of(const Definitions *definitions, const Map *used) {
    for (const Binding *binding = definitions->after; binding != definitions->before; binding = binding->previous) {
        if (map_get(used, binding->name)) {
            return true;
        }
    }
    return false;
}

// A definition can use only earlier ones, so one walk backward finds them all.
const char *graph_with_definitions(Load *load, Place program) {
    Map used = {0};
    const char *whole = plain_words(program, &used, load->arena);
    for (size_t i = load->graph->definitions.count; i-- > 0;) {
        const Definitions *definitions = &load->graph->definitions.items[i];
        if (names_any_of(definitions, &used)) {
            whole = arena_format(load->arena, "%s %s", plain_words(definitions->text, &used, load->arena), whole);
        }
    }
    return whole;
}
