#include "render/mpi_bridge.h"

#include <mpi.h>
#include <stdlib.h>

enum { LEADER = 0, TAG = 1 };

static bool start(MpiPlace *place) {
    int provided = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &place->rank);
    MPI_Comm_size(MPI_COMM_WORLD, &place->size);
    MPI_Comm machine;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &place->neighbours);
    MPI_Comm_free(&machine);
    return provided >= MPI_THREAD_SERIALIZED;
}

static void finish(bool succeeded) {
    if (succeeded) {
        MPI_Finalize();
    } else {
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    }
}

static void send_value(int rank, int64_t value) {
    MPI_Send(&value, 1, MPI_INT64_T, rank, TAG, MPI_COMM_WORLD);
}

static int64_t receive_value(int rank) {
    int64_t value = 0;
    MPI_Recv(&value, 1, MPI_INT64_T, rank, TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return value;
}

// A probe may only fetch a message from the network, for the next probe to find.
static int find_sender(void) {
    int found = 0;
    MPI_Status status;
    for (int attempt = 0; attempt < 2 && !found; attempt++) {
        MPI_Iprobe(MPI_ANY_SOURCE, TAG, MPI_COMM_WORLD, &found, &status);
    }
    return found ? status.MPI_SOURCE : -1;
}

static void add_to_leader(double *values, int count, bool is_leader) {
    MPI_Reduce(is_leader ? MPI_IN_PLACE : values, is_leader ? values : NULL, count, MPI_DOUBLE, MPI_SUM, LEADER,
               MPI_COMM_WORLD);
}

static void broadcast(int from_rank, void *bytes, int size) {
    MPI_Bcast(bytes, size, MPI_BYTE, from_rank, MPI_COMM_WORLD);
}

__attribute__((visibility("default")))
const MpiBridge shoal_mpi_bridge = {start, finish, send_value, receive_value, find_sender, add_to_leader, broadcast};
