#include "support/files.h"

const char *workspace_write_image(const char *name, const Image *image) {
    Bytes bytes;
    cr_assert(image_encode(name, image, NULL, workspace.arena, &workspace.diag, &bytes), "%s", workspace.messages);
    return workspace_write_bytes(name, bytes.data, bytes.size);
}

const char *workspace_write_exr(const char *name, const ExrFile *file) {
    Bytes bytes;
    cr_assert(exr_encode(name, file, NULL, workspace.arena, &workspace.diag, &bytes), "%s", workspace.messages);
    return workspace_write_bytes(name, bytes.data, bytes.size);
}
