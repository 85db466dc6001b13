// gbuffer/cloud.h: a mesh's normals, smoothed over its surface at several scales. Private to this folder.
//
// It needs no adjacency. The scales are the mesh's own, so they hold as the camera moves.
#pragma once

#include "geometry/mesh.h"
#include "image/guides.h"

typedef struct Patch {
    Vec3 position;
    Vec4 normal; // and its area
    uint64_t key;
} Patch;

typedef struct CloudLevel {
    float radius; // of the kernel, and the side of a cell
    Vec3 corner;
    const Patch *patches; // by key
    size_t count;
} CloudLevel;

typedef struct Cloud {
    CloudLevel levels[RELIEF_SCALES];
} Cloud;

Cloud cloud_create(const Mesh *mesh, Arena *arena);

// The patches about the last place that was asked for. Zero it to begin.
typedef struct Nearby {
    const CloudLevel *level;
    uint64_t cell;
    struct {
        uint32_t first, end;
    } runs[9];
} Nearby;

// `normal` is the finer scale's, on the side of the mesh's own. What faces away from it is another surface.
Vec3 cloud_normal(const CloudLevel *level, Vec3 position, Vec3 normal, Nearby *nearby);
