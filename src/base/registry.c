#include "base/registry.h"

#include "base/suggest.h"

#include <stdio.h>
#include <string.h>

const void *registry_find(const Registry *registry, const char *name) {
    for (const TypeInfo *const *type = registry->types; *type; type++) {
        if (strcmp((*type)->name, name) == 0) {
            return *type;
        }
    }
    return NULL;
}

const void *registry_bind(const Registry *registry, const char *name, Params *params, Arena *arena, Diag *diag) {
    static const ParamSpec no_params[] = {{0}};
    const TypeInfo *found = registry_find(registry, name);
    if (!found) {
        Suggester suggester = {.wrong = name};
        for (const TypeInfo *const *type = registry->types; *type; type++) {
            suggest_offer(&suggester, (*type)->name);
        }
        suggest_error(&suggester, diag, params->place, registry->what);
        return NULL;
    }
    char what[128];
    snprintf(what, sizeof what, "%s '%s'", registry->what, name);
    const ParamSpec *const tables[] = {found->params ? found->params : no_params, registry->shared, NULL};
    return params_bind_all(params, tables, what, arena, diag) ? found : NULL;
}

size_t registry_count(const Registry *registry) {
    size_t count = 0;
    while (registry->types[count]) {
        count++;
    }
    return count;
}

size_t registry_place(const Registry *registry, const TypeInfo *type) {
    size_t place = 0;
    while (registry->types[place] && registry->types[place] != type) {
        place++;
    }
    return place;
}
