// Lets Assimp read side files.
#include "formats/mesh/assimp.h"

#include <stdlib.h>
#include <string.h>

typedef struct OpenFile {
    struct aiFile functions;
    Bytes bytes;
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

// Assimp has put the model's folder in front of the name.
static struct aiFile *open_file(struct aiFileIO *functions, const char *name, const char *mode) {
    Bytes bytes;
    OpenFile *file = mode[0] == 'r' && side_file_open((SideFiles *)functions->UserData, NULL, name, &bytes)
                         ? malloc(sizeof *file)
                         : NULL;
    if (file) {
        *file =
            (OpenFile){{.ReadProc = read_items, .TellProc = tell, .FileSizeProc = measure, .SeekProc = seek}, bytes};
    }
    return (struct aiFile *)file;
}

static void close_file(struct aiFileIO *functions, struct aiFile *file) {
    (void)functions;
    free(file);
}

struct aiFileIO assimp_file_functions(SideFiles *files) {
    return (struct aiFileIO){open_file, close_file, (char *)files};
}
