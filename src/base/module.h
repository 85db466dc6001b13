// base/module.h: parts of Shoal that are loaded only when needed, because their libraries are slow to start.
#pragma once

#include "base/diag.h"

// The address of `symbol` in a module that comes with Shoal, which stays loaded. On failure, reports and returns NULL.
// Safe from any thread, and under a lock: it never leaves for a memory guard.
MUST_USE const void *module_load(const char *file_name, const char *symbol, Diag *diag);
