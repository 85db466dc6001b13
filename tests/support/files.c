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

ExrFile read_whole_exr(const char *path) {
    ExrFile file;
    cr_assert(exr_open(path, workspace.arena, &workspace.diag, &file), "%s", workspace.messages);
    for (size_t i = 0; i < file.parts.count; i++) {
        cr_assert(exr_load(file.parts.items[i], workspace.arena), "%s", workspace.messages);
    }
    return file;
}

Image exr_layer(const ExrPart *part, const char *layer) {
    Image image = image_create(workspace.arena, part->width, part->height, 3);
    for (int i = 0; i < 3; i++) {
        const float *values =
            exr_floats(part, arena_format(workspace.arena, "%s%s%c", layer, *layer ? "." : "", "RGB"[i]));
        cr_assert(values, "no layer '%s'", layer);
        for (size_t pixel = 0; pixel < image_area(&image); pixel++) {
            image.pixels[3 * pixel + i] = values[pixel];
        }
    }
    return image;
}
