// formats/quake/scene/viewpoint.h: the places from which a map offers to be seen.
#pragma once

#include "formats/quake/bsp/probe.h"

typedef struct Viewpoint {
    const char *kind; // "intermission", "spawn" or "floor"
    Vec3 eye;
    Vec3 angles; // pitch, yaw and roll in degrees
    float merit;
} Viewpoint;

typedef ARRAY(Viewpoint) Viewpoints;

// The best first: intermission views in the map's order, then spawn points by how much they see, then any that is
// inside a wall. Empty if the map has none.
Viewpoints viewpoints_find(const Probe *probe, Arena *arena);

// For a map that has none: the most open view from above any of a number of its floors.
Viewpoint viewpoint_invent(const Probe *probe);

// As "2: spawn 480 -352 88 0 90 0", counting from 1.
MUST_USE const char *viewpoint_describe(const Viewpoint *viewpoint, size_t index, Arena *arena);

// `wish` is NULL, a viewpoint's number, or "X Y Z PITCH YAW [ROLL]" or "X Y Z YAW" with the punctuation and the
// label that the games print. On failure, reports and returns false.
MUST_USE bool viewpoint_choose(const Viewpoints *viewpoints, const char *wish, Load *load, Viewpoint *chosen);

// The direction through a point of a wide picture, which is given in the unit square.
Vec3 viewpoint_direction(const Viewpoint *viewpoint, Vec2 point);

// Warns if it is not in the map's rooms.
void viewpoint_check(const Viewpoint *viewpoint, const Probe *probe, Diag *diag, Place place);

// From a camera's space to the map's.
Transform viewpoint_camera(const Viewpoint *viewpoint);

MUST_USE bool viewpoint_set_camera(const Viewpoint *viewpoint, View *view, Load *load);
