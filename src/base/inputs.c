#include "base/inputs.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

typedef struct InodeName {
    char text[48];
} InodeName;

// Empty if there is no such file.
static InodeName inode_name(const char *path) {
    InodeName name = {""};
    struct stat status;
    if (stat(path, &status) == 0) {
        snprintf(name.text, sizeof name.text, "%jx %jx", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    }
    return name;
}

void inputs_add_file(Inputs *inputs, const char *real) {
    InodeName inode = inode_name(real);
    map_put(&inputs->files, inputs->arena, real, inputs);
    if (inode.text[0]) {
        map_put(&inputs->inodes, inputs->arena, inode.text, inputs);
    }
}

void inputs_add_absent(Inputs *inputs, const char *real) {
    map_put(&inputs->absent, inputs->arena, real, inputs);
}

Inputs *inputs_copy_files(const Inputs *inputs, Arena *arena) {
    Inputs *copy = ARENA_NEW(arena, Inputs);
    copy->arena = arena;
    for (size_t i = 0; i < inputs->files.entries.count; i++) {
        inputs_add_file(copy, inputs->files.entries.items[i].name);
    }
    return copy;
}

// A deleted file's inode may have gone to another, so that counts only while the file still has it.
bool inputs_have(const Inputs *inputs, const char *real) {
    if (map_get(&inputs->files, real)) {
        return true;
    }
    InodeName inode = inode_name(real);
    for (size_t i = 0; map_get(&inputs->inodes, inode.text) && i < inputs->files.entries.count; i++) {
        if (strcmp(inode_name(inputs->files.entries.items[i].name).text, inode.text) == 0) {
            return true;
        }
    }
    return false;
}

static uLong checksum_of_role(const char *role) {
    return crc32_z(0, (const Bytef *)role, strlen(role) + 1);
}

static void add_checksum(Inputs *inputs, uLong checksum, const char *shown) {
    char key[16];
    snprintf(key, sizeof key, "%08lx", checksum);
    map_put(&inputs->checksums, inputs->arena, key, arena_format(inputs->arena, "%s", shown));
}

void inputs_check_bytes(Inputs *inputs, const char *role, Bytes bytes) {
    if (inputs->wants_checksums) {
        add_checksum(inputs, crc32_z(checksum_of_role(role), bytes.data, bytes.size), role);
    }
}

// A file that cannot be read is left for its reader to report.
void inputs_check_file(Inputs *inputs, const char *role, const char *path) {
    FILE *file = inputs->wants_checksums ? fopen(path, "rbe") : NULL;
    if (!file) {
        return;
    }
    uint8_t buffer[1 << 15];
    uLong checksum = checksum_of_role(role);
    for (size_t size; (size = fread(buffer, 1, sizeof buffer, file)) > 0;) {
        checksum = crc32_z(checksum, buffer, size);
    }
    fclose(file);
    add_checksum(inputs, checksum, role[0] ? role : path_last_name(path));
}
