// support/files.h: picture files for tests to read. Each gives the path, and fails the test if it cannot be written.
#pragma once

#include "image/exr.h"
#include "support/workspace.h"

const char *workspace_write_image(const char *name, const Image *image);
const char *workspace_write_exr(const char *name, const ExrFile *file);

// With all its pixels.
ExrFile read_whole_exr(const char *path);

// LAYER.R, LAYER.G and LAYER.B of one of its parts.
Image exr_layer(const ExrPart *part, const char *layer);
