// base/inputs.h: a record of what a run has read, so that none of it is overwritten and no change to it goes unseen.
// Add to it from one thread.
#pragma once

#include "base/file.h"
#include "base/map.h"

typedef struct Inputs {
    Arena *arena;
    bool wants_checksums;
    Map files;     // by real path, in the order read
    Map inodes;    // the same files, for their other names
    Map absent;    // real paths where a file was looked for and would have been read
    Map checksums; // to the name to show
} Inputs;

void inputs_add_file(Inputs *inputs, const char *real);
void inputs_add_absent(Inputs *inputs, const char *real);
MUST_USE Inputs *inputs_copy_files(const Inputs *inputs, Arena *arena);

// Whether `real` is a file that was read, under any name.
bool inputs_have(const Inputs *inputs, const char *real);

// These do nothing unless checksums are wanted. A checksum covers `role`, the name by which the scene knows the file,
// so that two files cannot swap unseen. The main input's is "", so that it may be renamed.
void inputs_check_bytes(Inputs *inputs, const char *role, Bytes bytes);
void inputs_check_file(Inputs *inputs, const char *role, const char *path);
