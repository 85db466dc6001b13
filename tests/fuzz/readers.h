// fuzz/readers.h: one way in to each of Shoal's own readers, for any bytes at all.
#pragma once

#include "shaderlang/load.h"

typedef struct FuzzReader {
    const char *name;      // also its folder in corpus/
    const char *file_name; // what the bytes are saved as
    // Reads the file and then uses what it read, since a fault may show only then. Returns whether it was accepted.
    bool (*read)(const char *path, Load *load);
} FuzzReader;

// Ends with a zeroed row.
extern const FuzzReader fuzz_readers[];

// Saves the bytes in `folder` and has the reader read them. Aborts if it refuses them without saying why.
bool fuzz_read(const FuzzReader *reader, const char *folder, Bytes bytes);
