#include "base/arena.h"

#include <malloc.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ALIGNMENT = 32, READABLE_TAIL = 16, FIRST_CHUNK_BYTES = 4096, LARGEST_CHUNK_BYTES = 1 << 20 };

// Requests up to this size share a chunk; larger ones get a block to themselves. The address sanitizer sees only
// whole blocks, so under it nothing is shared.
#ifdef SHOAL_SANITIZED
#define SHARED_BYTES 0
#else
#define SHARED_BYTES 32768
#endif

// Lies just before the block's aligned bytes.
typedef struct Block {
    struct Block *previous, *next;
    Arena *owner;
    char *allocation; // what to free
} Block;

#define BLOCK_OVERHEAD (sizeof(Block) + ALIGNMENT + READABLE_TAIL)

typedef struct Deferred {
    struct Deferred *earlier;
    void (*release)(void *);
    void *resource;
} Deferred;

struct Arena {
    pthread_mutex_t lock; // never held while leaving for a guard
    Arena *parent, *first_child;
    Arena *previous_sibling, *next_sibling; // under the parent's lock
    Block *blocks;
    Deferred *deferred;
    char *spare; // the unused end of the current chunk
    size_t spare_bytes, next_chunk_bytes;
};

Arena *arena_create(Arena *parent) {
    Arena *arena = malloc(sizeof *arena);
    if (!arena) {
        memory_exhausted();
    }
    *arena = (Arena){.lock = PTHREAD_MUTEX_INITIALIZER, .parent = parent, .next_chunk_bytes = FIRST_CHUNK_BYTES};
    if (parent) {
        pthread_mutex_lock(&parent->lock);
        arena->next_sibling = parent->first_child;
        if (arena->next_sibling) {
            arena->next_sibling->previous_sibling = arena;
        }
        parent->first_child = arena;
        pthread_mutex_unlock(&parent->lock);
    }
    return arena;
}

static void leave_parent(Arena *arena) {
    pthread_mutex_lock(&arena->parent->lock);
    if (arena->previous_sibling) {
        arena->previous_sibling->next_sibling = arena->next_sibling;
    } else {
        arena->parent->first_child = arena->next_sibling;
    }
    if (arena->next_sibling) {
        arena->next_sibling->previous_sibling = arena->previous_sibling;
    }
    pthread_mutex_unlock(&arena->parent->lock);
}

static void release_and_free(Arena *arena) {
    for (const Deferred *deferred = arena->deferred; deferred; deferred = deferred->earlier) {
        deferred->release(deferred->resource);
    }
    for (Arena *child = arena->first_child, *next; child; child = next) {
        next = child->next_sibling;
        release_and_free(child);
    }
    for (Block *block = arena->blocks, *next; block; block = next) {
        next = block->next;
        free(block->allocation);
    }
    pthread_mutex_destroy(&arena->lock);
    free(arena);
}

void arena_destroy(Arena *arena) {
    if (!arena) {
        return;
    }
    if (arena->parent) {
        leave_parent(arena);
    }
    release_and_free(arena);
}

static size_t bytes_offset(const char *allocation) {
    return sizeof(Block) + (-((uintptr_t)allocation + sizeof(Block)) & (ALIGNMENT - 1));
}

// Enters an allocation in the arena's list, and returns its aligned bytes.
static char *link_block(Arena *arena, char *allocation) {
    char *bytes = allocation + bytes_offset(allocation);
    Block *block = (Block *)bytes - 1;
    pthread_mutex_lock(&arena->lock);
    *block = (Block){.next = arena->blocks, .owner = arena, .allocation = allocation};
    if (block->next) {
        block->next->previous = block;
    }
    arena->blocks = block;
    pthread_mutex_unlock(&arena->lock);
    return bytes;
}

static char *unlink_block(Arena *arena, const Block *block) {
    pthread_mutex_lock(&arena->lock);
    if (block->previous) {
        block->previous->next = block->next;
    } else {
        arena->blocks = block->next;
    }
    if (block->next) {
        block->next->previous = block->previous;
    }
    pthread_mutex_unlock(&arena->lock);
    return block->allocation;
}

// Rays read large tables at random, and small pages would make most of those reads miss the address cache.
static void ask_for_huge_pages(char *allocation, size_t size) {
    const size_t huge_page = (size_t)2 << 20;
    if (size >= 2 * huge_page) {
        size_t into_page = (uintptr_t)allocation % (size_t)sysconf(_SC_PAGESIZE);
        (void)madvise(allocation - into_page, size + into_page, MADV_HUGEPAGE);
    }
}

