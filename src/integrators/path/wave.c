#include "integrators/path/wave.h"

#include <omp.h>

Wave *const *waves_create(const Scene *scene, Arena *arena) {
    Wave **waves = ARENA_ARRAY(arena, Wave *, omp_get_max_threads());
    for (int i = 0; i < omp_get_max_threads(); i++) {
        waves[i] = ARENA_NEW(arena, Wave);
        waves[i]->counts =
            ARENA_ARRAY(arena, int32_t, KEY_MEDIA + 2 * (size_t)scene->medium_count + scene->group_count);
    }
    return waves;
}

bool wave_turn(Wave *wave) {
    int count = wave->live.count = wave->next.count;
    memcpy(wave->live.rows, wave->next.rows, count * sizeof(int32_t));
    memcpy(wave->sorted.rows, wave->next.rows, count * sizeof(int32_t));
    wave->next.count = 0;
    wave->runs[0] = (Run){KEY_NONE, count};
    wave->run_count = 1;
    return count > 0;
}

// A counting sort that visits only the keys that occur, since a scene may have far more groups than a wave has paths.
void wave_sort(Wave *wave, const int32_t *keys) {
    const int32_t *rows = wave->live.rows;
    int32_t *counts = wave->counts;
    int count = wave->live.count;
    int run_count = 0;
    int32_t ranks[MOST_PATHS]; // among the rows of the same key
    counts[KEY_NONE] = 1;      // so that it gets no run
    for (int i = 0; i < count; i++) {
        int32_t key = keys[rows[i]];
        if ((ranks[i] = counts[key]++) == 0) {
            wave->runs[run_count++].key = key;
        }
    }
    int32_t end = 0;
    for (Run *run = wave->runs; run < wave->runs + run_count; run++) {
        run->end = end + counts[run->key];
        counts[run->key] = end;
        end = run->end;
    }
    counts[KEY_NONE] = end - 1;
    for (int i = 0; i < count; i++) {
        wave->sorted.rows[counts[keys[rows[i]]] + ranks[i]] = rows[i];
    }
    for (int i = 0; i < run_count; i++) {
        counts[wave->runs[i].key] = 0;
    }
    wave->run_count = run_count;
}
