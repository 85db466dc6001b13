// integrators/photon/sorter.h: a parallel, stable radix sort.
#pragma once

#include "base/arena.h"

typedef struct SortItem {
    uint64_t key;
    uint32_t value;
} SortItem;

typedef struct Sorter {
    SortItem *items; // fill these, sort, and read them; sorting may move the array
    SortItem *spare;
    uint32_t *counts;
    int slices;
} Sorter;

MUST_USE Sorter *sorter_create(size_t capacity, Arena *arena);

// Sorts by the lowest `bits` of the keys. Every thread of an OpenMP team calls it.
void sorter_sort(Sorter *sorter, uint32_t count, int bits);
