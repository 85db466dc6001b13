// Reads and writes EXR files.
#include "image/bridge.h"
#include "image/exr.h"

#include "base/limits.h"

enum { VALUE_BYTES = 4 }; // of a float and a uint32_t alike

static BridgeChannel bridge_channel(const ExrChannel *channel) {
    static const BridgeType types[] = {[EXR_HALF] = BRIDGE_HALF, [EXR_FLOAT] = BRIDGE_FLOAT, [EXR_UINT] = BRIDGE_UINT};
    return (BridgeChannel){.name = channel->name,
                           .stored = types[channel->type],
                           .held = channel->type == EXR_UINT ? BRIDGE_UINT : BRIDGE_FLOAT,
                           .values = channel->values,
                           .stride_bytes = channel->stride * VALUE_BYTES};
}

static BridgeChannel *bridge_channels(const ExrPart *part, Arena *arena) {
    BridgeChannel *channels = ARENA_ARRAY(arena, BridgeChannel, part->channels.count);
    for (size_t i = 0; i < part->channels.count; i++) {
        channels[i] = bridge_channel(&part->channels.items[i]);
    }
    return channels;
}

static BridgePart bridge_part(const ExrFile *file, const ExrPart *part, Arena *arena) {
    assert(part->channels.count > 0);
    BridgeAttribute *attributes = ARENA_ARRAY(arena, BridgeAttribute, part->attributes.count);
    for (size_t i = 0; i < part->attributes.count; i++) {
        const ExrAttribute *attribute = &part->attributes.items[i];
        attributes[i] = (BridgeAttribute){attribute->name, attribute->text, attribute->numbers, attribute->count};
    }
    return (BridgePart){.name = file->parts.count > 1 ? part->name : NULL,
                        .x0 = part->x0,
                        .y0 = part->y0,
                        .width = part->width,
                        .height = part->height,
                        .full_width = file->full_width ? file->full_width : file->parts.items[0]->width,
                        .full_height = file->full_height ? file->full_height : file->parts.items[0]->height,
                        .channels = bridge_channels(part, arena),
                        .attributes = attributes,
                        .channel_count = (int)part->channels.count,
                        .attribute_count = (int)part->attributes.count};
}

bool exr_encode(const char *name, const ExrFile *file, const char *comment, Arena *arena, Diag *diag, Bytes *bytes) {
    BridgePart *parts = ARENA_ARRAY(arena, BridgePart, file->parts.count);
    for (size_t i = 0; i < file->parts.count; i++) {
        parts[i] = bridge_part(file, file->parts.items[i], arena);
    }
    return bridge_encode(name, parts, (int)file->parts.count, comment, arena, diag, bytes);
}

static const char *copy_text(const char *text, Arena *arena) {
    return arena_string(arena, text, strlen(text));
}

// Keeps Shoal's own attributes, and the user's. The library's would be wrong in a file that is written from this one.
static void copy_attributes(const BridgePart *stored, ExrPart *part, Arena *arena) {
    for (int i = 0; i < stored->attribute_count; i++) {
        const BridgeAttribute *attribute = &stored->attributes[i];
        if (!attribute->name || strncmp(attribute->name, "oiio:", strlen("oiio:")) == 0 ||
            strncmp(attribute->name, "openexr:", strlen("openexr:")) == 0) {
            continue;
        }
        const char *name = copy_text(attribute->name, arena);
        if (attribute->text) {
            exr_set_text(part, arena, name, copy_text(attribute->text, arena));
        } else if (attribute->count > 0) {
            exr_set_numbers(part, arena, name, attribute->numbers, attribute->count);
        }
    }
}

static bool read_part(const BridgeFile *source, const BridgePart *stored, Arena *arena, ExrFile *file) {
    ExrPart *part = exr_add_part(file, arena, copy_text(stored->name, arena), stored->width, stored->height);
    part->x0 = stored->x0;
    part->y0 = stored->y0;
    copy_attributes(stored, part, arena);
    for (int i = 0; i < stored->channel_count; i++) {
        const BridgeChannel *channel = &stored->channels[i];
        ExrType type = channel->stored == BRIDGE_HALF ? EXR_HALF : EXR_FLOAT;
        exr_add_channel(part, arena, copy_text(channel->name, arena), channel->stored == BRIDGE_UINT ? EXR_UINT : type,
                        arena_alloc(arena, (size_t)part->width * part->height, VALUE_BYTES), 1);
    }
    return bridge_read(source, bridge_channels(part, arena), stored->channel_count);
}

static bool read_parts(const BridgeFile *source, Arena *arena, ExrFile *file) {
    uint64_t unpacked_bytes = 0;
    BridgePart stored;
    for (int i = 0; source->bridge->seek(source->reader, i, &stored); i++) {
        if (!image_check_size(stored.width, stored.height, source->diag, PLACE_FILE(source->name))) {
            return false;
        }
        unpacked_bytes += (uint64_t)stored.width * stored.height * stored.channel_count * VALUE_BYTES;
        if (unpacked_bytes > LIMIT_FILE_BYTES) {
            return diag_error(source->diag, PLACE_FILE(source->name), "unpacked, it is past the limit of %d GiB",
                              (int)(LIMIT_FILE_BYTES >> 30));
        }
        file->full_width = stored.full_width;
        file->full_height = stored.full_height;
        if (!read_part(source, &stored, arena, file)) {
            return false;
        }
    }
    return file->parts.count > 0 || diag_error(source->diag, NO_PLACE, "'%s' holds no picture", source->name);
}

bool exr_read(const char *path, Arena *arena, Diag *diag, ExrFile *file) {
    *file = (ExrFile){0};
    Arena *scratch = arena_create(arena);
    Bytes bytes;
    BridgeFile source;
    bool succeeded = file_read(path, scratch, diag, NO_PLACE, &bytes) &&
                     bridge_open(path, bytes, scratch, diag, NO_PLACE, &source) && read_parts(&source, arena, file);
    arena_destroy(scratch);
    return succeeded;
}
