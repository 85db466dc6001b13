#include "base/scope.h"

#include "base/file.h"

#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ACCOUNT_BYTES = 16384 };

static bool holds_home(const char *real, const char *home, Arena *arena) {
    const char *real_home = home && home[0] ? path_resolve(home, arena) : NULL;
    return real_home && path_below(real, real_home);
}

// Under sudo or a service manager, HOME may be another's or unset.
bool folder_is_personal(const char *real, Arena *arena) {
    struct passwd account, *found = NULL;
    getpwuid_r(getuid(), &account, arena_alloc(arena, ACCOUNT_BYTES, 1), ACCOUNT_BYTES, &found);
    return strcmp(real, "/") == 0 || holds_home(real, getenv("HOME"), arena) ||
           holds_home(real, found ? found->pw_dir : NULL, arena);
}

Scope *scope_create(Arena *arena) {
    static const char *const bundles[] = {"scenes", "shaders", "styles"};
    Scope *scope = ARENA_NEW(arena, Scope);
    scope->arena = arena;
    const char *working = path_resolve(".", arena);
    if (working && !folder_is_personal(working, arena)) {
        scope_grant(scope, working);
    }
    for (size_t i = 0; i < COUNT_OF(bundles); i++) {
        scope_grant(scope, file_find_bundled(bundles[i], arena));
    }
    const char *allowed = getenv("SHOAL_ALLOW");
    char *rest = allowed ? arena_format(arena, "%s", allowed) : NULL;
    while (rest) {
        scope_grant(scope, strsep(&rest, ":"));
    }
    return scope;
}

// An empty name is not the working folder, as it would be in PATH.
void scope_grant(Scope *scope, const char *path) {
    const char *found = path ? file_find(NULL, path, scope->arena) : NULL;
    const char *real = path && path[0] ? path_resolve(found ? found : path, scope->arena) : NULL;
    if (real) {
        ARRAY_PUSH(scope->arena, &scope->roots, real);
    }
}

bool scope_has(const Scope *scope, const char *real) {
    for (size_t i = 0; real && i < scope->roots.count; i++) {
        const char *below = path_below(scope->roots.items[i], real);
        if (below && !strstr(below, "/.")) {
            return true;
        }
    }
    return false;
}

// Its folder would not let a hidden file in, and would be far too much for a file in the home folder.
const char *scope_remedy(const char *real, bool is_folder, Arena *arena) {
    const char *folder = path_folder(real, arena);
    bool names_itself = is_folder || strrchr(real, '/')[1] == '.' || folder_is_personal(folder, arena);
    return arena_format(arena, "--allow %s", path_for_shell(names_itself ? real : folder, arena));
}
