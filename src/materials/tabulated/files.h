// materials/tabulated/files.h: reads tables of BSDFs.
#pragma once

#include "base/reader.h"
#include "materials/lobes/tabulated.h"
#include "materials/type.h"

// Each makes a table in `arena`, but for its albedo; or sets `*fault`, to go after the file's name, and returns NULL.
typedef Tabulated *TableReader(Bytes bytes, Arena *arena, const char **fault);
TableReader fourier_read, measured_read;

// Makes the file that a parameter names the material's `tables`. On failure, reports and returns false.
MUST_USE bool setup_tabulated(MaterialSetup *setup, const char *param, TableReader *read);

// A copy of the next `count` floats, or NULL if they are not all there, or not all of a plausible size.
const float *table_floats(Reader *reader, size_t count, Arena *arena);
