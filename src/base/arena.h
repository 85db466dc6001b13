// base/arena.h: memory that is freed all at once.
//
// Allocation never returns NULL. When memory runs out, control passes to the calling thread's innermost
// `memory_guard`, so every thread that allocates must run under one. All functions are safe from any thread.
#pragma once

#include "base/common.h"
#include "base/diag.h"

typedef struct Arena Arena;

// A child is destroyed with its parent, unless it was destroyed earlier. `parent` may be NULL.
MUST_USE Arena *arena_create(Arena *parent);
void arena_destroy(Arena *arena);

// Gives the system back what destroyed arenas had, between large steps of work.
void arena_trim(void);

// Keeps it for later arenas, until a trim: for a process that makes and drops many pictures, since the system is slow
// to clear new pages.
void arena_hoard(void);

// Zeroed, aligned to 32 bytes, and followed by at least 16 readable bytes, for vector loads.
MUST_USE void *arena_alloc(Arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
#define ARENA_NEW(arena, Type) ((Type *)arena_alloc(arena, 1, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, count, sizeof(Type)))

// Like realloc: added bytes are not zeroed, and a large old block is given back at once. `old` may be NULL.
MUST_USE void *arena_resize(Arena *arena, void *old, size_t old_bytes, size_t new_bytes);

MUST_USE void *arena_copy(Arena *arena, const void *bytes, size_t size);
MUST_USE char *arena_string(Arena *arena, const char *text, size_t length); // adds the NUL
MUST_USE char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);

// Calls `release(resource)` when the arena is destroyed, the latest first, before any of its memory goes.
void arena_defer(Arena *arena, void (*release)(void *), void *resource);

// Returns `work(data)`. If memory runs out meanwhile, reports "out of memory while `doing`" and returns false.
MUST_USE bool memory_guard(Diag *diag, const char *doing, bool (*work)(void *), void *data);

// Leaves for the innermost guard, as when a library has run out of memory.
_Noreturn void memory_exhausted(void);

// A growing array, empty when zeroed. Pushing moves the items.
#define ARRAY(Type)                                                                                                    \
    struct {                                                                                                           \
        Type *items;                                                                                                   \
        size_t count, capacity;                                                                                        \
    }
#define ARRAY_PUSH(arena, array, ...)                                                                                  \
    do {                                                                                                               \
        if ((array)->count == (array)->capacity) {                                                                     \
            (array)->items =                                                                                           \
                array_grow(arena, (array)->items, &(array)->capacity, sizeof(__typeof__(*(array)->items)));            \
        }                                                                                                              \
        (array)->items[(array)->count] = (__VA_ARGS__);                                                                \
        (array)->count++;                                                                                              \
    } while (0)
MUST_USE void *array_grow(Arena *arena, void *items, size_t *capacity, size_t item_size)
    __attribute__((returns_nonnull));
