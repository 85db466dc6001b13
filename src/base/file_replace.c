#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

static bool refuse(const char *path, int error, Diag *diag) {
    const char *reason = error == ENOENT ? "its folder does not exist" : strerror(error);
    return diag_error(diag, NO_PLACE, "cannot write '%s': %s", path, reason);
}

// Such as /dev/null or /dev/stdout, which are written to and never replaced. Any other link is replaced rather than
// followed, so that one unpacked with a stranger's scene cannot lead elsewhere.
static bool is_stream(const char *path) {
    struct stat status;
    if (lstat(path, &status) != 0) {
        return false;
    }
    bool is_standard = strcmp(path, "/dev/stdout") == 0 || strcmp(path, "/dev/stderr") == 0 ||
                       (strncmp(path, "/dev/fd/", strlen("/dev/fd/")) == 0 && !strstr(path, ".."));
    return is_standard || S_ISCHR(status.st_mode) || S_ISFIFO(status.st_mode);
}

// Returns 0, or the error that stands in the way of replacing what is at `path`.
static int obstacle(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return errno == ENOENT && *path ? 0 : errno;
    }
    if (S_ISDIR(status.st_mode)) {
        return EISDIR;
    }
    return access(path, W_OK) == 0 ? 0 : errno;
}

// Makes an empty file under a new name. Unlike mkstemp's, it gets the user's usual permissions.
static bool create_temporary(const char *path, char temporary[PATH_MAX], Diag *diag) {
    int error = obstacle(path);
    uint64_t unique = 0;
    if (error || getrandom(&unique, sizeof unique, 0) < 0) {
        return refuse(path, error ? error : errno, diag);
    }
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    const char *extension = strrchr(name, '.');
    int length = snprintf(temporary, PATH_MAX, "%.*s.shoal-%016" PRIx64 "%s", (int)(name - path), path, unique,
                          extension ? extension : "");
    if (length >= PATH_MAX) {
        return refuse(path, ENAMETOOLONG, diag);
    }
    int descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0) {
        return refuse(path, errno, diag);
    }
    close(descriptor);
    return true;
}

bool file_check_writable(const char *path, Diag *diag) {
    if (is_stream(path)) {
        return access(path, W_OK) == 0 || refuse(path, errno, diag);
    }
    char temporary[PATH_MAX];
    if (!create_temporary(path, temporary, diag)) {
        return false;
    }
    unlink(temporary);
    return true;
}

static bool commit(const char *temporary, const char *path, Diag *diag) {
    int descriptor = open(temporary, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return refuse(path, errno, diag);
    }
    struct stat old;
    if (lstat(path, &old) == 0 && S_ISREG(old.st_mode)) {
        fchmod(descriptor, old.st_mode & ACCESSPERMS); // some file systems have no permissions to keep
    }
    bool is_synced = fsync(descriptor) == 0 || errno == EINVAL;
    bool succeeded = (is_synced && rename(temporary, path) == 0) || refuse(path, errno, diag);
    close(descriptor);
    return succeeded;
}

typedef struct Writing {
    bool (*write)(const char *temporary, void *data);
    const char *temporary;
    void *data;
} Writing;

static bool call_writer(void *data) {
    const Writing *writing = data;
    return writing->write(writing->temporary, writing->data);
}

bool file_replace(const char *path, bool (*write)(const char *temporary, void *data), void *data, Diag *diag) {
    if (is_stream(path)) {
        return write(path, data);
    }
    char temporary[PATH_MAX], doing[PATH_MAX];
    if (!create_temporary(path, temporary, diag)) {
        return false;
    }
    snprintf(doing, sizeof doing, "writing '%s'", path);
    if (!memory_guard(diag, doing, call_writer, &(Writing){write, temporary, data}) || !commit(temporary, path, diag)) {
        unlink(temporary);
        return false;
    }
    return true;
}

typedef struct Contents {
    const char *path;
    Bytes bytes;
    Diag *diag;
} Contents;

static bool write_contents(const char *temporary, void *data) {
    const Contents *contents = data;
    FILE *file = fopen(temporary, "abe"); // a temporary is empty, and a stream must keep what it has
    if (!file) {
        return refuse(contents->path, errno, contents->diag);
    }
    bool is_written = contents->bytes.size == 0 || fwrite(contents->bytes.data, contents->bytes.size, 1, file) == 1;
    return (fclose(file) == 0 && is_written) || refuse(contents->path, errno, contents->diag);
}

bool file_replace_bytes(const char *path, Bytes bytes, Diag *diag) {
    return file_replace(path, write_contents, &(Contents){path, bytes, diag}, diag);
}
