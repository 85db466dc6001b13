// render/cluster.h: the processes that MPI started together. Rank 0 leads them.
//
// Every function also takes NULL, which is this process alone. Call them from one thread; those marked "all" must be
// called by every rank, in the same order.
#pragma once

#include "render/dealer.h"

typedef struct Cluster Cluster;

// All. Unless a launcher such as mpirun started several processes, this gives NULL and MPI is not even loaded.
// It is an error if MPI then finds another number of them than the launcher started.
MUST_USE bool cluster_join(Arena *arena, Diag *diag, Cluster **cluster);

// All, if `succeeded`. Otherwise it ends every rank, since the others may be waiting for this one.
void cluster_leave(Cluster *cluster, bool succeeded);

int cluster_rank(const Cluster *cluster);
int cluster_size(const Cluster *cluster);
bool cluster_is_leader(const Cluster *cluster);

// This rank's fair fraction of its machine's processors, or 0 to leave the choice to OpenMP.
int cluster_threads(const Cluster *cluster);

// All. Between the first and the last, each rank takes numbers from the leader's dealer until it gets none, so faster
// ranks take more. The leader answers on a thread of its own, also while it works. A rank that closes its own dealer
// closes the leader's with its next request.
void cluster_start_dealing(Cluster *cluster, Dealer *dealer);
bool cluster_take(Cluster *cluster, Dealer *dealer, uint32_t *number);
void cluster_finish_dealing(Cluster *cluster);

// All. Adds every rank's values to the leader's, and zeroes the others'.
void cluster_gather(Cluster *cluster, double *values, size_t count);

// All. Copies the leader's bytes to the others.
void cluster_broadcast(Cluster *cluster, void *bytes, size_t size);

// All. Whether every rank has the same text.
MUST_USE bool cluster_agrees(Cluster *cluster, const char *text);

// All. The text that the rank `teller` gives.
MUST_USE const char *cluster_tell(Cluster *cluster, int teller, const char *text, Arena *arena);
