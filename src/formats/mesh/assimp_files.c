#include "formats/mesh/assimp_files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct ModelFiles {
    struct aiFileIO functions;
    Load *load;
    const char *model;
    Map opened;  // by path
    Map refused; // from a last name to the real path, or to this struct once a file of that name is found
    bool is_out_of_memory;
};

static FILE *stream_of(const struct aiFile *file) {
    return (FILE *)file->UserData;
}

static size_t read_items(struct aiFile *file, char *items, size_t size, size_t count) {
    return fread(items, size, count, stream_of(file));
}

static size_t tell(struct aiFile *file) {
    return (size_t)ftello(stream_of(file));
}

static size_t measure(struct aiFile *file) {
    struct stat status;
    return fstat(fileno(stream_of(file)), &status) == 0 ? (size_t)status.st_size : 0;
}

static aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    int whence = origin == aiOrigin_SET ? SEEK_SET : origin == aiOrigin_CUR ? SEEK_CUR : SEEK_END;
    return fseeko(stream_of(file), (off_t)offset, whence) == 0 ? aiReturn_SUCCESS : aiReturn_FAILURE;
}

typedef struct Request {
    ModelFiles *files;
    const char *name;
    const char *path; // the answer, or NULL
} Request;

// Assimp has put the model's folder in front of the name, and tries several spellings of each.
static bool find(void *data) {
    Request *request = data;
    ModelFiles *files = request->files;
    Load *load = files->load;
    const char *last = path_last_name(request->name);
    Lookup lookup = load_look(load, NULL, request->name);
    const char *beside = lookup.outside ? load_look(load, path_folder(files->model, load->arena), last).path : NULL;
    request->path = beside && strcmp(beside, files->model) != 0 ? beside : lookup.path;
    struct stat status;
    if (request->path && stat(request->path, &status) == 0 && S_ISREG(status.st_mode)) {
        map_put(&files->opened, load->arena, request->path, files);
        map_put(&files->refused, load->arena, last, files);
        return true;
    }
    request->path = NULL;
    if (lookup.outside && !map_get(&files->refused, last)) {
        map_put(&files->refused, load->arena, last, (void *)lookup.outside);
    }
    return true;
}

static struct aiFile *open_file(struct aiFileIO *functions, const char *name, const char *mode) {
    Request request = {(ModelFiles *)functions, name};
    // Leaving for a guard outside would skip Assimp's destructors.
    Diag silent = diag_silent();
    request.files->is_out_of_memory |= !memory_guard(&silent, "", find, &request);
    struct aiFile *file = request.path && mode[0] == 'r' ? malloc(sizeof *file) : NULL;
    FILE *stream = file ? fopen(request.path, "rbe") : NULL;
    if (!stream) {
        free(file);
        return NULL;
    }
    *file = (struct aiFile){.ReadProc = read_items,
                            .TellProc = tell,
                            .FileSizeProc = measure,
                            .SeekProc = seek,
                            .UserData = (char *)stream};
    return file;
}

static void close_file(struct aiFileIO *functions, struct aiFile *file) {
    (void)functions;
    fclose(stream_of(file));
    free(file);
}

ModelFiles *model_files_create(const char *path, Load *load) {
    ModelFiles *files = ARENA_NEW(load->arena, ModelFiles);
    *files = (ModelFiles){{open_file, close_file}, load, path};
    return files;
}

struct aiFileIO *model_files_for_assimp(ModelFiles *files) {
    return &files->functions;
}

bool model_files_admit(ModelFiles *files, Place place) {
    if (files->is_out_of_memory) {
        memory_exhausted();
    }
    for (size_t i = 0; i < files->refused.entries.count; i++) {
        const MapEntry *entry = &files->refused.entries.items[i];
        if (entry->value != files) {
            return load_refuse(files->load, entry->name, entry->value, false, place);
        }
    }
    for (size_t i = 0; i < files->opened.entries.count; i++) {
        const char *path = files->opened.entries.items[i].name;
        if (strcmp(path, files->model) != 0 && !load_admit(files->load, path, place)) {
            return false;
        }
    }
    return true;
}
