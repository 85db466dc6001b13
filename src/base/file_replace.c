#include "base/file_replace.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define HIDDEN_PREFIX ".shoal-"

enum {
    HIDDEN_DIGITS = 16,
    ATTEMPTS = 4,              // another run's tidying may take a hidden file in the instant before it is locked
    PAUSE_MICROSECONDS = 20000 // and holds a lock for an instant itself
};

typedef struct Hidden {
    const char *path;
    int descriptor; // -1, with errno set, on failure
} Hidden;

static bool refuse(const char *path, int error, Diag *diag) {
    const char *reason = error == ENOENT ? "its folder does not exist" : strerror(error);
    return diag_error(diag, NO_PLACE, "cannot write '%s': %s", path, reason);
}

bool file_is_stream(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return false;
    }
    bool is_standard = strcmp(path, "/dev/stdout") == 0 || strcmp(path, "/dev/stderr") == 0 ||
                       (strncmp(path, "/dev/fd/", strlen("/dev/fd/")) == 0 && !strstr(path, ".."));
    return is_standard || S_ISCHR(status.st_mode) || S_ISFIFO(status.st_mode);
}

// The real path of a file that may be made or replaced; else NULL, with errno set.
static const char *find_place(const char *path, Arena *arena) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return errno == ENOENT && *path ? path_resolve(path, arena) : NULL;
    }
    if (!S_ISREG(status.st_mode)) {
        errno = S_ISDIR(status.st_mode) ? EISDIR : ENOTSUP;
        return NULL;
    }
    return access(path, W_OK) == 0 ? path_resolve(path, arena) : NULL;
}

static Hidden open_hidden(const char *real, uint64_t number, int flags, Arena *arena) {
    const char *path = arena_format(arena, "%s/" HIDDEN_PREFIX "%016" PRIx64, path_folder(real, arena), number);
    return (Hidden){path,
                    descriptor_above_standard(open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC | flags, 0666))};
}

// Unlike mkstemp's, it gets the user's usual permissions.
static Hidden open_temporary(const char *real, Arena *arena) {
    uint64_t unique = 0;
    if (!real || getrandom(&unique, sizeof unique, 0) < 0) {
        return (Hidden){NULL, -1};
    }
    Hidden temporary = open_hidden(real, unique, O_EXCL, arena);
    if (temporary.descriptor >= 0) {
        flock(temporary.descriptor, LOCK_EX); // where there are no locks, nothing is tidied either
    }
    return temporary;
}

static bool is_still_named(Hidden hidden) {
    struct stat held, named;
    return hidden.path && fstat(hidden.descriptor, &held) == 0 && lstat(hidden.path, &named) == 0 &&
           held.st_ino == named.st_ino;
}

static void discard(Hidden hidden) {
    if (is_still_named(hidden)) {
        unlink(hidden.path);
    }
    close(hidden.descriptor);
}

bool file_check_writable(const char *path, Diag *diag) {
    if (file_is_stream(path)) {
        return access(path, W_OK) == 0 || refuse(path, errno, diag);
    }
    Arena *scratch = arena_create(NULL);
    Hidden temporary = open_temporary(find_place(path, scratch), scratch);
    bool is_writable = temporary.descriptor >= 0 || refuse(path, errno, diag);
    if (is_writable) {
        discard(temporary);
    }
    arena_destroy(scratch);
    return is_writable;
}

static bool is_hidden_name(const char *name) {
    return strncmp(name, HIDDEN_PREFIX, strlen(HIDDEN_PREFIX)) == 0 &&
           strspn(name + strlen(HIDDEN_PREFIX), "0123456789abcdef") == HIDDEN_DIGITS;
}

