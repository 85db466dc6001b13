// How fast a large mesh is read from scene text, beside the C library's strtof on the same numbers.
#include "base/clock.h"
#include "base/file.h"
#include "base/params.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NUMBERS = 9000000, NUMBER_BYTES = 20 };

static const char declaration[] = "\"point3 P\" [";

static SourceFile make_text(Arena *arena) {
    char *text = arena_alloc(arena, NUMBERS, NUMBER_BYTES), *end = stpcpy(text, declaration);
    unsigned short seed[3] = {0};
    for (int i = 0; i < NUMBERS; i++) {
        end += snprintf(end, NUMBER_BYTES, "%.9g ", 200 * erand48(seed) - 100);
    }
    *end++ = ']';
    return (SourceFile){"mesh", text, (size_t)(end - text)};
}

int main(void) {
    Arena *arena = arena_create(NULL);
    SourceFile file = make_text(arena);
    Diag diag = {0};
    Params params = {0};
    Tokens tokens = tokens_open(&file, &diag);

    double start = clock_seconds();
    if (!params_parse(&tokens, arena, &params)) {
        return EXIT_FAILURE;
    }
    double parsed = clock_seconds();
    const float *values = params_find(&params, "P")->floats;
    char *at = (char *)file.text + strlen(declaration);
    int differing = 0;
    for (int i = 0; i < NUMBERS; i++) {
        differing += strtof(at, &at) != values[i];
    }
    double end = clock_seconds();

    printf("%.0f MB in %.2f s: %.1f times as fast as strtof; %d values differ\n", (double)file.length / 1e6,
           parsed - start, (end - parsed) / (parsed - start), differing);
    arena_destroy(arena);
    return EXIT_SUCCESS;
}
