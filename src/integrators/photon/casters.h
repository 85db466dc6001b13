// integrators/photon/casters.h: all of a scene's mirrors and glass, laid end to end on the interval [0, 1).
//
// A photon starts as a point on one of them, lit by an ordinary light sample. So one distribution over the interval
// aims every kind of light, and near numbers are mostly near points.
#pragma once

#include "scene/scene.h"

typedef struct Casters Casters;

// NULL if the scene has no specular surface.
MUST_USE const Casters *casters_create(const Scene *scene, Arena *arena);

// Sets the point that `place` stands for, with no view, and returns the area that a unit of the interval covers there.
float casters_point(const Casters *casters, double place, float time, Surface *surface);