static char *new_block(Arena *arena, size_t size) {
    char *allocation = size < PTRDIFF_MAX - BLOCK_OVERHEAD ? calloc(1, size + BLOCK_OVERHEAD) : NULL;
    if (!allocation) {
        memory_exhausted();
    }
    ask_for_huge_pages(allocation, size);
    return link_block(arena, allocation);
}

static char *take_from_chunk(Arena *arena, size_t size) {
    size = (MAX(size, 1) + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    pthread_mutex_lock(&arena->lock);
    if (arena->spare_bytes < size) {
        size_t chunk_bytes = MAX(arena->next_chunk_bytes, size);
        pthread_mutex_unlock(&arena->lock);
        char *chunk = new_block(arena, chunk_bytes);
        pthread_mutex_lock(&arena->lock);
        arena->spare = chunk;
        arena->spare_bytes = chunk_bytes;
        arena->next_chunk_bytes = MIN(2 * chunk_bytes, LARGEST_CHUNK_BYTES);
    }
    char *bytes = arena->spare;
    arena->spare += size;
    arena->spare_bytes -= size;
    pthread_mutex_unlock(&arena->lock);
    return bytes;
}

void *arena_alloc(Arena *arena, size_t count, size_t size) {
    size_t total;
    if (__builtin_mul_overflow(count, size, &total)) {
        memory_exhausted();
    }
    return total > SHARED_BYTES ? new_block(arena, total) : take_from_chunk(arena, total);
}

static char *resize_block(Arena *arena, const Block *block, size_t kept_bytes, size_t new_bytes) {
    char *old = unlink_block(arena, block);
    size_t old_offset = bytes_offset(old);
    char *allocation = new_bytes < PTRDIFF_MAX - BLOCK_OVERHEAD ? realloc(old, new_bytes + BLOCK_OVERHEAD) : NULL;
    if (!allocation) {
        link_block(arena, old);
        memory_exhausted();
    }
    if (bytes_offset(allocation) != old_offset) { // realloc keeps a smaller alignment than ours
        memmove(allocation + bytes_offset(allocation), allocation + old_offset, kept_bytes);
    }
    return link_block(arena, allocation);
}

void *arena_resize(Arena *arena, void *old, size_t old_bytes, size_t new_bytes) {
    if (!old) {
        return arena_alloc(arena, 1, new_bytes);
    }
    size_t kept_bytes = MIN(old_bytes, new_bytes);
    if (old_bytes > SHARED_BYTES && ((Block *)old - 1)->owner == arena) {
        return resize_block(arena, (Block *)old - 1, kept_bytes, new_bytes);
    }
    return memcpy(arena_alloc(arena, 1, new_bytes), old, kept_bytes);
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
    void *copy = arena_alloc(arena, 1, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_string(Arena *arena, const char *text, size_t length) {
    char *copy = arena_alloc(arena, 1, length + 1);
    return length ? memcpy(copy, text, length) : copy;
}

char *arena_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length < 0) {
        memory_exhausted();
    }
    char *text = arena_alloc(arena, 1, (size_t)length + 1);
    va_start(arguments, format);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    va_end(arguments);
    return text;
}

// So that a resource is not lost when there is no memory left to remember it.
static Deferred *new_deferred_or_release(Arena *arena, void (*release)(void *), void *resource) {
    char *allocation = malloc(sizeof(Deferred) + BLOCK_OVERHEAD);
    if (!allocation) {
        release(resource);
        memory_exhausted();
    }
    return (Deferred *)link_block(arena, allocation);
}

void arena_defer(Arena *arena, void (*release)(void *), void *resource) {
    Deferred *deferred = new_deferred_or_release(arena, release, resource);
    pthread_mutex_lock(&arena->lock);
    *deferred = (Deferred){.earlier = arena->deferred, .release = release, .resource = resource};
    arena->deferred = deferred;
    pthread_mutex_unlock(&arena->lock);
}

void *array_grow(Arena *arena, void *items, size_t *capacity, size_t item_size) {
    size_t wanted = MAX(2 * *capacity, 8);
    size_t bytes;
    if (__builtin_mul_overflow(wanted, item_size, &bytes)) {
        memory_exhausted();
    }
    void *grown = arena_resize(arena, items, *capacity * item_size, bytes);
    *capacity = wanted;
    return grown;
}

void arena_trim(void) {
    malloc_trim(0);
}

void arena_hoard(void) {
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, INT32_MAX);
}
