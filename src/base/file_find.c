#include "base/file.h"

#include <dirent.h>
#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// From lib/ARCHITECTURE/glibc-hwcaps/LEVEL, the deepest place where our code is installed, up to the prefix.
enum { BUNDLE_LEVELS = 5 };

static bool exists(const char *path) {
    return access(path, F_OK) == 0;
}

// Respells the last name in `path`, which starts at `name`, as the one entry that differs only in letter case.
static bool correct_case(const char *path, char *name) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", (int)(name - path), path);
    DIR *entries = opendir(folder);
    if (!entries) {
        return false;
    }
    int matches = 0;
    for (const struct dirent *entry; (entry = readdir(entries));) {
        if (strcasecmp(entry->d_name, name) == 0) {
            memcpy(name, entry->d_name, strlen(name) + 1);
            matches++;
        }
    }
    closedir(entries);
    return matches == 1 && exists(path);
}

// Mends, in place, the part of `path` from `name` on.
static bool find_loosely(char *path, char *name) {
    for (;;) {
        size_t length = strcspn(name, "/\\");
        bool is_last = name[length] == '\0';
        name[length] = '\0';
        if (length > 0 && !exists(path) && !correct_case(path, name)) {
            return false;
        }
        if (is_last) {
            return true;
        }
        name[length] = '/';
        name += length + 1;
    }
}

const char *file_find(const char *folder, const char *name, Arena *arena) {
    char *path = (char *)path_join(folder, name, arena);
    size_t length = strlen(path);
    bool found = *name && length < PATH_MAX - 1 && (exists(path) || find_loosely(path, path + length - strlen(name)));
    return found ? path : NULL;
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
