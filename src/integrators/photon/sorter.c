#include "integrators/photon/sorter.h"

#include <omp.h>
#include <string.h>

enum { WIDEST_DIGIT = 11, MOST_BUCKETS = 1 << WIDEST_DIGIT };

Sorter *sorter_create(size_t capacity, Arena *arena) {
    Sorter *sorter = ARENA_NEW(arena, Sorter);
    int slices = omp_get_max_threads();
    *sorter = (Sorter){
        .items = ARENA_ARRAY(arena, SortItem, capacity),
        .spare = ARENA_ARRAY(arena, SortItem, capacity),
        .counts = ARENA_ARRAY(arena, uint32_t, (size_t)(slices + 1) * MOST_BUCKETS),
        .slices = slices,
    };
    return sorter;
}

static uint32_t slice_start(const Sorter *sorter, uint32_t count, int slice) {
    return (uint32_t)((uint64_t)count * slice / sorter->slices);
}

// Turns each slice's counts into its place within each bucket, and leaves the buckets' sizes in the last row.
static void divide_buckets(const Sorter *sorter, uint32_t buckets) {
#pragma omp for
    for (uint32_t bucket = 0; bucket < buckets; bucket++) {
        uint32_t total = 0;
        for (int slice = 0; slice <= sorter->slices; slice++) {
            uint32_t *count = &sorter->counts[(size_t)slice * MOST_BUCKETS + bucket];
            uint32_t own = *count;
            *count = total;
            total += own;
        }
    }
}

static void sort_digit(const Sorter *sorter, const SortItem *from, SortItem *to, uint32_t count, int shift, int width) {
    uint32_t mask = (1U << width) - 1;
#pragma omp for
    for (int slice = 0; slice < sorter->slices; slice++) {
        uint32_t *counts = sorter->counts + (size_t)slice * MOST_BUCKETS;
        memset(counts, 0, sizeof(uint32_t) << width);
        for (uint32_t i = slice_start(sorter, count, slice), end = slice_start(sorter, count, slice + 1); i < end;
             i++) {
            counts[from[i].key >> shift & mask]++;
        }
    }
    divide_buckets(sorter, mask + 1);
#pragma omp for
    for (int slice = 0; slice < sorter->slices; slice++) {
        uint32_t *places = sorter->counts + (size_t)slice * MOST_BUCKETS;
        const uint32_t *sizes = sorter->counts + (size_t)sorter->slices * MOST_BUCKETS;
        for (uint32_t bucket = 0, start = 0; bucket <= mask; start += sizes[bucket++]) {
            places[bucket] += start;
        }
        for (uint32_t i = slice_start(sorter, count, slice), end = slice_start(sorter, count, slice + 1); i < end;
             i++) {
            to[places[from[i].key >> shift & mask]++] = from[i];
        }
    }
}

void sorter_sort(Sorter *sorter, uint32_t count, int bits) {
    int digits = (bits + WIDEST_DIGIT - 1) / WIDEST_DIGIT;
    int width = (bits + digits - 1) / digits;
    SortItem *arrays[2] = {sorter->items, sorter->spare};
    for (int digit = 0; digit < digits; digit++) {
        sort_digit(sorter, arrays[digit % 2], arrays[1 - digit % 2], count, digit * width, width);
    }
#pragma omp single
    {
        sorter->items = arrays[digits % 2];
        sorter->spare = arrays[1 - digits % 2];
    }
}
