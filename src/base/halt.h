// base/halt.h: a way to end long work early.
#pragma once

#include "base/common.h"

// Zeroed, it is never due. It is asked often, from any thread, and once due it stays so.
typedef struct Halt {
    bool (*is_due)(const void *user);
    const void *user;
} Halt;

static inline bool halt_is_due(Halt halt) {
    return halt.is_due && halt.is_due(halt.user);
}
