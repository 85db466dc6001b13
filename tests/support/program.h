// support/program.h: runs the shoal program as a user would, in the workspace's folder.
#pragma once

#include "image/image.h"
#include "support/workspace.h"

#include <sys/types.h>

typedef struct Run {
    int status; // as a shell gives it: 128 plus the signal's number, if one ended it
    const char *out, *err;
} Run;

// A shell command in which $SHOAL is the program. It starts with `exec`, so signals reach what it names.
// Only one may be running at a time.
pid_t program_start(const char *command);
Run program_wait(pid_t process);

// Runs `shoal` with these arguments, which a shell splits.
Run run_shoal(const char *format, ...) PRINTF_LIKE(1);

// These fail the test unless the run ended so, and with these words on standard error.
void expect_done(Run run);
void expect_failure(Run run, int status, const char *words);

// Files in the workspace. Reading one that is not there fails the test.
bool workspace_has(const char *name);
Bytes workspace_read(const char *name);
Image workspace_image(const char *name);
