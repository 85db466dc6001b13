#include "formats/mesh/assimp_files.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

struct ModelFiles {
    struct aiFileIO functions;
    Load *load;
    const char *model;
    Map opened;  // by path
    Map refused; // from a last name to the real path, or to this struct once a file of that name is found
    bool is_out_of_memory;
};

typedef struct OpenFile {
    struct aiFile functions;
    Bytes mapped, bytes;
    size_t offset;
} OpenFile;

static size_t read_items(struct aiFile *functions, char *items, size_t size, size_t count) {
    OpenFile *file = (OpenFile *)functions;
    count = size > 0 ? MIN(count, (file->bytes.size - file->offset) / size) : 0;
    memcpy(items, file->bytes.data + file->offset, size * count);
    file->offset += size * count;
    return count;
}

static size_t tell(struct aiFile *functions) {
    return ((OpenFile *)functions)->offset;
}

static size_t measure(struct aiFile *functions) {
    return ((OpenFile *)functions)->bytes.size;
}

static aiReturn seek(struct aiFile *functions, size_t offset, enum aiOrigin origin) {
    OpenFile *file = (OpenFile *)functions;
    offset += origin == aiOrigin_SET ? 0 : origin == aiOrigin_CUR ? file->offset : file->bytes.size;
    file->offset = MIN(offset, file->bytes.size);
    return offset == file->offset ? aiReturn_SUCCESS : aiReturn_FAILURE;
}

typedef struct Request {
    ModelFiles *files;
    const char *name;
    const char *path; // the answer, or NULL
    OpenFile *file;
} Request;

// Assimp has put the model's folder in front of the name, and tries several spellings of each.
static void find(Request *request) {
    ModelFiles *files = request->files;
    Load *load = files->load;
    const char *last = path_last_name(request->name);
    Lookup lookup = finder_look(&load->finder, NULL, request->name);
    const char *beside =
        lookup.outside ? finder_look(&load->finder, path_folder(files->model, load->arena), last).path : NULL;
    request->path = beside && strcmp(beside, files->model) != 0 ? beside : lookup.path;
    struct stat status;
    if (request->path && stat(request->path, &status) == 0 && S_ISREG(status.st_mode)) {
        map_put(&files->opened, load->arena, request->path, files);
        map_put(&files->refused, load->arena, last, files);
        return;
    }
    request->path = NULL;
    if (lookup.outside && !map_get(&files->refused, last)) {
        map_put(&files->refused, load->arena, last, (void *)lookup.outside);
    }
}

// Assimp cannot read UTF-16. A buffer of numbers may start with any bytes, so side files are left as they are, except
// for an OBJ's materials.
static bool find_and_map(void *data) {
    Request *request = data;
    ModelFiles *files = request->files;
    find(request);
    int descriptor = request->path ? open(request->path, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0) {
        return true;
    }
    size_t size = (size_t)lseek(descriptor, 0, SEEK_END);
    const void *mapped = size > 0 ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0) : "";
    close(descriptor);
    if (mapped == MAP_FAILED) {
        return false;
    }
    OpenFile file = {{.ReadProc = read_items, .TellProc = tell, .FileSizeProc = measure, .SeekProc = seek},
                     {mapped, size},
                     {mapped, size}};
    if (strcmp(request->name, files->model) == 0 || path_has_extension(request->path, ".mtl")) {
        text_decode(file.mapped, files->load->arena, &file.bytes);
    }
    request->file = arena_copy(files->load->arena, &file, sizeof file);
    return true;
}

static struct aiFile *open_file(struct aiFileIO *functions, const char *name, const char *mode) {
    Request request = {(ModelFiles *)functions, name};
    // Leaving for a guard outside would skip Assimp's destructors.
    Diag silent = diag_silent();
    request.files->is_out_of_memory |= mode[0] == 'r' && !memory_guard(&silent, "", find_and_map, &request);
    return request.file ? &request.file->functions : NULL;
}

static void close_file(struct aiFileIO *functions, struct aiFile *file) {
    (void)functions;
    Bytes mapped = ((OpenFile *)file)->mapped;
    if (mapped.size > 0) {
        munmap((void *)mapped.data, mapped.size);
    }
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
