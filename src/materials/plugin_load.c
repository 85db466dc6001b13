// Finds and opens plugins.
#include "materials/plugin.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

typedef struct Opened {
    const void *library;
    const char *path;
    const MaterialType *type;
} Opened;

typedef struct Loader {
    Load *load;
    ARRAY(Opened) opened;
} Loader;

static void close_library(void *library) {
    dlclose(library);
}

static bool name_is_free(const Loader *loader, const char *name, const char *path) {
    Diag *diag = loader->load->diag;
    // The scene reader gives these two a meaning of its own.
    if (registry_find(&material_registry, name) || strcmp(name, "mix") == 0 || strcmp(name, "none") == 0) {
        return diag_error(diag, PLACE_FILE(path), "the plugin's name '%s' is that of a built-in material", name);
    }
    for (size_t i = 0; i < loader->opened.count; i++) {
        const Opened *other = &loader->opened.items[i];
        if (strcmp(other->type->info.name, name) == 0) {
            return diag_error(diag, PLACE_FILE(path), "the plugin's name '%s' is already taken by %s", name,
                              other->path);
        }
    }
    return true;
}

// `path` has a slash in it, so that the system does not search for it.
static bool open_library(Loader *loader, const char *path) {
    Load *load = loader->load;
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        return diag_error(load->diag, NO_PLACE, "cannot load a plugin: %s", dlerror());
    }
    arena_defer(load->arena, close_library, library);
    for (size_t i = 0; i < loader->opened.count; i++) {
        if (loader->opened.items[i].library == library) {
            return true;
        }
    }
    const ShoalMaterial *plugin = dlsym(library, "shoal_material");
    if (!plugin) {
        return diag_error(load->diag, PLACE_FILE(path), "not a material plugin: it exports no symbol 'shoal_material'");
    }
    const MaterialType *type = plugin_type_create(plugin, path, load->arena, load->diag);
    if (!type || !name_is_free(loader, type->info.name, path)) {
        return false;
    }
    ARRAY_PUSH(load->arena, &loader->opened, (Opened){library, path, type});

    const char *real = path_resolve(path, load->arena);
    inputs_add_file(load->finder.inputs, real ? real : path);
    inputs_check_file(load->finder.inputs, arena_format(load->arena, "the plugin %s", type->info.name), path);
    return true;
}

static int is_library(const struct dirent *entry) {
    return entry->d_name[0] != '.' && path_has_extension(entry->d_name, ".so");
}

static bool open_folder(Loader *loader, const char *folder) {
    Load *load = loader->load;
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_library, alphasort);
    if (count < 0) {
        return diag_error(load->diag, NO_PLACE, "cannot read the plugin folder '%s': %s", folder, strerror(errno));
    }
    arena_defer(load->arena, free, (void *)entries);
    for (int i = 0; i < count; i++) {
        arena_defer(load->arena, free, entries[i]);
    }
    if (count == 0) {
        diag_warning(load->diag, NO_PLACE, "the plugin folder '%s' holds no .so file", folder);
    }
    for (int i = 0; i < count; i++) {
        if (!open_library(loader, arena_format(load->arena, "%s/%s", folder, entries[i]->d_name))) {
            return false;
        }
    }
    return true;
}

static void publish(const Loader *loader) {
    Load *load = loader->load;
    size_t built_in = registry_count(&material_registry);
    const TypeInfo **types = ARENA_ARRAY(load->arena, const TypeInfo *, built_in + loader->opened.count + 1);
    for (size_t i = 0; i < built_in + loader->opened.count; i++) {
        types[i] = i < built_in ? material_registry.types[i] : &loader->opened.items[i - built_in].type->info;
    }
    Registry *registry = arena_copy(load->arena, &material_registry, sizeof material_registry);
    registry->types = types;
    load->materials = registry;
}

bool plugins_load(Load *load, const char *const *folders, size_t folder_count) {
    Loader loader = {.load = load};
    for (size_t i = 0; i < folder_count; i++) {
        if (!open_folder(&loader, folders[i])) {
            return false;
        }
    }
    // Unlike in PATH, an empty entry is not the working folder, which may hold a stranger's scene.
    const char *list = getenv("SHOAL_PLUGINS");
    while (list && *list) {
        size_t length = strcspn(list, ":");
        if (length > 0 && !open_folder(&loader, arena_string(load->arena, list, length))) {
            return false;
        }
        list += length + (list[length] == ':');
    }
    publish(&loader);
    return true;
}

bool plugins_load_only(Load *load, const char *path) {
    Loader loader = {.load = load};
    struct stat status;
    bool is_folder = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
    const char *file = strchr(path, '/') ? path : arena_format(load->arena, "./%s", path);
    if (!(is_folder ? open_folder(&loader, path) : open_library(&loader, file))) {
        return false;
    }
    publish(&loader);
    return true;
}
