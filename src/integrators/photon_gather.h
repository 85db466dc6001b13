// integrators/photon_gather.h: caustic radiance, from the photons near a path. Private to this folder.
#pragma once

#include "integrators/photon_map.h"
#include "integrators/tracer.h"

// A gather takes a cell of side `fixed + scale * w`, where w is the width of the path's cone.
typedef struct CellSize {
    float fixed, scale;
} CellSize;

typedef struct PhotonMaps {
    PhotonMap surfaces, media;
    CellSize on_surface, on_later_surface, on_ray, in_medium;
    int ray_pieces; // a ray is cut into so many, and gathers along one
} PhotonMaps;

// With `tracer->pilot` set, these tell it where they would gather, and return 0.
Vec3 photon_gather_at_vertex(const Tracer *tracer, const Vertex *vertex);
// In the path's medium, as far as its ray's length. `u` chooses the piece.
Vec3 photon_gather_along_ray(Tracer *tracer, Path *path, float u);
