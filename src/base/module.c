#include "base/module.h"

#include "base/file.h"

#include <dlfcn.h>

typedef struct Search {
    const char *file_name, *path;
    Arena *arena;
} Search;

static bool find_module(void *data) {
    Search *search = data;
    search->arena = arena_create(NULL);
    search->path = file_find_bundled(search->file_name, search->arena);
    return true;
}

const void *module_load(const char *file_name, const char *symbol, Diag *diag) {
    Search search = {file_name};
    bool found = memory_guard(diag, "loading a module", find_module, &search) && search.path;
    void *module = found ? dlopen(search.path, RTLD_LAZY | RTLD_LOCAL) : NULL;
    arena_destroy(search.arena);
    const void *address = module ? dlsym(module, symbol) : NULL;
    if (!address) {
        diag_error(diag, NO_PLACE, "cannot load Shoal's module %s: %s", file_name,
                   found ? dlerror() : "it is not installed with the program");
    }
    return address;
}
