#include "render/cluster.h"

#include "base/hash.h"
#include "base/module.h"
#include "render/mpi_bridge.h"

#include <omp.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    NO_NUMBER = -1,
    NAP_MICROSECONDS = 500,  // MPI's own way of waiting would keep a processor busy
    GATHER_VALUES = 1 << 20, // at a time, which bounds the buffers that MPI makes
};

struct Cluster {
    const MpiBridge *mpi;
    MpiPlace place;
    Dealer *dealer;
    pthread_t server;
};

uint32_t dealer_next(const Dealer *dealer) {
    return __atomic_load_n(&dealer->next, __ATOMIC_SEQ_CST);
}

void dealer_close(Dealer *dealer) {
    __atomic_store_n(&dealer->is_closed, true, __ATOMIC_SEQ_CST);
}

void dealer_stop(Dealer *dealer) {
    __atomic_store_n(&dealer->was_stopped, true, __ATOMIC_SEQ_CST);
    dealer_close(dealer);
}

bool dealer_was_stopped(const Dealer *dealer) {
    return __atomic_load_n(&dealer->was_stopped, __ATOMIC_SEQ_CST);
}

static int64_t deal(Dealer *dealer) {
    uint32_t number = dealer_next(dealer);
    while (number < dealer->end && !__atomic_load_n(&dealer->is_closed, __ATOMIC_SEQ_CST)) {
        if (__atomic_compare_exchange_n(&dealer->next, &number, number + 1, false, __ATOMIC_SEQ_CST,
                                        __ATOMIC_SEQ_CST)) {
            return number;
        }
    }
    return NO_NUMBER;
}

// Open MPI's launcher, MPICH's and Slurm's PMI, and Slurm's PMIx, which does not tell the size.
static bool was_launched_with_others(void) {
    static const char *const sizes[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const char *size = getenv(sizes[i]);
        if (size) {
            return strcmp(size, "1") != 0;
        }
    }
    return getenv("PMIX_RANK") != NULL;
}

bool cluster_join(Arena *arena, Diag *diag, Cluster **cluster) {
    *cluster = NULL;
    if (!was_launched_with_others()) {
        return true;
    }
    const MpiBridge *mpi = module_load("shoal_mpi.so", "shoal_mpi_bridge", diag);
    if (!mpi) {
        return diag_error(diag, NO_PLACE, "to run under MPI, install libopenmpi-dev and build Shoal again");
    }
    Cluster *joined = ARENA_NEW(arena, Cluster);
    joined->mpi = mpi;
    if (!mpi->start(&joined->place)) {
        return diag_error(diag, NO_PLACE, "this MPI library does not allow threads");
    }
    *cluster = joined;
    return true;
}

void cluster_leave(Cluster *cluster, bool succeeded) {
    if (cluster) {
        cluster->mpi->finish(succeeded);
    }
}

int cluster_rank(const Cluster *cluster) {
    return cluster ? cluster->place.rank : 0;
}

int cluster_size(const Cluster *cluster) {
    return cluster ? cluster->place.size : 1;
}

bool cluster_is_leader(const Cluster *cluster) {
    return cluster_rank(cluster) == 0;
}

int cluster_threads(const Cluster *cluster) {
    if (!cluster || getenv("OMP_NUM_THREADS")) {
        return 0;
    }
    int share = (int)sysconf(_SC_NPROCESSORS_ONLN) / cluster->place.neighbours;
    return MAX(MIN(share, omp_get_num_procs()), 1);
}

// A request says whether its rank was told to stop. Each rank asks until it has been refused once.
static void *serve(void *data) {
    Cluster *cluster = data;
    for (int asking = cluster->place.size - 1; asking > 0;) {
        int rank = cluster->mpi->find_sender();
        if (rank < 0) {
            usleep(NAP_MICROSECONDS);
            continue;
        }
        if (cluster->mpi->receive(rank)) {
            dealer_stop(cluster->dealer);
        }
        int64_t number = deal(cluster->dealer);
        cluster->mpi->send(rank, number);
        asking -= number == NO_NUMBER;
    }
    return NULL;
}

void cluster_start_dealing(Cluster *cluster, Dealer *dealer) {
    if (cluster && cluster_is_leader(cluster)) {
        cluster->dealer = dealer;
        if (pthread_create(&cluster->server, NULL, serve, cluster) != 0) {
            memory_exhausted();
        }
    }
}

bool cluster_take(Cluster *cluster, Dealer *dealer, uint32_t *number) {
    int64_t dealt;
    if (cluster_is_leader(cluster)) {
        dealt = deal(dealer);
    } else {
        cluster->mpi->send(0, dealer_was_stopped(dealer));
        dealt = cluster->mpi->receive(0);
    }
    *number = (uint32_t)dealt;
    return dealt != NO_NUMBER;
}

void cluster_finish_dealing(Cluster *cluster) {
    if (cluster && cluster_is_leader(cluster)) {
        pthread_join(cluster->server, NULL);
    }
}

void cluster_gather(Cluster *cluster, double *values, size_t count) {
    for (size_t done = 0; cluster && done < count; done += GATHER_VALUES) {
        cluster->mpi->add_to_leader(values + done, (int)MIN(count - done, GATHER_VALUES), cluster_is_leader(cluster));
    }
    if (!cluster_is_leader(cluster)) {
        memset(values, 0, count * sizeof(double));
    }
}

void cluster_broadcast(Cluster *cluster, void *bytes, size_t size) {
    if (cluster) {
        assert(size <= INT32_MAX);
        cluster->mpi->broadcast(bytes, (int)size);
    }
}

bool cluster_agrees(Cluster *cluster, const char *text) {
    uint64_t leaders = hash_text(text);
    cluster_broadcast(cluster, &leaders, sizeof leaders);
    return leaders == hash_text(text);
}
