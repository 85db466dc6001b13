#include "base/finder.h"

#include "base/file_suggest.h"

#include <ctype.h>
#include <string.h>
#include <sys/stat.h>

Finder finder_create(Arena *arena, Diag *diag) {
    Finder finder = {arena, diag, ".", .scope = scope_create(arena), .inputs = ARENA_NEW(arena, Inputs)};
    finder.inputs->arena = arena;
    return finder;
}

// Where the name leads as it is spelt, whether or not anything is there.
static const char *resolve_as_spelt(const char *folder, const char *name, Arena *arena) {
    char *slashed = arena_format(arena, "%s", name);
    for (char *backslash = slashed; (backslash = strchr(backslash, '\\'));) {
        *backslash = '/';
    }
    return path_resolve(path_join(folder, slashed, arena), arena);
}

static Lookup look_in(const Finder *finder, const char *folder, const char *name, Arena *arena) {
    const char *spelt = resolve_as_spelt(folder, name, arena);
    const char *found = file_find(folder, name, arena);
    const char *real = found ? path_resolve(found, arena) : NULL;
    if (spelt && (!real || strcmp(spelt, real) != 0)) {
        inputs_add_absent(finder->inputs, spelt);
    }
    if (scope_has(finder->scope, real)) {
        return (Lookup){.path = found};
    }
    return (Lookup){.outside = spelt && !scope_has(finder->scope, spelt) ? spelt : real};
}

// The scene's own folder wins even with a loose spelling, so that the working folder does not change the picture.
Lookup finder_look(const Finder *finder, const char *folder, const char *name) {
    Lookup lookup = look_in(finder, folder, name, finder->arena);
    if (!lookup.path && !lookup.outside) {
        lookup.path = look_in(finder, NULL, name, finder->arena).path;
    }
    return lookup;
}

static bool is_windows_path(const char *name) {
    return isalpha((unsigned char)name[0]) && name[1] == ':' && (name[2] == '\\' || name[2] == '/');
}

// "../base/scene.pbrt" does not mean the "scene.pbrt" that includes it.
static bool is_main_input(const Finder *finder, const char *path) {
    const char *real = path_resolve(path, finder->arena);
    return real && finder->input && strcmp(real, finder->input) == 0;
}

Lookup finder_look_beside(const Finder *finder, const char *name) {
    Lookup lookup = finder_look(finder, finder->folder, name);
    if (lookup.outside || (!lookup.path && is_windows_path(name))) {
        const char *beside = look_in(finder, finder->folder, path_last_name(name), finder->arena).path;
        if (beside && !is_main_input(finder, beside)) {
            return (Lookup){.path = beside};
        }
    }
    return lookup;
}

bool finder_refuse(const Finder *finder, const char *name, const char *outside, bool is_folder, Place place) {
    return diag_error(finder->diag, place,
                      "'%s' is hidden, or outside the folders that this input may read; if you trust it, add %s", name,
                      scope_remedy(outside, is_folder, finder->arena));
}

// Returns the real path. A folder is left for its reader to refuse.
static const char *admit(Finder *finder, const char *path, Place place) {
    const char *real = path_resolve(path, finder->arena);
    if (real && !scope_has(finder->scope, real)) {
        finder_refuse(finder, path, real, false, place);
        return NULL;
    }
    struct stat status;
    // A device or a pipe would keep whichever library reads it waiting for ever.
    if (!real || stat(real, &status) != 0 || (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))) {
        diag_error(finder->diag, place, "'%s' is not an ordinary file", path);
        return NULL;
    }
    if (S_ISREG(status.st_mode)) {
        inputs_add_file(finder->inputs, real);
    }
    return real;
}

bool finder_admit_unchecked(Finder *finder, const char *path, Place place) {
    return admit(finder, path, place) != NULL;
}

// The same wherever the input's folder is, and from wherever it is named.
static const char *role_of(const Finder *finder, const char *path) {
    const char *below = finder->folder[0] ? path_below(finder->folder, path) : NULL;
    const char *role = below ? below + strspn(below, "/") : path;
    while (strncmp(role, "./", 2) == 0) {
        role += 1 + strspn(role + 1, "/");
    }
    return role;
}

bool finder_admit(Finder *finder, const char *path, Place place) {
    if (!admit(finder, path, place)) {
        return false;
    }
    inputs_check_file(finder->inputs, role_of(finder, path), path);
    return true;
}

static void report_missing(const Finder *finder, const Scope *scope, const char *folder, const char *name,
                           Place place) {
    const char *likeliest = file_suggest(scope, folder, name, finder->arena);
    const char *elsewhere = scope && !is_windows_path(name) ? resolve_as_spelt(NULL, name, finder->arena) : NULL;
    if (likeliest) {
        diag_error(finder->diag, place, "cannot find '%s'; did you mean '%s'?", name, likeliest);
    } else if (elsewhere && !scope_has(scope, elsewhere)) {
        diag_error(finder->diag, place, "cannot find '%s'; if it starts from the working folder, add %s", name,
                   scope_remedy(elsewhere, false, finder->arena));
    } else {
        diag_error(finder->diag, place, "cannot find '%s'", name);
    }
}

const char *finder_find(Finder *finder, const char *name, Place place) {
    Lookup stated = finder_look(finder, finder->folder, name);
    const char *path = stated.path ? stated.path : finder_look_beside(finder, name).path;
    if (path && stated.outside) {
        diag_warning(finder->diag, place,
                     "a file of the same name beside the input stands in for one that it may not read without %s",
                     scope_remedy(stated.outside, false, finder->arena));
    } else if (stated.outside) {
        finder_refuse(finder, name, stated.outside, false, place);
    } else if (!path) {
        report_missing(finder, finder->scope, finder->folder, name, place);
    }
    return path && finder_admit(finder, path, place) ? path : NULL;
}

const char *finder_find_input(Finder *finder, const char *name) {
    const char *path = file_find(NULL, name, finder->arena);
    if (!path) {
        report_missing(finder, NULL, NULL, name, NO_PLACE);
        return NULL;
    }
    scope_grant(finder->scope, path);
    scope_grant(finder->scope, path_folder(path, finder->arena));
    const char *real = admit(finder, path, NO_PLACE);
    if (!real) {
        return NULL;
    }
    finder->input = finder->input ? finder->input : real;
    inputs_check_file(finder->inputs, "", path);
    return path;
}
