#include "base/path.h"

#include "base/text.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 }; // as in Linux

const char *path_folder(const char *path, Arena *arena) {
    const char *slash = strrchr(path, '/');
    return slash ? arena_string(arena, path, slash == path ? 1 : (size_t)(slash - path)) : ".";
}

const char *path_last_name(const char *path) {
    for (const char *slash; (slash = strpbrk(path, "/\\"));) {
        path = slash + 1;
    }
    return path;
}

const char *path_extension(const char *path) {
    const char *dot = strrchr(path_last_name(path), '.');
    return dot ? dot : path + strlen(path);
}

bool path_has_extension(const char *path, const char *extension) {
    size_t length = strlen(path), wanted = strlen(extension);
    return length >= wanted && strcasecmp(path + length - wanted, extension) == 0;
}

const char *path_join(const char *folder, const char *name, Arena *arena) {
    bool joins = folder && *folder && strcmp(folder, ".") != 0 && name[0] != '/';
    const char *separator = joins && folder[strlen(folder) - 1] != '/' ? "/" : "";
    return arena_format(arena, "%s%s%s", joins ? folder : "", separator, name);
}

const char *path_before_extension(const char *path, const char *addition, Arena *arena) {
    const char *extension = path_extension(path);
    return arena_format(arena, "%.*s%s%s", (int)(extension - path), path, addition, extension);
}

const char *path_resolve(const char *path, Arena *arena) {
    char done[PATH_MAX] = "", target[PATH_MAX]; // `done` has no last slash, so the root is ""
    if (path[0] != '/' && !getcwd(done, sizeof done)) {
        return NULL;
    }
    size_t end = strcmp(done, "/") == 0 ? 0 : strlen(done);
    for (int links = 0; *(path += strspn(path, "/"));) {
        const char *name = path;
        size_t length = strcspn(name, "/");
        path += length;
        if (length == 2 && strncmp(name, "..", length) == 0) {
            end = end ? (size_t)((char *)memrchr(done, '/', end) - done) : 0;
        } else if (length > 1 || name[0] != '.') {
            if (end + 1 + length >= sizeof done || links > MOST_LINKS) {
                errno = links > MOST_LINKS ? ELOOP : ENAMETOOLONG;
                return NULL;
            }
            done[end] = '/';
            *(char *)mempcpy(done + end + 1, name, length) = '\0';
            ssize_t target_length = readlink(done, target, sizeof target);
            if (target_length > 0) {
                links++;
                path = arena_format(arena, "%.*s%s", (int)target_length, target, path);
                end = target[0] == '/' ? 0 : end;
            } else {
                end += 1 + length;
            }
        }
    }
    return end ? arena_string(arena, done, end) : "/";
}

const char *path_below(const char *folder, const char *path) {
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '\0' || path[length] == '/') ? path + length : NULL;
}

bool path_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

const char *path_for_shell(const char *path, Arena *arena) {
    if (!strpbrk(path, " \t\n!\"#$&'()*;<>?[\\]^`{|}~")) {
        return path;
    }
    Text quoted = text_start(arena);
    for (const char *c = path; *c; c++) {
        text_format(&quoted, *c == '\'' ? "'\\%c'" : "%c", *c);
    }
    return arena_format(arena, "'%s'", quoted.chars);
}
