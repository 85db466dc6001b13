// formats/quake/scene/flight.h: a camera's smooth path through several viewpoints.
#pragma once

#include "formats/quake/scene/viewpoint.h"

typedef struct MapFlight {
    Viewpoints stops; // at least two, with angles that turn the short way
    float *times;     // at which it passes each
} MapFlight;

// It keeps a nearly even speed, from the first stop at `from` seconds to the last at `until`.
MUST_USE const MapFlight *flight_create(Viewpoints stops, float from, float until, Arena *arena);

Viewpoint flight_at(const MapFlight *flight, float time);
