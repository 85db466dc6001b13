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

const Registry *registry_with(const Registry *registry, const TypeInfo *const *more, Arena *arena) {
    size_t own = registry_count(registry), added = registry_count(&(Registry){.types = more});
    const TypeInfo **types = ARENA_ARRAY(arena, const TypeInfo *, own + added + 1);
    memcpy(mempcpy(types, registry->types, own * sizeof(void *)), more, added * sizeof(void *));
    return arena_copy(arena, &(Registry){registry->what, types, registry->shared}, sizeof(Registry));
}
