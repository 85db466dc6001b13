// Makes the style that the page wishes, and describes its controls from the stages' tables.
#include "live/state.h"

#include "base/text.h"

typedef struct Dressing {
    Live *live;
    Dress *dress;
    Load load;
    cJSON *json;
} Dressing;

// The page chooses among these, and never gives a file's name. "" is the scene's own.
static bool list_styles(const Dressing *dressing, const char *wished) {
    const char *given = dressing->live->request->style.style;
    cJSON *names = cJSON_AddArrayToObject(dressing->json, "choices");
    bool is_listed = !wished[0] || strcmp(wished, "none") == 0, has_given = !given || strcmp(given, "none") == 0;
    for (const char *const *preset = style_presets(dressing->dress->arena); *preset; preset++) {
        cJSON_AddItemToArray(names, cJSON_CreateString(*preset));
        is_listed |= strcmp(*preset, wished) == 0;
        has_given |= given && strcmp(*preset, given) == 0;
    }
    if (!has_given) {
        cJSON_AddItemToArray(names, cJSON_CreateString(given));
    }
    return is_listed || (given && strcmp(given, wished) == 0) ||
           diag_error(dressing->load.diag, NO_PLACE, "the page can choose only a preset, or the file of --style");
}

static bool read_style(Dressing *dressing, const char *wished) {
    const StyleRequest *request = &dressing->live->request->style;
    const Settings *settings = dressing->live->world->job.settings;
    Style *style = &dressing->dress->style;
    bool ok = !wished[0] || style_read(style, wished, &dressing->load);
    for (size_t i = 0; ok && !wished[0] && i < settings->style.count; i++) {
        ok = style_add(style, settings->style.items[i].stage, &settings->style.items[i].params, NULL, &dressing->load);
    }
    cJSON *given = cJSON_AddArrayToObject(dressing->json, "given");
    for (size_t i = 0; ok && strcmp(wished, request->style ? request->style : "") == 0 && i < request->setting_count;
         i++) {
        ok = style_set(style, request->settings[i], &dressing->load);
        cJSON_AddItemToArray(given, cJSON_CreateString(request->settings[i]));
    }
    return ok;
}

static const char *value_text(const Param *param, Arena *arena) {
    Text text = text_start(arena);
    for (size_t i = 0; i < param->count; i++) {
        if (param->strings) {
            text_format(&text, "%s%s", i ? "," : "", param->strings[i]);
        } else {
            text_format(&text, "%s%g", i ? " " : "", param->floats ? param->floats[i] : (double)param->integers[i]);
        }
    }
    return text.chars;
}

static bool is_adjustable(const ParamSpec *row) {
    return row->doc && !row->is_file && strcmp(row->name, "label") != 0 && strcmp(row->name, "optional") != 0;
}

static void describe_row(const Stage *stage, const ParamSpec *row, cJSON *json, Arena *arena) {
    const Param *given = params_find(&stage->params, row->name);
    cJSON_AddStringToObject(json, "name", row->name);
    cJSON_AddStringToObject(json, "kind",
                            row->kind == PARAM_BOOL    ? "bool"
                            : row->kind == PARAM_INT   ? "integer"
                            : row->kind == PARAM_FLOAT ? "float"
                            : row->kind == PARAM_COLOR ? "color"
                                                       : "text");
    cJSON_AddStringToObject(json, "doc", row->doc);
    cJSON_AddStringToObject(json, "value", given ? value_text(given, arena) : row->fallback ? row->fallback : "");
    cJSON_AddBoolToObject(json, "isGiven", given != NULL);
    cJSON_AddStringToObject(json, "choices", row->choices ? row->choices : "");
    cJSON_AddNumberToObject(json, "min", row->min != row->max ? row->min : NAN);
    cJSON_AddNumberToObject(json, "max", row->min != row->max ? row->max : NAN);
}

// Notes the settings that the page may make, as STAGE.PARAMETER.
static void describe_stages(const Dressing *dressing, Map *allowed) {
    const Style *style = &dressing->dress->style;
    Arena *arena = dressing->dress->arena;
    cJSON *stages = cJSON_AddArrayToObject(dressing->json, "stages");
    for (size_t i = 0; i < style->stages.count; i++) {
        const Stage *stage = &style->stages.items[i];
        const Param *label = params_find(&stage->params, "label");
        cJSON *json = json_append(stages), *rows = cJSON_AddArrayToObject(json, "parameters");
        cJSON_AddStringToObject(json, "type", stage->type->info.name);
        cJSON_AddStringToObject(json, "doc", stage->type->info.doc);
        cJSON_AddStringToObject(json, "label", label ? value_text(label, arena) : "");
        const ParamSpec *const tables[] = {stage->type->info.params, stage_registry.shared};
        for (size_t k = 0; k < COUNT_OF(tables); k++) {
            for (const ParamSpec *row = tables[k]; row->name; row++) {
                if (is_adjustable(row)) {
                    describe_row(stage, row, json_append(rows), arena);
                    map_put(allowed, arena, arena_format(arena, "%zu.%s", i + 1, row->name), allowed);
                }
            }
        }
    }
}

static bool make(void *data) {
    Dressing *dressing = data;
    const char *wished = json_text(dressing->live->wishes, "style");
    Style *style = &dressing->dress->style;
    Map allowed = {0};
    cJSON_AddStringToObject(dressing->json, "name", wished);
    cJSON_AddBoolToObject(dressing->json, "sceneHasOne", dressing->live->world->job.settings->style.count > 0);
    bool ok = list_styles(dressing, wished) && read_style(dressing, wished);
    describe_stages(dressing, &allowed);
    const cJSON *settings = json_get(dressing->live->wishes, "settings");
    for (const cJSON *item = cJSON_IsObject(settings) ? settings->child : NULL; ok && item; item = item->next) {
        if (cJSON_IsString(item) && map_get(&allowed, item->string)) {
            ok = style_set(style, arena_format(dressing->dress->arena, "%s=%s", item->string, item->valuestring),
                           &dressing->load);
        }
    }
    ok = ok && (style->stages.count == 0 || styling_limit(style, &dressing->live->request->style, &dressing->load)) &&
         style_bind(style, &dressing->load);
    cJSON_AddStringToObject(dressing->json, "text", ok ? style_to_text(style, dressing->dress->arena) : "");
    return ok;
}

Dress dress_make(Live *live) {
    Arena *arena = arena_create(live->arena);
    Dress dress = {arena, .messages = messages_create(arena)};
    const Load *scenes = live->world->job.load;
    Dressing dressing = {
        live, &dress, {arena, &dress.messages->diag, scenes->finder, scenes->graph}, cJSON_CreateObject()};
    Finder *finder = &dressing.load.finder;
    *finder =
        (Finder){arena, dressing.load.diag, finder->folder, finder->input, finder->scope, ARENA_NEW(arena, Inputs)};
    finder->inputs->arena = arena;
    bool ok = live_with_lock(live, dressing.load.diag, make, &dressing);
    dress.style = ok ? dress.style : (Style){0};
    watcher_follow(live->watcher, finder->inputs, CHANGE_STYLE_FILE, ok);
    board_post(live->board, TOPIC_STYLE, dressing.json);
    return dress;
}
