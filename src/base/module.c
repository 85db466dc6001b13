#include "base/module.h"

#include "base/file.h"

#include <dlfcn.h>

const void *module_load(const char *file_name, const char *symbol, Diag *diag) {
    Arena *scratch = arena_create(NULL);
    const char *path = file_find_bundled(file_name, scratch);
    bool found = path != NULL;
    void *module = found ? dlopen(path, RTLD_LAZY | RTLD_LOCAL) : NULL;
    arena_destroy(scratch);
    const void *address = module ? dlsym(module, symbol) : NULL;
    if (!address) {
        diag_error(diag, NO_PLACE, "cannot load Shoal's module %s: %s", file_name,
                   found ? dlerror() : "it is not installed with the program");
    }
    return address;
}
