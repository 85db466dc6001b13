// image/exr_source.h: an EXR file that is open in OpenEXR's core library, which loads in no time, unlike OpenImageIO.
// Private to this folder.
#pragma once

#include "image/exr.h"

#include <openexr.h>

typedef struct ExrSource {
    exr_context_t context;
    int descriptor;
    size_t size;
    const char *path;
    Arena *arena;
    Diag *diag;
} ExrSource;

static inline bool exr_refuse(const ExrSource *source, const char *reason) {
    return diag_error(source->diag, NO_PLACE, "cannot read the picture '%s': %s", source->path, reason);
}
