#include "base/load.h"

#include "base/file_suggest.h"

#include <ctype.h>
#include <string.h>
#include <sys/stat.h>

Load *load_create(Arena *arena, Diag *diag) {
    Load *load = ARENA_NEW(arena, Load);
    *load = (Load){
        .arena = arena, .diag = diag, .folder = ".", .scope = scope_create(arena), .inputs = ARENA_NEW(arena, Inputs)};
    load->inputs->arena = arena;
    return load;
}

// Where the name leads as it is spelt, whether or not anything is there.
static const char *resolve_as_spelt(const char *folder, const char *name, Arena *arena) {
    char *slashed = arena_format(arena, "%s", name);
    for (char *backslash = slashed; (backslash = strchr(backslash, '\\'));) {
        *backslash = '/';
    }
    return path_resolve(path_join(folder, slashed, arena), arena);
}

static Lookup look_in(const Load *load, const char *folder, const char *name, Arena *arena) {
    const char *spelt = resolve_as_spelt(folder, name, arena);
    const char *found = file_find(folder, name, arena);
    const char *real = found ? path_resolve(found, arena) : NULL;
    if (spelt && (!real || strcmp(spelt, real) != 0)) {
        inputs_add_absent(load->inputs, spelt);
    }
    if (scope_has(load->scope, real)) {
        return (Lookup){.path = found};
    }
    return (Lookup){.outside = spelt && !scope_has(load->scope, spelt) ? spelt : real};
}

// The scene's own folder wins even with a loose spelling, so that the working folder does not change the picture.
Lookup load_look(const Load *load, const char *folder, const char *name) {
    Lookup lookup = look_in(load, folder, name, load->arena);
    if (!lookup.path && !lookup.outside) {
        lookup.path = look_in(load, NULL, name, load->arena).path;
    }
    return lookup;
}

static bool is_windows_path(const char *name) {
    return isalpha((unsigned char)name[0]) && name[1] == ':' && (name[2] == '\\' || name[2] == '/');
}

// "../base/scene.pbrt" does not mean the "scene.pbrt" that includes it.
static bool is_main_input(const Load *load, const char *path) {
    const char *real = path_resolve(path, load->arena);
    return real && load->input && strcmp(real, load->input) == 0;
}

Lookup load_look_beside(const Load *load, const char *name) {
    Lookup lookup = load_look(load, load->folder, name);
    if (lookup.outside || (!lookup.path && is_windows_path(name))) {
        const char *beside = look_in(load, load->folder, path_last_name(name), load->arena).path;
        if (beside && !is_main_input(load, beside)) {
            return (Lookup){.path = beside};
        }
    }
    return lookup;
}

bool load_refuse(const Load *load, const char *name, const char *outside, bool is_folder, Place place) {
    return diag_error(load->diag, place,
                      "'%s' is hidden, or outside the folders that this input may read; if you trust it, add %s", name,
                      scope_remedy(outside, is_folder, load->arena));
}

// Returns the real path. A folder is left for its reader to refuse.
static const char *admit(Load *load, const char *path, Place place) {
    const char *real = path_resolve(path, load->arena);
    if (real && !scope_has(load->scope, real)) {
        load_refuse(load, path, real, false, place);
        return NULL;
    }
    struct stat status;
    // A device or a pipe would keep whichever library reads it waiting for ever.
    if (!real || stat(real, &status) != 0 || (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))) {
        diag_error(load->diag, place, "'%s' is not an ordinary file", path);
        return NULL;
    }
    if (S_ISREG(status.st_mode)) {
        inputs_add_file(load->inputs, real);
    }
    return real;
}

bool load_admit_unchecked(Load *load, const char *path, Place place) {
    return admit(load, path, place) != NULL;
}

// The same wherever the input's folder is, and from wherever it is named.
static const char *role_of(const Load *load, const char *path) {
    const char *below = load->folder[0] ? path_below(load->folder, path) : NULL;
    const char *role = below ? below + strspn(below, "/") : path;
    while (strncmp(role, "./", 2) == 0) {
        role += 1 + strspn(role + 1, "/");
    }
    return role;
}

bool load_admit(Load *load, const char *path, Place place) {
    if (!admit(load, path, place)) {
        return false;
    }
    inputs_check_file(load->inputs, role_of(load, path), path);
    return true;
}

static void report_missing(const Load *load, const Scope *scope, const char *folder, const char *name, Place place) {
    const char *likeliest = file_suggest(scope, folder, name, load->arena);
    const char *elsewhere = scope && !is_windows_path(name) ? resolve_as_spelt(NULL, name, load->arena) : NULL;
    if (likeliest) {
        diag_error(load->diag, place, "cannot find '%s'; did you mean '%s'?", name, likeliest);
    } else if (elsewhere && !scope_has(scope, elsewhere)) {
        diag_error(load->diag, place, "cannot find '%s'; if it starts from the working folder, add %s", name,
                   scope_remedy(elsewhere, false, load->arena));
    } else {
        diag_error(load->diag, place, "cannot find '%s'", name);
    }
}

const char *load_find(Load *load, const char *name, Place place) {
    Lookup stated = load_look(load, load->folder, name);
    const char *path = stated.path ? stated.path : load_look_beside(load, name).path;
    if (path && stated.outside) {
        diag_warning(load->diag, place,
                     "a file of the same name beside the input stands in for one that it may not read without %s",
                     scope_remedy(stated.outside, false, load->arena));
    } else if (stated.outside) {
        load_refuse(load, name, stated.outside, false, place);
    } else if (!path) {
        report_missing(load, load->scope, load->folder, name, place);
    }
    return path && load_admit(load, path, place) ? path : NULL;
}

const char *load_find_input(Load *load, const char *name) {
    const char *path = file_find(NULL, name, load->arena);
    if (!path) {
        report_missing(load, NULL, NULL, name, NO_PLACE);
        return NULL;
    }
    scope_grant(load->scope, path);
    scope_grant(load->scope, path_folder(path, load->arena));
    const char *real = admit(load, path, NO_PLACE);
    if (!real) {
        return NULL;
    }
    load->input = load->input ? load->input : real;
    inputs_check_file(load->inputs, "", path);
    return path;
}
