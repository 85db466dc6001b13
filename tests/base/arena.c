#include "base/map.h"
#include "support/workspace.h"

#include <string.h>

TestSuite(arena, .init = workspace_open, .fini = workspace_close);

Test(arena, memory_is_zeroed_aligned_and_apart) {
    for (size_t size = 0; size < 3000000; size = size * 3 / 2 + 1) {
        uint8_t *bytes = arena_alloc(workspace.arena, size, 1);
        cr_assert_eq((uintptr_t)bytes % 32, 0);
        cr_assert(size == 0 || (bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0));
        memset(bytes, 0xFF, size);
    }
}

Test(arena, interleaved_arrays_keep_their_items_as_they_grow) {
    enum { COUNT = 300000 };
    ARRAY(int) up = {0}, down = {0};
    for (int i = 0; i < COUNT; i++) {
        ARRAY_PUSH(workspace.arena, &up, i);
        ARRAY_PUSH(workspace.arena, &down, -i);
    }
    int wrong = 0;
    for (int i = 0; i < COUNT; i++) {
        wrong += up.items[i] != i || down.items[i] != -i;
    }
    cr_expect_eq(wrong, 0);
    cr_expect_eq((uintptr_t)up.items % 32, 0);
}

Test(arena, threads_never_get_the_same_memory) {
    enum { COUNT = 20000 };
    int **cells = ARENA_ARRAY(workspace.arena, int *, COUNT);
#pragma omp parallel for num_threads(4) schedule(static, 1)
    for (int i = 0; i < COUNT; i++) {
        Arena *scratch = arena_create(workspace.arena);
        cells[i] = arena_copy(workspace.arena, &i, sizeof i);
        arena_destroy(scratch);
    }
    int wrong = 0;
    for (int i = 0; i < COUNT; i++) {
        wrong += *cells[i] != i;
    }
    cr_expect_eq(wrong, 0);
}

static void append_a(void *log) {
    *strchr(log, '\0') = 'a';
}

static void append_b(void *log) {
    *strchr(log, '\0') = 'b';
}

Test(arena, resources_are_released_once_and_the_latest_first) {
    char log[8] = "";
    Arena *parent = arena_create(NULL);
    Arena *early = arena_create(parent);
    arena_defer(early, append_a, log);
    arena_defer(early, append_b, log);
    arena_defer(arena_create(parent), append_a, log);
    arena_destroy(early);
    cr_expect_str_eq(log, "ba");
    arena_destroy(parent);
    cr_expect_str_eq(log, "baa");
}

static bool ask_too_much(void *arena) {
    *(char *)arena_alloc(arena, SIZE_MAX / 2, 4) = 1;
    return true;
}

static bool fail_inside_then_again(void *arena) {
    cr_expect_not(memory_guard(&workspace.diag, "loading the inner", ask_too_much, arena));
    return ask_too_much(arena);
}

Test(arena, exhaustion_reaches_the_innermost_guard) {
    cr_expect_not(memory_guard(&workspace.diag, "loading the outer", fail_inside_then_again, workspace.arena));
    expect_message("error: out of memory while loading the inner\nerror: out of memory while loading the outer");
    cr_expect_str_eq(arena_format(workspace.arena, "still %s", "works"), "still works");
}

Test(arena, a_map_keeps_order_and_the_latest_value) {
    enum { COUNT = 1000 };
    static char values[COUNT];
    Map map = {0};
    cr_expect_null(map_get(&map, "rock0"));
    for (int i = 0; i < COUNT; i++) {
        map_put(&map, workspace.arena, arena_format(workspace.arena, "rock%d", i), &values[i]);
    }
    map_put(&map, workspace.arena, "rock0", &values[7]);
    cr_assert_eq(map.entries.count, COUNT);
    for (int i = 0; i < COUNT; i++) {
        cr_assert_eq(map_get(&map, map.entries.items[i].name), &values[i ? i : 7]);
    }
    cr_expect_not(map_report_missing(&map, "rokc999", &workspace.diag, NO_PLACE, "material"));
    expect_message("unknown material 'rokc999'; did you mean 'rock999'?");
}
