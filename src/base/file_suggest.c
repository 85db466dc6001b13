#include "base/file_suggest.h"

#include "base/file.h"
#include "base/suggest.h"

#include <dirent.h>
#include <limits.h>
#include <string.h>

#define SEPARATORS "/\\"

static bool may_tell_of(const Scope *scope, const char *path, Arena *arena) {
    return !scope || scope_has(scope, path_resolve(path, arena));
}

static const char *find(const char *folder, const char *name, Arena *arena) {
    const char *path = file_find(folder, name, arena);
    return path ? path : file_find(NULL, name, arena);
}

// "C:\Users\me\reef\maps\sand.png" was probably meant as "maps/sand.png".
static const char *find_by_tail(const Scope *scope, const char *folder, const char *name, Arena *arena) {
    for (const char *tail = strpbrk(name, SEPARATORS); tail; tail = strpbrk(tail, SEPARATORS)) {
        tail += strspn(tail, SEPARATORS);
        const char *path = find(folder, tail, arena);
        if (path && may_tell_of(scope, path, arena)) {
            return path;
        }
    }
    return NULL;
}

static void close_folder(void *entries) {
    closedir(entries);
}

static const char *nearest_entry(const char *folder, const char *wrong, Arena *arena) {
    DIR *entries = opendir(folder);
    if (!entries) {
        return NULL;
    }
    arena_defer(arena, close_folder, entries);
    Suggester suggester = {.wrong = wrong};
    for (const struct dirent *entry; (entry = readdir(entries));) {
        if (entry->d_name[0] != '.') {
            suggest_offer(&suggester, arena_string(arena, entry->d_name, strlen(entry->d_name)));
        }
    }
    return suggest_is_near(&suggester) ? suggester.best : NULL;
}

// Follows the name as far as it exists, and respells the first part that does not.
static const char *find_by_spelling(const Scope *scope, const char *folder, const char *name, Arena *arena) {
    const char *reached = name[0] == '/' ? "/" : folder && *folder ? folder : ".";
    for (const char *part = name + strspn(name, SEPARATORS); *part; part += strspn(part, SEPARATORS)) {
        const char *start = part;
        part += strcspn(part, SEPARATORS);
        const char *path = find(folder, arena_string(arena, name, (size_t)(part - name)), arena);
        if (!path) {
            const char *wrong = arena_string(arena, start, (size_t)(part - start));
            const char *entry = may_tell_of(scope, reached, arena) ? nearest_entry(reached, wrong, arena) : NULL;
            return entry ? arena_format(arena, "%.*s%s%s", (int)(start - name), name, entry, part) : NULL;
        }
        reached = path;
    }
    return NULL;
}

const char *file_suggest(const Scope *scope, const char *folder, const char *name, Arena *arena) {
    if (strlen(name) >= PATH_MAX) {
        return NULL;
    }
    Arena *scratch = arena_create(arena);
    const char *likeliest = find_by_spelling(scope, folder, name, scratch);
    likeliest = likeliest ? likeliest : find_by_tail(scope, folder, name, scratch);
    likeliest = likeliest ? arena_format(arena, "%s", likeliest) : NULL;
    arena_destroy(scratch);
    return likeliest;
}
