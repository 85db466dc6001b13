#include "base/cache.h"
#include "support/workspace.h"

TestSuite(cache, .init = workspace_open, .fini = workspace_close);

static void note_release(void *alive) {
    --*(int *)alive;
}

static void *make(const void *alive, Arena *arena) {
    ++*(int *)alive;
    arena_defer(arena, note_release, (void *)alive);
    return ARENA_NEW(arena, int);
}

Test(cache, keeps_what_is_fetched_between_sweeps_and_frees_the_rest) {
    int alive = 0;
    Arena *arena = arena_create(workspace.arena);
    Cache *cache = cache_create(arena);
    const void *first = cache_fetch(cache, "a", NULL, make, &alive);
    cr_expect_neq(cache_fetch(cache, "b", NULL, make, &alive), first);
    cache_sweep(cache);
    cr_expect(cache_fetch(cache, "a", NULL, make, &alive) == first && alive == 2);
    cache_sweep(cache);
    cr_expect(alive == 1 && cache_misses(cache) == 2);
    arena_destroy(arena);
    cr_expect_eq(alive, 0);
}
