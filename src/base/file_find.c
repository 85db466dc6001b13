#include "base/file.h"

#include <dirent.h>
#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <utf8proc.h>

// From lib/ARCHITECTURE/glibc-hwcaps/LEVEL, the deepest place where our code is installed, up to the prefix.
enum { BUNDLE_LEVELS = 5 };

static bool exists(const char *path) {
    return access(path, F_OK) == 0;
}

// In one letter case and one Unicode normal form, from malloc. NULL if it is not UTF-8.
static char *folded(const char *name) {
    utf8proc_uint8_t *result = NULL;
    utf8proc_map((const utf8proc_uint8_t *)name, 0, &result,
                 UTF8PROC_NULLTERM | UTF8PROC_STABLE | UTF8PROC_DECOMPOSE | UTF8PROC_CASEFOLD);
    return (char *)result;
}

// Respells the last name in `path`, which starts at `name`, as the one entry that differs only in those.
static bool respell(char path[PATH_MAX], char *name) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", (int)(name - path), path);
    DIR *entries = opendir(folder);
    if (!entries) {
        return false;
    }
    char *wanted = folded(name);
    int matches = 0;
    for (const struct dirent *entry; (entry = readdir(entries));) {
        char *own = wanted ? folded(entry->d_name) : NULL;
        if (own ? strcmp(own, wanted) == 0 : strcasecmp(entry->d_name, name) == 0) {
            snprintf(name, PATH_MAX - (name - path), "%s", entry->d_name);
            matches++;
        }
        free(own);
    }
    free(wanted);
    closedir(entries);
    return matches == 1 && exists(path);
}

// Adds the names of `rest` to `path`, one by one.
static bool find_loosely(char path[PATH_MAX], const char *rest) {
    for (;; rest++) {
        size_t start = strlen(path), length = strcspn(rest, "/\\");
        if (start + length + 2 >= PATH_MAX) {
            return false;
        }
        *(char *)mempcpy(path + start, rest, length) = '\0';
        if (length > 0 && !exists(path) && !respell(path, path + start)) {
            return false;
        }
        rest += length;
        if (*rest == '\0') {
            return true;
        }
        snprintf(path + strlen(path), PATH_MAX - strlen(path), "/");
    }
}

const char *file_find(const char *folder, const char *name, Arena *arena) {
    const char *path = path_join(folder, name, arena);
    size_t length = strlen(path);
    if (!*name || length >= PATH_MAX - 1 || exists(path)) {
        return *name && length < PATH_MAX - 1 ? path : NULL;
    }
    char mended[PATH_MAX];
    snprintf(mended, sizeof mended, "%.*s", (int)(length - strlen(name)), path);
    return find_loosely(mended, name) ? arena_format(arena, "%s", mended) : NULL;
}

// The program or shared library that this code is part of.
static bool find_running_code(char path[PATH_MAX]) {
    static const char anchor = 0;
    Dl_info info;
    struct link_map *object = NULL;
    bool in_library = dladdr1(&anchor, &info, (void **)&object, RTLD_DL_LINKMAP) && object->l_name[0];
    return realpath(in_library ? object->l_name : "/proc/self/exe", path) != NULL;
}

const char *file_find_bundled(const char *name, Arena *arena) {
    static const char *const places[] = {"", "share/shoal/", (SHOAL_LIBRARY_FOLDER "/shoal/")};
    char folder[PATH_MAX];
    if (!find_running_code(folder)) {
        return NULL;
    }
    char *slash;
    for (int level = 0; level < BUNDLE_LEVELS && (slash = strrchr(folder, '/')); level++) {
        *slash = '\0';
        for (size_t i = 0; i < COUNT_OF(places); i++) {
            const char *path = arena_format(arena, "%s/%s%s", folder, places[i], name);
            if (exists(path)) {
                return path;
            }
        }
    }
    return NULL;
}
