// base/file_suggest.h: "did you mean" for the name of a file.
#pragma once

#include "base/scope.h"

// The likeliest file for a `name` that is not in `folder` or the working folder, or NULL. It tells of nothing outside
// `scope`, which is NULL for a name that the user typed.
MUST_USE const char *file_suggest(const Scope *scope, const char *folder, const char *name, Arena *arena);
