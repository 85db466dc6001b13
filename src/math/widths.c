#include "math/widths.h"

#include "math/vec.h"

#include <stdlib.h>

typedef struct Build {
    const char *name; // as SHOAL_LANES has it
    bool runs;
    bool is_native; // it has registers of that width
} Build;

#ifdef __x86_64__
#define HAS_AVX2                                                                                                       \
    (!getenv("SHOAL_NO_AVX2") && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&                    \
     __builtin_cpu_supports("bmi2"))
#define HAS_AVX512                                                                                                     \
    (HAS_AVX2 && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&                           \
     __builtin_cpu_supports("avx512bw"))
#define BUILD_x8                                                                                                       \
    { "8", HAS_AVX2, true }
#define BUILD_x16                                                                                                      \
    { "16", HAS_AVX512, true }
#else
#define BUILD_x8                                                                                                       \
    { "8", true, false }
#endif
#define BUILD_x4                                                                                                       \
    { "4", true, true }
#define BUILD_x16_split                                                                                                \
    { "16", true, false }
#define DESCRIBE(unused, build) , BUILD_##build

// Returns its place, or -1. Without a `name`, the last native one is the widest.
static int find_build(const char *name, Build *found) {
    const Build builds[] = {{"1", true, true} BUILT_WIDTHS(DESCRIBE, )};
    for (int i = (int)COUNT_OF(builds) - 1; i >= 0; i--) {
        if (builds[i].runs && (name ? strcmp(name, builds[i].name) == 0 : builds[i].is_native)) {
            *found = builds[i];
            return i;
        }
    }
    return -1;
}

static const char *wanted(void) {
    const char *name = getenv("SHOAL_LANES");
    return name && *name ? name : NULL;
}

static int choose(Build *build) {
    int place = find_build(wanted(), build);
    return place >= 0 ? place : find_build(NULL, build);
}

bool widths_check(Diag *diag) {
    if (find_build(wanted(), &(Build){0}) >= 0) {
        return true;
    }
    bool is_width = strcmp(wanted(), "4") == 0 || strcmp(wanted(), "8") == 0 || strcmp(wanted(), "16") == 0;
    const char *reason =
        is_width ? "this build has no such kernel that this processor runs" : "it must be 1, 4, 8 or 16";
    return diag_error(diag, NO_PLACE, "SHOAL_LANES is '%.20s', but %s", wanted(), reason);
}

int width_chosen(void) {
    return choose(&(Build){0});
}

int width_lanes(void) {
    Build build = {"1"};
    choose(&build);
    return (int)strtol(build.name, NULL, 10);
}
