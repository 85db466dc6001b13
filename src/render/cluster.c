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

// -1 if none of the variables is set.
static long first_number(const char *const *names) {
    for (; *names; names++) {
        const char *text = getenv(*names);
        if (text) {
            return strtol(text, NULL, 10);
        }
    }
    return -1;
}

// What the launcher says: Open MPI's, MPICH's, and Slurm's PMI or PMIx. The last does not itself tell the size.
static MpiPlace launched_place(void) {
    long rank = first_number((const char *[]){"OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK", NULL});
    const char *slurms = getenv("PMIX_RANK") ? "SLURM_STEP_NUM_TASKS" : NULL;
    long size = first_number((const char *[]){"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", slurms, NULL});
    return (MpiPlace){(int)rank, (int)size};
}

bool cluster_join(Arena *arena, Diag *diag, Cluster **cluster) {
    *cluster = NULL;
    MpiPlace launched = launched_place();
    if (launched.size == 1 || (launched.size < 0 && !getenv("PMIX_RANK"))) {
        return true;
    }
    const MpiBridge *mpi = module_load("shoal_mpi.so", "shoal_mpi_bridge", diag);
    if (!mpi) {
        return diag_error(diag, NO_PLACE,
                          "to share a render under MPI, install libopenmpi-dev and build Shoal again; or add --no-mpi");
    }
    Cluster *joined = ARENA_NEW(arena, Cluster);
    joined->mpi = mpi;
    if (!mpi->start(&joined->place)) {
        return diag_error(diag, NO_PLACE, "this MPI library does not allow threads");
    }
    if (joined->place.size <= launched.rank || (launched.size > 0 && joined->place.size != launched.size)) {
        mpi->finish(true);
        return diag_error(diag, NO_PLACE,
                          "MPI finds %d of the processes that were launched, so each would render everything: start "
                          "them with the mpirun of the MPI that Shoal was built with, or add --no-mpi",
                          joined->place.size);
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
    int fraction = (int)sysconf(_SC_NPROCESSORS_ONLN) / cluster->place.neighbours;
    return MAX(MIN(fraction, omp_get_num_procs()), 1);
}

// A request carries its rank's closure. Each rank asks until it has been refused once.
static void *serve(void *data) {
    Cluster *cluster = data;
    for (int asking = cluster->place.size - 1; asking > 0;) {
        int rank = cluster->mpi->find_sender();
        if (rank < 0) {
            usleep(NAP_MICROSECONDS);
            continue;
        }
        dealer_close(cluster->dealer, (Closure)cluster->mpi->receive(rank));
        uint32_t number;
        bool is_dealt = dealer_deal(cluster->dealer, &number);
        cluster->mpi->send(rank, is_dealt ? (int64_t)number : NO_NUMBER);
        asking -= !is_dealt;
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
    if (cluster_is_leader(cluster)) {
        return dealer_deal(dealer, number);
    }
    cluster->mpi->send(0, dealer->closure);
    int64_t dealt = cluster->mpi->receive(0);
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
        cluster->mpi->broadcast(0, bytes, (int)size);
    }
}

bool cluster_agrees(Cluster *cluster, const char *text) {
    uint64_t leaders = hash_text(text);
    cluster_broadcast(cluster, &leaders, sizeof leaders);
    double dissenters = leaders != hash_text(text);
    cluster_gather(cluster, &dissenters, 1);
    cluster_broadcast(cluster, &dissenters, sizeof dissenters);
    return dissenters == 0;
}

const char *cluster_tell(Cluster *cluster, int teller, const char *text, Arena *arena) {
    if (!cluster) {
        return text;
    }
    int length = (int)strlen(text);
    cluster->mpi->broadcast(teller, &length, sizeof length);
    char *told = teller == cluster_rank(cluster) ? (char *)text : arena_alloc(arena, (size_t)length + 1, 1);
    cluster->mpi->broadcast(teller, told, length);
    return told;
}
