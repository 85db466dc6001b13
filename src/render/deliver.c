#include "render/deliver.h"

#include "render/sums.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct Parcel {
    const Destinations *destinations;
    const char *path;
    Route route;
    Diag *diag;
    const Output *output; // or else
    const Trace *trace;
    Mark mark;
    Arena *arena;
    Delivery delivery;
} Parcel;

static bool rescue_into(const Parcel *parcel, const char *folder, const Bytes *pieces, size_t count) {
    const char *path = destinations_rescue_name(parcel->destinations, parcel->path, folder, parcel->arena);
    Diag silent = diag_silent();
    if (!destinations_write(parcel->destinations, path, pieces, count, &silent)) {
        return false;
    }
    if (parcel->output) {
        diag_error(parcel->diag, NO_PLACE, "the picture was rescued to '%s'", path);
    } else {
        diag_error(parcel->diag, NO_PLACE, "the render was rescued to '%s'; `shoal merge` makes a picture of it", path);
    }
    return true;
}

// The temporary folder is everyone's, so the file goes into a private one there.
static bool rescue(const Parcel *parcel, const Bytes *pieces, size_t count) {
    if (rescue_into(parcel, ".", pieces, count)) {
        return true;
    }
    const char *temporary = getenv("TMPDIR");
    char *folder =
        mkdtemp(arena_format(parcel->arena, "%s/shoal-XXXXXX", temporary && *temporary ? temporary : P_tmpdir));
    bool is_rescued = folder && rescue_into(parcel, folder, pieces, count);
    if (folder && !is_rescued) {
        rmdir(folder);
    }
    return is_rescued;
}

static bool encode_and_write(void *data) {
    Parcel *parcel = data;
    parcel->arena = arena_create(NULL);
    SumsPieces file = parcel->output ? (SumsPieces){0} : sums_encode(parcel->trace, parcel->arena);
    if (parcel->output &&
        !output_encode(parcel->output, parcel->path, parcel->mark, parcel->arena, parcel->diag, &file.pieces[0])) {
        return false;
    }
    if (parcel->route != ROUTE_RESCUE_ONLY &&
        destinations_write(parcel->destinations, parcel->path, file.pieces, SUMS_PIECES, parcel->diag)) {
        parcel->delivery = DELIVERY_DONE;
    } else if (parcel->route != ROUTE_ONLY_THERE && rescue(parcel, file.pieces, SUMS_PIECES)) {
        parcel->delivery = DELIVERY_RESCUED;
    }
    return true;
}

static Delivery deliver(Parcel parcel) {
    char doing[512];
    snprintf(doing, sizeof doing, "writing '%s'", parcel.path);
    bool was_tried = memory_guard(parcel.diag, doing, encode_and_write, &parcel);
    arena_destroy(parcel.arena);
    return was_tried ? parcel.delivery : DELIVERY_LOST;
}

Delivery deliver_output(const Destinations *destinations, const Output *output, Mark mark, const char *path,
                        Route route, Diag *diag) {
    return deliver((Parcel){destinations, path, route, diag, .output = output, .mark = mark});
}

Delivery deliver_sums(const Destinations *destinations, const Trace *trace, const char *path, Route route, Diag *diag) {
    return deliver((Parcel){destinations, path, route, diag, .trace = trace});
}

bool deliver_to_all(const Destinations *destinations, const Output *output, Mark mark, const char *const *paths,
                    size_t count) {
    bool all_done = true;
    for (size_t i = 0; i < count; i++) {
        const char *path =
            mark.is_finished ? paths[i] : destinations_unfinished(destinations, paths[i], false, destinations->arena);
        all_done &=
            deliver_output(destinations, output, mark, path, ROUTE_OR_RESCUE, destinations->diag) == DELIVERY_DONE;
        if (!mark.is_finished && all_done) {
            diag_note(destinations->diag, NO_PLACE, "interrupted; wrote %s", path);
        }
    }
    return all_done;
}
