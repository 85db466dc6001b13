// What the tests of `shoal render` share.
#pragma once

#include "image/exr.h"
#include "support/drop_scene.h"
#include "support/program.h"
#include "support/render.h"

#define ROUNDING 1e-6f
#define NEVER_FINISHED "--spp 2000000000"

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

// A number in a JSON file or text.
double json_number(const char *json, const char *name);
