#include "fixture.h"

#include "render/sums.h"
#include "support/files.h"

#include <glob.h>
#include <stdlib.h>
#include <unistd.h>

enum { POLL_MICROSECONDS = 1000, MOST_POLLS = 120000 };

void fixture_open(void) {
    workspace_open();
    workspace_write("drop.pbrt", DROP_SCENE);
    setenv("SHOAL_OIDN", "none", true);
}

uint32_t checkpoint_passes(const char *name) {
    if (!workspace_has(name)) {
        return 0;
    }
    Trace trace;
    cr_assert(sums_decode(name, workspace_read(name), workspace.arena, &workspace.diag, &trace), "%s",
              workspace.messages);
    return trace.passes;
}

void await_passes(const char *checkpoint, uint32_t more_than) {
    for (int poll = 0; checkpoint_passes(checkpoint) <= more_than; poll++) {
        cr_assert_lt(poll, MOST_POLLS, "no progress: %s", workspace_read(".err").data);
        usleep(POLL_MICROSECONDS);
    }
}

void await_file(const char *name) {
    for (int poll = 0; !workspace_has(name); poll++) {
        cr_assert_lt(poll, MOST_POLLS, "no %s: %s", name, workspace_read(".err").data);
        usleep(POLL_MICROSECONDS);
    }
}

ExrFile workspace_exr(const char *name) {
    return read_whole_exr(workspace_path(name));
}

void expect_same_picture(const char *name, const char *wanted_name) {
    Image got = workspace_image(name);
    Image wanted = workspace_image(wanted_name);
    cr_expect_gt(picture_mean(&wanted)[0], 0.01f, "%s is black", wanted_name);
    float difference = picture_difference(&got, &wanted);
    cr_expect_leq(difference, ROUNDING, "%s differs from %s by %g", name, wanted_name, difference);
}

void expect_unchanged(const char *name, Bytes before) {
    Bytes after = workspace_read(name);
    cr_expect(after.size == before.size && memcmp(after.data, before.data, after.size) == 0, "%s has changed", name);
}

bool has_mpi(void) {
    return access(SHOAL_BUILD_DIR "/shoal_mpi.so", F_OK) == 0;
}

Mark workspace_mark(const char *name) {
    Mark mark;
    cr_assert(mark_read(workspace_path(name), &mark), "%s is absent, or has no mark", name);
    return mark;
}

void workspace_link(const char *target, const char *name) {
    cr_assert_eq(symlink(target, workspace_path(name)), 0);
}

const char *workspace_match(const char *pattern) {
    glob_t found = {0};
    bool has_any = glob(workspace_path(pattern), 0, NULL, &found) == 0;
    const char *name =
        has_any ? arena_format(workspace.arena, "%s", found.gl_pathv[0] + strlen(workspace_path(""))) : NULL;
    globfree(&found);
    return name;
}

void write_swatch(const char *name, Vec3 color) {
    workspace_write_image(name, &(Image){1, 1, 3, (float[]){color[0], color[1], color[2]}});
}

double json_number(const char *json, const char *name) {
    const char *key = arena_format(workspace.arena, "\"%s\":", name);
    const char *found = strstr(json, key);
    cr_assert_not_null(found, "no %s in %s", name, json);
    return strtod(found + strlen(key), NULL);
}
