// What the tests of `shoal render` share.
#pragma once

#include "image/exr.h"
#include "image/mark.h"
#include "support/drop_scene.h"
#include "support/program.h"
#include "support/render.h"

#define ROUNDING 1e-6f
#define NEVER_FINISHED "--spp 2000000000"

// All on this machine, through shared memory.
#define MPIRUN                                                                                                         \
    "mpirun --allow-run-as-root --oversubscribe --bind-to none --mca pml ob1 --mca btl self,vader "                    \
    "--mca oob_tcp_if_include lo -x ASAN_OPTIONS=detect_leaks=0 "

bool has_mpi(void);

// Opens the workspace, with DROP_SCENE in drop.pbrt.
void fixture_open(void);

// The number of passes in a checkpoint, which must load; 0 if there is no such file.
uint32_t checkpoint_passes(const char *name);

// These wait for a running program to get that far.
void await_passes(const char *checkpoint, uint32_t more_than);
void await_file(const char *name);

ExrFile workspace_exr(const char *name);
void expect_same_picture(const char *name, const char *wanted_name);
void expect_unchanged(const char *name, Bytes before);

// Of a file that must have one.
Mark workspace_mark(const char *name);

void workspace_link(const char *target, const char *name);

// The first file that matches a pattern of the shell's, as a name in the workspace; or NULL.
const char *workspace_match(const char *pattern);

// A picture of one colour.
void write_swatch(const char *name, Vec3 color);

// A number in a JSON file or text.
double json_number(const char *json, const char *name);
