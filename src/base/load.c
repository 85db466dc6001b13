#include "base/load.h"

#include "base/suggest.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

#define SEPARATORS "/\\"

// A sum, so that the order does not matter.
static void add_to_fingerprint(Load *load, uLong checksum) {
    __atomic_fetch_add(&load->fingerprint, (uint32_t)checksum, __ATOMIC_RELAXED);
}

void load_note_input(Load *load, Bytes bytes) {
    if (load->wants_fingerprint) {
        add_to_fingerprint(load, crc32_z(0, bytes.data, bytes.size));
    }
}

// A file that cannot be read is left for its reader to report.
static void note_file(Load *load, const char *path) {
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return;
    }
    uint8_t buffer[1 << 15];
    uLong checksum = 0;
    for (size_t size; (size = fread(buffer, 1, sizeof buffer, file)) > 0;) {
        checksum = crc32_z(checksum, buffer, size);
    }
    fclose(file);
    add_to_fingerprint(load, checksum);
}

// "C:\Users\me\reef\maps\sand.png" was probably meant as "maps/sand.png".
static const char *find_by_tail(const Load *load, const char *name, Arena *arena) {
    for (const char *tail = strpbrk(name, SEPARATORS); tail; tail = strpbrk(tail, SEPARATORS)) {
        tail += strspn(tail, SEPARATORS);
        const char *path = file_find(load->folder, tail, arena);
        if (path) {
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
static const char *find_by_spelling(const Load *load, const char *name, Arena *arena) {
    const char *folder = name[0] == '/' ? "/" : load->folder && *load->folder ? load->folder : ".";
    for (const char *part = name + strspn(name, SEPARATORS); *part; part += strspn(part, SEPARATORS)) {
        const char *start = part;
        part += strcspn(part, SEPARATORS);
        const char *path = file_find(load->folder, arena_string(arena, name, (size_t)(part - name)), arena);
        if (!path) {
            const char *entry = nearest_entry(folder, arena_string(arena, start, (size_t)(part - start)), arena);
            return entry ? arena_format(arena, "%.*s%s%s", (int)(start - name), name, entry, part) : NULL;
        }
        folder = path;
    }
    return NULL;
}

static void report_missing(const Load *load, const char *name, Place place) {
    Arena *scratch = arena_create(load->arena);
    const char *likeliest = NULL;
    if (strlen(name) < PATH_MAX) {
        likeliest = find_by_spelling(load, name, scratch);
        likeliest = likeliest ? likeliest : find_by_tail(load, name, scratch);
    }
    if (likeliest) {
        diag_error(load->diag, place, "cannot find '%s'; did you mean '%s'?", name, likeliest);
    } else {
        diag_error(load->diag, place, "cannot find '%s'", name);
    }
    arena_destroy(scratch);
}

const char *load_find(Load *load, const char *name, Place place) {
    const char *path = file_find(load->folder, name, load->arena);
    struct stat status;
    if (!path || stat(path, &status) != 0) {
        report_missing(load, name, place);
        return NULL;
    }
    // A device or a pipe would keep whichever library reads it waiting for ever.
    if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)) {
        diag_error(load->diag, place, "'%s' is not an ordinary file", name);
        return NULL;
    }
    if (load->wants_fingerprint) {
        note_file(load, path);
    }
    return path;
}
