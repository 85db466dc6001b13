#include "base/cache.h"

#include "base/hash.h"

#include <inttypes.h>
#include <murmurhash.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

typedef struct Entry {
    Digest key;
    void *value;
    Arena *arena;
    bool was_fetched;
    struct Entry *next;
} Entry;

enum { BUCKETS = 1 << 12 };

struct Cache {
    Arena *arena;
    pthread_mutex_t lock; // nothing is allocated under it, since that may leave by a jump
    Entry *buckets[BUCKETS];
    size_t misses;
};

Cache *cache_create(Arena *arena) {
    Cache *cache = ARENA_NEW(arena, Cache);
    cache->arena = arena;
    pthread_mutex_init(&cache->lock, NULL);
    return cache;
}

static Entry **bucket_of(Cache *cache, const Digest *key) {
    return &cache->buckets[hash_text(key->text) % BUCKETS];
}

static void *look_up(Cache *cache, const Digest *key) {
    pthread_mutex_lock(&cache->lock);
    Entry *entry = *bucket_of(cache, key);
    while (entry && strcmp(entry->key.text, key->text) != 0) {
        entry = entry->next;
    }
    if (entry) {
        entry->was_fetched = true;
    }
    pthread_mutex_unlock(&cache->lock);
    return entry ? entry->value : NULL;
}

// Two threads may both make one thing. The earlier is then hidden, and goes with a later sweep.
void *cache_fetch(Cache *cache, const char *key, Arena *otherwise, void *(*make)(const void *data, Arena *arena),
                  const void *data) {
    if (!cache || !key) {
        return make(data, otherwise);
    }
    Digest digest = digest_of(key, strlen(key));
    void *value = look_up(cache, &digest);
    if (value) {
        return value;
    }
    Arena *arena = arena_create(cache->arena);
    Entry *entry = ARENA_NEW(arena, Entry);
    *entry = (Entry){digest, make(data, arena), arena, true};
    if (!entry->value) {
        arena_destroy(arena);
        return NULL;
    }
    pthread_mutex_lock(&cache->lock);
    entry->next = *bucket_of(cache, &digest);
    *bucket_of(cache, &digest) = entry;
    cache->misses++;
    pthread_mutex_unlock(&cache->lock);
    return entry->value;
}

void cache_sweep(Cache *cache) {
    pthread_mutex_lock(&cache->lock);
    for (size_t i = 0; i < BUCKETS; i++) {
        for (Entry **link = &cache->buckets[i], *entry; (entry = *link);) {
            if (entry->was_fetched) {
                entry->was_fetched = false;
                link = &entry->next;
            } else {
                *link = entry->next;
                arena_destroy(entry->arena);
            }
        }
    }
    pthread_mutex_unlock(&cache->lock);
}

size_t cache_misses(const Cache *cache) {
    return cache->misses;
}

Digest digest_of(const void *bytes, size_t size) {
    const size_t most = 1 << 30; // the library counts in 32 bits
    uint64_t sum[2] = {size};
    for (size_t at = 0; at < size; at += most) {
        uint64_t part[2];
        lmmh_x64_128((const char *)bytes + at, (unsigned)MIN(size - at, most), (uint32_t)(at / most), part);
        sum[0] ^= part[0];
        sum[1] ^= part[1];
    }
    Digest digest;
    snprintf(digest.text, sizeof digest.text, "%016" PRIx64 "%016" PRIx64, sum[0], sum[1]);
    return digest;
}

Digest digest_of_file(const char *path) {
    struct stat status = {0};
    (void)stat(path, &status);
    const int64_t facts[] = {(int64_t)status.st_dev, (int64_t)status.st_ino, status.st_size,
                             status.st_mtim.tv_sec,  status.st_mtim.tv_nsec, status.st_ctim.tv_sec,
                             status.st_ctim.tv_nsec};
    return digest_of(facts, sizeof facts);
}
