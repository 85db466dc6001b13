#include "support/workspace.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { OPEN_FOLDERS = 16 };

Workspace workspace;

static void capture(void *user, Severity severity, const char *message) {
    (void)user;
    (void)severity;
    size_t used = strlen(workspace.messages);
    snprintf(workspace.messages + used, sizeof workspace.messages - used, "%s\n", message);
}

void workspace_open(void) {
    workspace = (Workspace){.arena = arena_create(NULL), .diag = {.sink = capture}};
    const char *folder = mkdtemp(arena_format(workspace.arena, "%s/shoal test é XXXXXX", P_tmpdir));
    cr_assert_not_null(folder);
    workspace.load = *load_create(workspace.arena, &workspace.diag);
    workspace.load.finder.folder = folder;
    scope_grant(workspace.load.finder.scope, folder);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *position) {
    (void)status;
    (void)kind;
    (void)position;
    return remove(path);
}

void workspace_close(void) {
    nftw(workspace.load.finder.folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    arena_destroy(workspace.arena);
}

const char *workspace_path(const char *name) {
    return arena_format(workspace.arena, "%s/%s", workspace.load.finder.folder, name);
}

const char *workspace_write_bytes(const char *name, const void *bytes, size_t size) {
    for (const char *slash = strchr(name, '/'); slash; slash = strchr(slash + 1, '/')) {
        mkdir(workspace_path(arena_string(workspace.arena, name, (size_t)(slash - name))), ACCESSPERMS);
    }
    const char *path = workspace_path(name);
    FILE *file = fopen(path, "wb");
    cr_assert_not_null(file, "cannot write %s", path);
    fwrite(bytes, 1, size, file);
    cr_assert_eq(fclose(file), 0);
    return path;
}

const char *workspace_write(const char *name, const char *text) {
    return workspace_write_bytes(name, text, strlen(text));
}

void expect_message(const char *words) {
    cr_expect_not_null(strstr(workspace.messages, words), "wanted \"%s\" in \"%s\"", words, workspace.messages);
    workspace.messages[0] = '\0';
}
