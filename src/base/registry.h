// base/registry.h: what all registered types have in common, so that one piece of code can look them up and list them.
#pragma once

#include "base/params.h"

// The first member of every material, shape, light, medium, texture, camera, filter and stage type.
typedef struct TypeInfo {
    const char *name;
    const char *doc;
    const ParamSpec *params;
} TypeInfo;

typedef struct Registry {
    const char *what;             // "material"
    const TypeInfo *const *types; // ends with NULL
    const ParamSpec *shared;      // parameters that every type takes, or NULL
} Registry;

// The number of types if it is not among them.
size_t registry_place(const Registry *registry, const TypeInfo *type);

size_t registry_count(const Registry *registry);

// A copy that also has the types in `more`, which ends with NULL.
const Registry *registry_with(const Registry *registry, const TypeInfo *const *more, Arena *arena);

// The type called `name`, or NULL.
const void *registry_find(const Registry *registry, const char *name);

// Finds the type and binds `params` to its table and the shared one. On failure, reports and returns NULL.
MUST_USE const void *registry_bind(const Registry *registry, const char *name, Params *params, Arena *arena,
                                   Diag *diag);
