// support/workspace.h: an arena, captured messages and a temporary folder, for one test.
#pragma once

#include "shaderlang/load.h"

#include <criterion/criterion.h>

typedef struct Workspace {
    Arena *arena;
    Diag diag;
    Load load; // its folder is the temporary one
    char messages[16384];
} Workspace;

// Each test runs in a process of its own. Use as `TestSuite(name, .init = workspace_open, .fini = workspace_close)`.
extern Workspace workspace;
void workspace_open(void);
void workspace_close(void);

// The path of `name` in the temporary folder.
const char *workspace_path(const char *name);

// These make the folders on the way, and return the path.
const char *workspace_write_bytes(const char *name, const void *bytes, size_t size);
const char *workspace_write(const char *name, const char *text);

// Fails the test unless the messages since the last call contain `words`.
void expect_message(const char *words);
