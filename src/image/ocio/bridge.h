// image/ocio/bridge.h: the C face of the module that calls OpenColorIO. No exception leaves it.
#pragma once

#include <stdbool.h>

typedef struct OcioRequest {
    const char *config; // a path
    const char *view;   // "VIEW" or "DISPLAY/VIEW"; "" for the default; NULL for a colour space instead
    const char *space;
    bool is_unknown; // it failed because the configuration has no such name
    char error[800];
} OcioRequest;

typedef struct OcioBridge {
    void *(*open)(OcioRequest *request); // a transform from linear Rec. 709, or NULL
    void (*apply)(const void *transform, float rgb[3]);
    void (*close)(void *transform);
} OcioBridge;
