// integrators/photon/training.h: learns where to send photons, and how many.
#pragma once

#include "integrators/photon/photons.h"
#include "integrators/survey.h"

// `survey` has been run with `tracer`, which has no photons, and is run again. The result lives in `arena`. NULL if
// camera paths alone find all the light, and sooner.
MUST_USE Photons *photons_train(Survey *survey, Tracer tracer, Arena *arena);
