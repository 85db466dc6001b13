// Runs the corpus without libFuzzer. Files named good-* must be accepted; the others once found a fault.
#include "fuzz/readers.h"
#include "support/workspace.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

enum { DAMAGED_COPIES = 12, OVERWRITTEN_BYTES = 3 };

TestSuite(corpus, .init = workspace_open, .fini = workspace_close);

typedef void (*Check)(const FuzzReader *reader, const char *path, Bytes bytes);

static size_t check_files(const FuzzReader *reader, const char *pattern, Check check) {
    glob_t found = {0};
    glob(arena_format(workspace.arena, "%s/tests/fuzz/corpus/%s/%s", SHOAL_SOURCE_DIR, reader->name, pattern), 0, NULL,
         &found);
    size_t count = found.gl_pathc;
    for (size_t i = 0; i < count; i++) {
        Bytes bytes = {0};
        cr_assert(file_read(found.gl_pathv[i], workspace.arena, &workspace.diag, NO_PLACE, &bytes));
        check(reader, found.gl_pathv[i], bytes);
    }
    globfree(&found);
    return count;
}

static void check_whole(const FuzzReader *reader, const char *path, Bytes bytes) {
    bool accepted = fuzz_read(reader, workspace.load.finder.folder, bytes);
    cr_expect(accepted || !strstr(path, "/good-"), "%s was refused", path);
}

static void check_damaged(const FuzzReader *reader, const char *path, Bytes bytes) {
    (void)path;
    unsigned short seed[3] = {1, 2, 3};
    for (size_t copy = 0; copy < DAMAGED_COPIES; copy++) {
        fuzz_read(reader, workspace.load.finder.folder, (Bytes){bytes.data, bytes.size * copy / DAMAGED_COPIES});
        uint8_t *damaged = arena_copy(workspace.arena, bytes.data, bytes.size);
        for (int i = 0; i < OVERWRITTEN_BYTES; i++) {
            damaged[(size_t)nrand48(seed) % bytes.size] = (uint8_t)nrand48(seed);
        }
        fuzz_read(reader, workspace.load.finder.folder, (Bytes){damaged, bytes.size});
    }
}

Test(corpus, every_file_ends_in_a_result_or_a_message, .timeout = 300) {
    for (const FuzzReader *reader = fuzz_readers; reader->name; reader++) {
        cr_expect_gt(check_files(reader, "*", check_whole), 0, "%s has no corpus", reader->name);
    }
}

Test(corpus, so_does_every_good_file_when_cut_or_overwritten, .timeout = 300) {
    for (const FuzzReader *reader = fuzz_readers; reader->name; reader++) {
        cr_expect_gt(check_files(reader, "good-*", check_damaged), 0, "%s has no good file", reader->name);
    }
}
