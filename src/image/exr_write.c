// Writes EXR files.
#include "image/bridge.h"
#include "image/exr.h"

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
