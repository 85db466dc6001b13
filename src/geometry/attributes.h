// geometry/attributes.h: named values on instances, shapes and vertices, which programs read with `attribute`.
#pragma once

#include "math/vec.h"

#include <ctype.h>

// Letter case, and the underscore that glTF puts before a name of one's own, do not count.
static inline uint64_t attribute_key(const char *name) {
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (name += name[0] == '_'; *name; name++) {
        hash = (hash ^ (uint8_t)tolower((unsigned char)*name)) * UINT64_C(0x100000001b3);
    }
    return hash;
}

// A list ends with a key of 0. A number fills all components.
typedef struct UserValue {
    Vec3 value;
    uint64_t key;
} UserValue;

typedef struct VertexData {
    uint64_t key;
    int size; // 1 or 3 floats a vertex
    float *values;
} VertexData;
