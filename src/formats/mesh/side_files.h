// formats/mesh/side_files.h: holds the files that a library opens for a model, such as a .bin, to the scope.
#pragma once

#include "shaderlang/load.h"

typedef struct SideFiles SideFiles;

// For the model at `path`, which has been admitted. The files stay open as long as `arena`.
MUST_USE SideFiles *side_files_create(const char *path, Load *load, Arena *arena);

// `folder` may be NULL. It reports nothing and never leaves for a memory guard, so it may run in a trial, and under
// C++.
MUST_USE bool side_file_open(SideFiles *files, const char *folder, const char *name, Bytes *bytes);

// Afterwards: records the files that were opened. If one was kept from the library, reports and returns false.
MUST_USE bool side_files_admit(SideFiles *files, Place place);
