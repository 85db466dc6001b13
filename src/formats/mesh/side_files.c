#include "formats/mesh/side_files.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

struct SideFiles {
    Load *load;
    Arena *arena;
    const char *model;
    Map opened;  // from a path to its Bytes
    Map refused; // from a last name to the real path, or to this struct once a file of that name is found
    bool is_out_of_memory;
};

typedef struct Request {
    SideFiles *files;
    const char *folder, *name;
    const Bytes *bytes; // the answer, or NULL
} Request;

// A library may try several spellings of each name.
static const char *find(const Request *request) {
    SideFiles *files = request->files;
    Load *load = files->load;
    const char *last = path_last_name(request->name);
    Lookup lookup = finder_look(&load->finder, request->folder, request->name);
    const char *beside =
        lookup.outside ? finder_look(&load->finder, path_folder(files->model, load->arena), last).path : NULL;
    const char *path = beside && strcmp(beside, files->model) != 0 ? beside : lookup.path;
    struct stat status;
    if (path && stat(path, &status) == 0 && S_ISREG(status.st_mode)) {
        map_put(&files->refused, files->arena, last, files);
        return path;
    }
    if (lookup.outside && !map_get(&files->refused, last)) {
        map_put(&files->refused, files->arena, last, (void *)lookup.outside);
    }
    return NULL;
}

static void unmap(void *bytes) {
    munmap((void *)((Bytes *)bytes)->data, ((Bytes *)bytes)->size);
}

// Assimp cannot read UTF-16. A buffer of numbers may start with any bytes, so only the model itself is decoded.
static bool find_and_map(void *data) {
    Request *request = data;
    SideFiles *files = request->files;
    const char *path = find(request);
    request->bytes = path ? map_get(&files->opened, path) : NULL;
    int descriptor = path && !request->bytes ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0) {
        return true;
    }
    size_t size = (size_t)lseek(descriptor, 0, SEEK_END);
    Bytes *bytes = ARENA_ARRAY(files->arena, Bytes, 2);
    bytes[0] = bytes[1] = (Bytes){size > 0 ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0) : "", size};
    close(descriptor);
    if (bytes->data == MAP_FAILED) {
        return false;
    }
    if (size > 0) {
        arena_defer(files->arena, unmap, &bytes[1]);
    }
    if (strcmp(request->name, files->model) == 0) {
        text_decode(bytes[1], files->arena, bytes);
    }
    map_put(&files->opened, files->arena, path, bytes);
    request->bytes = bytes;
    return true;
}

bool side_file_open(SideFiles *files, const char *folder, const char *name, Bytes *bytes) {
    Request request = {files, folder, name};
    Diag silent = diag_silent();
    files->is_out_of_memory |= !memory_guard(&silent, "", find_and_map, &request);
    *bytes = request.bytes ? *request.bytes : (Bytes){0};
    return request.bytes != NULL;
}

SideFiles *side_files_create(const char *path, Load *load, Arena *arena) {
    return arena_copy(arena, &(SideFiles){load, arena, path}, sizeof(SideFiles));
}

bool side_files_admit(SideFiles *files, Place place) {
    if (files->is_out_of_memory) {
        memory_exhausted();
    }
    for (size_t i = 0; i < files->refused.entries.count; i++) {
        const MapEntry *entry = &files->refused.entries.items[i];
        if (entry->value != files) {
            return finder_refuse(&files->load->finder, entry->name, entry->value, false, place);
        }
    }
    for (size_t i = 0; i < files->opened.entries.count; i++) {
        const char *path = files->opened.entries.items[i].name;
        if (strcmp(path, files->model) != 0 && !finder_admit(&files->load->finder, path, place)) {
            return false;
        }
    }
    return true;
}