void file_tidy_folder(const char *folder) {
    DIR *entries = opendir(folder);
    for (const struct dirent *entry; entries && (entry = readdir(entries));) {
        int descriptor = is_hidden_name(entry->d_name)
                             ? openat(dirfd(entries), entry->d_name, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC)
                             : -1;
        if (descriptor < 0) {
            continue;
        }
        struct stat status;
        if (flock(descriptor, LOCK_EX | LOCK_NB) == 0 && fstat(descriptor, &status) == 0 && status.st_nlink > 0) {
            unlinkat(dirfd(entries), entry->d_name, 0);
        }
        close(descriptor);
    }
    if (entries) {
        closedir(entries);
    }
}

// These return 0 or an error's number.

static int write_pieces(int descriptor, const Bytes *pieces, size_t count) {
    for (const Bytes *piece = pieces; piece < pieces + count; piece++) {
        for (size_t done = 0; done < piece->size;) {
            ssize_t written = TEMP_FAILURE_RETRY(write(descriptor, piece->data + done, piece->size - done));
            if (written < 0) {
                return errno;
            }
            done += (size_t)written;
        }
    }
    return 0;
}

static int write_stream(const char *path, const Bytes *pieces, size_t count) {
    int descriptor = descriptor_above_standard(open(path, O_WRONLY | O_APPEND | O_CLOEXEC));
    if (descriptor < 0) {
        return errno;
    }
    int error = write_pieces(descriptor, pieces, count);
    close(descriptor);
    return error;
}

// The new name is safe from a power cut only after this. A folder that cannot be synced has the file all the same.
static void sync_folder(const char *folder) {
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor >= 0) {
        fsync(descriptor);
        close(descriptor);
    }
}

static int replace_once(const char *path, const Bytes *pieces, size_t count, Arena *arena) {
    const char *real = find_place(path, arena);
    const char *folder = real ? path_folder(real, arena) : NULL;
    Hidden temporary = open_temporary(real, arena);
    if (!real || temporary.descriptor < 0) {
        return errno;
    }
    struct stat old;
    if (stat(real, &old) == 0) {
        fchmod(temporary.descriptor, old.st_mode & ACCESSPERMS); // some file systems have no permissions to keep
    }
    int error = write_pieces(temporary.descriptor, pieces, count);
    if (!error && ((fsync(temporary.descriptor) != 0 && errno != EINVAL) || rename(temporary.path, real) != 0)) {
        error = errno;
    }
    discard(temporary);
    if (!error) {
        sync_folder(folder);
    }
    return error;
}

bool file_replace(const char *path, const Bytes *pieces, size_t count, Diag *diag) {
    if (file_is_stream(path)) {
        int error = write_stream(path, pieces, count);
        return !error || refuse(path, error, diag);
    }
    Arena *scratch = arena_create(NULL);
    int error = ENOENT;
    for (int attempt = 0; attempt < ATTEMPTS && (error == ENOENT || error == ESTALE); attempt++) {
        error = replace_once(path, pieces, count, scratch);
    }
    arena_destroy(scratch);
    return !error || refuse(path, error, diag);
}

static void release_lock(void *lock) {
    discard(*(Hidden *)lock);
}

// The lock is a file of its own, because the one at `path` is a new one after every save.
bool file_lock(const char *path, Arena *arena, Diag *diag) {
    const char *real = find_place(path, arena);
    if (!real) {
        return refuse(path, errno, diag);
    }
    const char *name = path_last_name(real);
    Hidden *lock = ARENA_NEW(arena, Hidden);
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        *lock = open_hidden(real, crc32_z(0, (const Bytef *)name, strlen(name)), 0, arena);
        if (lock->descriptor < 0) {
            return refuse(path, errno, diag);
        }
        int error = flock(lock->descriptor, LOCK_EX | LOCK_NB) == 0 ? 0 : errno;
        if (error != EWOULDBLOCK && is_still_named(*lock)) {
            if (error) {
                diag_warning(diag, PLACE_FILE(path), "it cannot be locked against other renders: %s", strerror(error));
            }
            arena_defer(arena, release_lock, lock);
            return true;
        }
        close(lock->descriptor);
        usleep(PAUSE_MICROSECONDS);
    }
    return diag_error(diag, PLACE_FILE(path),
                      "another render is using this file, and has locked it; wait, or name another");
}
