// Reads ordinary pictures.
#include "image/bridge.h"
#include "image/image.h"
#include "math/color.h"

enum { MOST_CHANNELS = 4 };

// Grey or RGB, and alpha if it comes next. Further channels, such as a render's layers, are left out.
static int count_picture_channels(const BridgePart *part) {
    int colors = part->channel_count >= 3 ? 3 : 1;
    if (part->channel_count == colors) {
        return colors;
    }
    const char *next = part->channels[colors].name;
    return strcmp(next, "A") == 0 || strcmp(next, "Alpha") == 0 || colors == 1 ? colors + 1 : colors;
}

static bool decode(const BridgeFile *file, Arena *arena, RawImage *image) {
    BridgePart part;
    if (!file->bridge->describe(file->reader, &part) || part.channel_count < 1) {
        return diag_error(file->diag, file->place, "'%s' holds no picture", file->name);
    }
    if (!image_check_size(part.width, part.height, file->diag,
                          file->place.file ? file->place : PLACE_FILE(file->name))) {
        return false;
    }
    BridgeType stored = part.channels[0].stored;
    *image = (RawImage){part.width, part.height, count_picture_channels(&part),
                        .is_srgb = stored != BRIDGE_HALF && stored != BRIDGE_FLOAT};
    BridgeType held = stored == BRIDGE_BYTE ? BRIDGE_BYTE : BRIDGE_FLOAT;
    size_t value_bytes = held == BRIDGE_BYTE ? 1 : sizeof(float);
    void *values = arena_alloc(arena, (size_t)part.width * part.height * image->channels, value_bytes);
    if (held == BRIDGE_BYTE) {
        image->bytes = values;
    } else {
        image->floats = values;
    }
    BridgeChannel channels[MOST_CHANNELS];
    for (int i = 0; i < image->channels; i++) {
        channels[i] = (BridgeChannel){
            .held = held, .values = (char *)values + i * value_bytes, .stride_bytes = image->channels * value_bytes};
    }
    return bridge_read(file, channels, image->channels);
}

bool image_read_raw(const char *path, Arena *arena, Diag *diag, Place place, RawImage *image) {
    Arena *scratch = arena_create(arena);
    Bytes bytes;
    BridgeFile file;
    bool succeeded = file_read(path, scratch, diag, place, &bytes) &&
                     bridge_open(path, bytes, scratch, diag, place, &file) && decode(&file, arena, image);
    arena_destroy(scratch);
    return succeeded;
}

bool image_decode_raw(const char *name, Bytes file, Arena *arena, Diag *diag, RawImage *image) {
    Arena *scratch = arena_create(arena);
    BridgeFile opened;
    bool succeeded = bridge_open(name, file, scratch, diag, NO_PLACE, &opened) && decode(&opened, arena, image);
    arena_destroy(scratch);
    return succeeded;
}

static Image make_linear(const RawImage *raw, Arena *arena) {
    assert(raw->bytes || raw->floats);
    Image image = image_create(arena, raw->width, raw->height, 3);
    for (size_t pixel = 0; pixel < image_area(&image); pixel++) {
        for (int channel = 0; channel < 3; channel++) {
            size_t index = pixel * raw->channels + (raw->channels >= 3 ? channel : 0);
            float value = raw->bytes ? (float)raw->bytes[index] / 255 : raw->floats[index];
            value = isfinite(value) ? value : 0;
            image.pixels[pixel * 3 + channel] = raw->is_srgb ? srgb_to_linear(value) : value;
        }
    }
    return image;
}

bool image_read(const char *path, Arena *arena, Diag *diag, Place place, Image *image) {
    Arena *scratch = arena_create(arena);
    RawImage raw = {0};
    bool succeeded = image_read_raw(path, scratch, diag, place, &raw);
    if (succeeded) {
        *image = make_linear(&raw, arena);
    }
    arena_destroy(scratch);
    return succeeded;
}
