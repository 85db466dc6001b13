// Linked into the portable program only: hands over to the AVX2 build of it where the processor can run that.
#include "base/file.h"

#include <stdlib.h>
#include <unistd.h>

// glibc gives constructors the arguments of main.
__attribute__((constructor)) static void hand_over(int argc, char **argv) {
    (void)argc;
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("bmi2") ||
        getenv("SHOAL_NO_AVX2")) {
        return;
    }
    Arena *arena = arena_create(NULL);
    const char *program = file_find_bundled("x86-64-v3/shoal", arena);
    if (program) {
        execv(program, argv); // returns only on failure, and then this build does the work
    }
    arena_destroy(arena);
}
