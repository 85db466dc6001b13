#include "image/bridge.h"

#include "base/module.h"

#include <stdlib.h>

const ImageBridge *bridge_load(Diag *diag) {
    return module_load("shoal_image.so", "shoal_image_bridge", diag);
}

bool bridge_open(const char *name, Bytes bytes, Arena *arena, Diag *diag, Place place, BridgeFile *file) {
    *file = (BridgeFile){.bridge = bridge_load(diag), .name = name, .diag = diag, .place = place};
    if (!file->bridge) {
        return false;
    }
    if (bytes.size == 0) {
        return diag_error(diag, place, "cannot read the picture '%s': the file is empty", name);
    }
    BridgeError error;
    file->reader = file->bridge->open(name, bytes.data, bytes.size, &error);
    if (!file->reader) {
        return diag_error(diag, place, "cannot read the picture '%s': %s", name, error.text);
    }
    arena_defer(arena, file->bridge->close, file->reader);
    return true;
}

bool bridge_read(const BridgeFile *file, const BridgeChannel *channels, int count) {
    BridgeError error;
    return file->bridge->read(file->reader, channels, count, &error) ||
           diag_error(file->diag, file->place, "cannot read the picture '%s': %s", file->name, error.text);
}

bool bridge_encode(const char *name, const BridgePart *parts, int count, Arena *arena, Diag *diag, Bytes *file) {
    const ImageBridge *bridge = bridge_load(diag);
    if (!bridge) {
        return false;
    }
    BridgeError error;
    void *encoded = bridge->encode(name, parts, count, &file->size, &error);
    if (!encoded) {
        return diag_error(diag, NO_PLACE, "cannot write '%s': %s", name, error.text);
    }
    arena_defer(arena, free, encoded);
    file->data = encoded;
    return true;
}
