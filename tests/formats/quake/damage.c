// Cut and corrupt files are refused with the part at fault, or load; they never crash.
#include "formats/quake/bsp/level.h"
#include "formats/quake/files.h"
#include "formats/quake/models/alias.h"
#include "math/random.h"

#include <stdio.h>

TestSuite(quake_damage, .init = workspace_open, .fini = workspace_close);

static const char ENTITIES[] = "{ 'classname' 'worldspawn' } { 'classname' 'light' 'origin' '0 0 64' }";

static void keep_last(void *user, Severity severity, const char *message) {
    if (severity == SEVERITY_ERROR) {
        snprintf(user, 256, "%s", message);
    }
}

static bool reads(Blob blob, bool is_map, char message[256]) {
    Diag diag = {.sink = keep_last, .user = message};
    Load load = *load_create(arena_create(workspace.arena), &diag);
    Assets assets = {
        .load = &load, .game = {.load = &load}, .to_world = transform_identity(), .palette = make_palette().items};
    GameFile file = {"a", "a", {arena_copy(load.arena, blob.items, blob.count), blob.count}};
    bool is_read = is_map ? level_read(&assets, &file) != NULL : alias_read(&file, &load) != NULL;
    arena_destroy(load.arena);
    if (!is_read && diag.errors == 0) {
        cr_assert_fail("refused without a word");
    }
    return is_read;
}

static void try_damage(Blob whole, bool is_map) {
    enum { CUTS = 300, CORRUPTIONS = 1500 };
    char message[256];
    cr_assert(reads(whole, is_map, message), "%s", message);
    for (size_t size = 4; size < whole.count; size += whole.count / CUTS + 1) {
        cr_expect_not(reads((Blob){whole.items, size}, is_map, message), "cut to %zu bytes", size);
        cr_expect(strstr(message, "cut short") || strstr(message, "number of") || strstr(message, "size of"), "%s",
                  message);
    }
    static const uint32_t values[] = {0, 1, 0xffffffffU, 0x7fffffffU, 0x80000000U, 0x7fc00000U, 0xffff, 1000};
    Rng rng = rng_seeded(1, 0);
    for (int i = 0; i < CORRUPTIONS; i++) {
        Blob blob = {arena_copy(workspace.arena, whole.items, whole.count), whole.count};
        memcpy(blob.items + rng_bits(&rng) % (whole.count - 4) / 2 * 2, &values[rng_bits(&rng) % COUNT_OF(values)], 4);
        reads(blob, is_map, message);
    }
}

Test(quake_damage, mdl) {
    try_damage(make_mdl(), false);
}

Test(quake_damage, sprite) {
    try_damage(make_sprite(), false);
}

Test(quake_damage, md3) {
    try_damage(make_md3("a", 2, "tag", 1), false);
}

Test(quake_damage, bsp) {
    try_damage(make_bsp((Room){ENTITIES, "sky1", .baked = 9}), true);
    try_damage(make_bsp((Room){ENTITIES, "*lava", .magic = "BSP2"}), true);
}

Test(quake_damage, ibsp) {
    try_damage(
        make_ibsp((Room){ENTITIES, .extras = (Wall[]){{"red", {0, 0, 0}, {9, 0, 0}, {0, 9, 0}, .bulge = 5}, {0}}}),
        true);
}

Test(quake_damage, the_lump_is_named) {
    char message[256];
    Blob map = make_bsp((Room){ENTITIES});
    map.count -= 1;
    cr_expect(!reads(map, true, message) && strstr(message, "the models lump"), "%s", message);
    cr_expect(!reads(make_bsp((Room){"{ 'classname' "}), true, message) && strstr(message, "the entities lump"), "%s",
              message);
}
