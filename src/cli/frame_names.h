// cli/frame_names.h: where a frame's number goes in a file's name.
//
// It replaces "%04d", or else the longest run of "#", the last of equals. With neither, "shark.png" is
// "shark_0012.png".
#pragma once

#include "base/path.h"

MUST_USE const char *frame_path(const char *pattern, int frame, Arena *arena);

// The frame whose last name is that of `path`, or -1. Folders are not compared.
int frame_number(const char *pattern, const char *path, Arena *arena);
