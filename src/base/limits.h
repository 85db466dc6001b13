// base/limits.h: the most that Shoal accepts. Input past a limit is refused before anything is allocated for it.
#pragma once

#include <stdint.h>

#define LIMIT_FILE_BYTES (UINT64_C(4) << 30) // one file, unpacked
#define LIMIT_IMAGE_SIDE 65536
#define LIMIT_IMAGE_PIXELS (1 << 28)
#define LIMIT_MESH_ELEMENTS (1 << 28)           // vertices, or triangles, of one mesh
#define LIMIT_MODEL_SECONDS 8                   // for a library to parse a file, plus one for each MiB of it
#define LIMIT_MODEL_BYTES (UINT64_C(256) << 20) // that a glTF file's meshes may take,
#define LIMIT_MODEL_GROWTH 256                  // and so many times its size besides
#define LIMIT_VERTEX_ATTRIBUTES 16              // of one mesh, besides those that Shoal knows
#define LIMIT_VOLUME_BLOCKS (1 << 25)           // of 8 x 8 x 8 cells, in the box of one grid
#define LIMIT_LIGHT_GROUPS 32                   // with the default one
#define LIMIT_LENS_SURFACES 256
#define LIMIT_INCLUDE_DEPTH 64
#define LIMIT_INCLUDES (1 << 17)      // in all, since files that each include the next twice would never end
#define LIMIT_DEFINE_BYTES (1 << 16)  // of one variable
#define LIMIT_DEFINED_BYTES (1 << 26) // that all their uses add to a scene
#define LIMIT_NESTING 1024
#define LIMIT_MOTION_KEYS 4096 // of one transform
#define LIMIT_PARAMETERS 1024  // of one directive
#define LIMIT_PATH_DEPTH 100000
#define LIMIT_SHADER_STACK 256   // values on a program's stack
#define LIMIT_SHADER_WORDS 65536 // words that one program runs, with its defined words written out
#define LIMIT_SHADER_NAMES 1024  // named values and defined words in reach at once
#define LIMIT_SHADER_CALLS 64    // defined words within defined words
#define LIMIT_SHADER_DEPTH 512   // operations from an input to the result
#define LIMIT_SHADER_SLOTS 4096  // operations and constants of one compiled shader
