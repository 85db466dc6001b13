// render/deliver.h: gets a result into its file, or failing that into another, so that no render is lost.
//
// Nothing here leaves for an outer memory guard, so one output that fails does not cost the next. Each reports a
// failure.
#pragma once

#include "render/destinations.h"
#include "render/output.h"

typedef enum Delivery { DELIVERY_LOST, DELIVERY_RESCUED, DELIVERY_DONE } Delivery;

typedef enum Route {
    ROUTE_ONLY_THERE,  // for what will be tried again
    ROUTE_OR_RESCUE,   // else under a new name in the working folder, or in a new one among the temporary files
    ROUTE_RESCUE_ONLY, // for a stand-in, which must not pass for what was asked for
} Route;

Delivery deliver_output(const Destinations *destinations, const Output *output, Mark mark, const char *path,
                        Route route, Diag *diag);

// The trace's sums, as a checkpoint.
Delivery deliver_sums(const Destinations *destinations, const Trace *trace, const char *path, Route route, Diag *diag);

// To each claimed path, or beside it if the mark is an unfinished one's. False unless all are done.
MUST_USE bool deliver_to_all(const Destinations *destinations, const Output *output, Mark mark,
                             const char *const *paths, size_t count);
