// render/mpi_bridge.h: the few calls that Shoal makes to MPI, which live in a module so that a plain run neither needs
// nor loads the library. Private to this folder. One thread at a time may call them. A failure ends all ranks.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct MpiPlace {
    int rank, size;
    int neighbours; // ranks on this machine, this one included
} MpiPlace;

typedef struct MpiBridge {
    bool (*start)(MpiPlace *place); // false if the library cannot be called from a second thread
    void (*finish)(bool succeeded);
    void (*send)(int rank, int64_t value);
    int64_t (*receive)(int rank);
    int (*find_sender)(void); // a rank whose value is waiting, or -1
    void (*add_to_leader)(double *values, int count, bool is_leader);
    void (*broadcast)(int from_rank, void *bytes, int size);
} MpiBridge;
