// The entry points of libFuzzer. Each target is this file, built with FUZZ_READER set to a reader's name.
#include "fuzz/readers.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// Inputs are saved in the working folder, so run each fuzzer in an empty one of its own.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const FuzzReader *reader = fuzz_readers;
    while (strcmp(reader->name, FUZZ_READER) != 0) {
        reader++;
    }
    fuzz_read(reader, ".", (Bytes){data, size});
    return 0;
}
