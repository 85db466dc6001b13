#include "support/program.h"

#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

pid_t program_start(const char *command) {
    setenv("SHOAL", SHOAL_BUILD_DIR "/shoal", true);
    setenv("SHOAL_WORKSPACE", workspace_path("."), true);
    workspace_write(".out", "");
    workspace_write(".err", "");
    char *script = arena_format(workspace.arena, "cd \"$SHOAL_WORKSPACE\" && exec >.out 2>.err && exec %s", command);
    pid_t process = 0;
    cr_assert_eq(posix_spawn(&process, "/bin/sh", NULL, NULL, (char *[]){"sh", "-c", script, NULL}, environ), 0);
    return process;
}

Run program_wait(pid_t process) {
    int status = 0;
    cr_assert_eq(waitpid(process, &status, 0), process);
    return (Run){WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status),
                 (const char *)workspace_read(".out").data, (const char *)workspace_read(".err").data};
}

Run run_shoal(const char *format, ...) {
    char arguments[4096];
    va_list values;
    va_start(values, format);
    vsnprintf(arguments, sizeof arguments, format, values);
    va_end(values);
    return program_wait(program_start(arena_format(workspace.arena, "\"$SHOAL\" %s", arguments)));
}

void expect_done(Run run) {
    cr_assert_eq(run.status, 0, "exit status %d: %s", run.status, run.err);
}

void expect_failure(Run run, int status, const char *words) {
    cr_expect_eq(run.status, status, "exit status %d, not %d: %s", run.status, status, run.err);
    cr_expect_not_null(strstr(run.err, words), "no '%s' in: %s", words, run.err);
}

bool workspace_has(const char *name) {
    return access(workspace_path(name), F_OK) == 0;
}

Bytes workspace_read(const char *name) {
    Bytes bytes;
    cr_assert(file_read(workspace_path(name), workspace.arena, &workspace.diag, NO_PLACE, &bytes), "%s",
              workspace.messages);
    return bytes;
}

Image workspace_image(const char *name) {
    Image image;
    cr_assert(image_read(workspace_path(name), workspace.arena, &workspace.diag, NO_PLACE, &image), "%s",
              workspace.messages);
    return image;
}
