// base/cache.h: keeps what one load of a scene has made for the next, as when a file is edited. Safe from any thread.
#pragma once

#include "base/file.h"

typedef struct Cache Cache;

MUST_USE Cache *cache_create(Arena *arena);

// What `make` gave for this key, now or earlier; NULL if it fails. The key must name all that the result depends on,
// and the result must not point outside the arena that `make` is handed, but into other entries that are fetched
// whenever it is. Without a cache, or without a key, it is simply made in `otherwise`.
void *cache_fetch(Cache *cache, const char *key, Arena *otherwise, void *(*make)(const void *data, Arena *arena),
                  const void *data);

// Frees all that has not been fetched since the last sweep. Nothing may still use that.
void cache_sweep(Cache *cache);

// How many entries have ever been made.
size_t cache_misses(const Cache *cache);

// For keys. Each gives 32 hexadecimal digits.
typedef struct Digest {
    char text[33];
} Digest;

Digest digest_of(const void *bytes, size_t size);
Digest digest_of_file(const char *path); // changes when it is written, replaced or removed; nothing is read
