// Writes a style back as `Stylize` lines, so that a saved trace can carry it.
#include "npr/style/style.h"

#include "base/text.h"

static void put_quoted(Text *text, const char *string) {
    text_add(text, " \"");
    for (; *string; string++) {
        text_format(text, *string == '"' || *string == '\\' ? "\\%c" : "%c", *string);
    }
    text_add(text, "\"");
}

static void put_param(Text *text, const Param *param) {
    text_format(text, " \"%s %s\" [", param->strings ? "string" : param->floats ? "float" : "integer", param->name);
    for (size_t i = 0; i < param->count; i++) {
        if (param->strings) {
            put_quoted(text, param->strings[i]);
        } else {
            text_format(text, " %.9g", param->floats ? param->floats[i] : (double)param->integers[i]);
        }
    }
    text_add(text, " ]");
}

const char *style_to_text(const Style *style, Arena *arena) {
    Text text = text_start(arena);
    for (size_t i = 0; i < style->stages.count; i++) {
        const Stage *stage = &style->stages.items[i];
        text_format(&text, "Stylize \"%s\"", stage->type->info.name);
        for (size_t k = 0; k < stage->params.list.count; k++) {
            if (!stage->params.list.items[k].is_fallback) {
                put_param(&text, &stage->params.list.items[k]);
            }
        }
        text_add(&text, "\n");
    }
    return text.chars;
}
