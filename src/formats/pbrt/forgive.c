// What pbrt-v3 survives with a warning. Scenes that were written for it rely on that.
#include "formats/pbrt/parser.h"

#include "base/suggest.h"
#include "shaderlang/texture.h"

bool forgive_type(const Parser *parser, const Registry *registry, Name type) {
    if (parser->dialect != DIALECT_V3 || registry_find(registry, type.text)) {
        return false;
    }
    Suggester suggester = {.wrong = type.text};
    for (const TypeInfo *const *known = registry->types; *known; known++) {
        suggest_offer(&suggester, (*known)->name);
    }
    diag_warning(parser->diag, type.place, "unknown %s '%s' is left out, as in pbrt-v3%s", registry->what, type.text,
                 suggest_hint(&suggester));
    return true;
}

bool forgive_name(const Parser *parser, const Map *map, Name name, const char *what) {
    if (parser->dialect != DIALECT_V3 || map_get(map, name.text)) {
        return false;
    }
    Suggester suggester = {.wrong = name.text};
    for (size_t i = 0; i < map->entries.count; i++) {
        suggest_offer(&suggester, map->entries.items[i].name);
    }
    diag_warning(parser->diag, name.place, "unknown %s '%s' is left out, as in pbrt-v3%s", what, name.text,
                 suggest_hint(&suggester));
    return true;
}

static bool is_one_string(const Param *param) {
    return param && param->strings && param->count == 1;
}

bool forgive_file(const Parser *parser, const Param *file, const char *instead) {
    if (parser->dialect != DIALECT_V3 || !is_one_string(file) || strcasestr(file->strings[0], "<UDIM>")) {
        return false;
    }
    Lookup lookup = finder_look_beside(&parser->load->finder, file->strings[0]);
    if (lookup.path || lookup.outside) {
        return false;
    }
    diag_warning(parser->diag, file->value_place, "cannot find '%s'; %s, as in pbrt-v3", file->strings[0], instead);
    return true;
}

void forgive_textures(const Parser *parser, Params *params) {
    const Graph *graph = parser->load->graph;
    for (size_t i = params->list.count; parser->dialect == DIALECT_V3 && i-- > 0;) {
        const Param *param = &params->list.items[i];
        if (param->type == TYPE_TEXTURE && is_one_string(param) && !texture_find(graph, param->strings[0], true) &&
            !texture_find(graph, param->strings[0], false)) {
            diag_warning(parser->diag, param->value_place,
                         "unknown texture '%s' leaves '%s' at its default, as in pbrt-v3", param->strings[0],
                         param->name);
            params_remove(params, param->name);
        }
    }
}

void forgive_choice(const Parser *parser, const Registry *registry, Described *described, const char *name) {
    Param *param = params_find(&described->params, name);
    const TypeInfo *type = registry_find(registry, described->type.text);
    for (const ParamSpec *row = type && parser->dialect == DIALECT_V3 && is_one_string(param) ? type->params : NULL;
         row && row->name; row++) {
        Params alone = {.list = {param, 1, 1}};
        Diag silent = diag_silent();
        if (strcmp(row->name, name) == 0 &&
            !params_bind(&alone, (const ParamSpec[]){*row, {0}}, "", parser->arena, &silent)) {
            diag_warning(parser->diag, param->value_place, "unknown %s '%s' leaves the default, as in pbrt-v3", name,
                         param->strings[0]);
            params_remove(&described->params, name);
            return;
        }
    }
}
