// render/cluster.h: the processes that MPI started together. Rank 0 leads them.
//
// Every function also takes NULL, which is this process alone. Call them from one thread; those marked "all" must be
// called by every rank, in the same order.
#pragma once

#include "base/arena.h"

typedef struct Cluster Cluster;

// Hands out numbers, of passes or of frames, in order and each once. Set `next` and `end`; then use only the functions,
// which are safe from any thread.
typedef struct Dealer {
    uint32_t next, end;
    bool is_closed, was_stopped;
} Dealer;

uint32_t dealer_next(const Dealer *dealer);
void dealer_close(Dealer *dealer); // deals no more
void dealer_stop(Dealer *dealer);  // the same, at the user's wish; from any rank
bool dealer_was_stopped(const Dealer *dealer);

// All. Unless a launcher such as mpirun started several processes, this gives NULL and MPI is not even loaded.
MUST_USE bool cluster_join(Arena *arena, Diag *diag, Cluster **cluster);

// All, if `succeeded`. Otherwise it ends every rank, since the others may be waiting for this one.
void cluster_leave(Cluster *cluster, bool succeeded);

int cluster_rank(const Cluster *cluster);
int cluster_size(const Cluster *cluster);
bool cluster_is_leader(const Cluster *cluster);

// This rank's fair share of its machine's processors, or 0 to leave the choice to OpenMP.
int cluster_threads(const Cluster *cluster);

// All. Between the first and the last, each rank takes numbers from the leader's dealer until it gets none, so faster
// ranks take more. The leader answers on a thread of its own, also while it works.
void cluster_start_dealing(Cluster *cluster, Dealer *dealer);
bool cluster_take(Cluster *cluster, Dealer *dealer, uint32_t *number);
void cluster_finish_dealing(Cluster *cluster);

// All. Adds every rank's values to the leader's, and zeroes the others'.
void cluster_gather(Cluster *cluster, double *values, size_t count);

// All. Copies the leader's bytes to the others.
void cluster_broadcast(Cluster *cluster, void *bytes, size_t size);

// All. Whether this rank's text is the leader's.
MUST_USE bool cluster_agrees(Cluster *cluster, const char *text);
