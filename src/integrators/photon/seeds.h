// integrators/photon/seeds.h: first guesses at where photons are of use. Private to this folder.
#pragma once

#include "integrators/photon/guide.h"
#include "integrators/survey.h"
#include "lights/emission.h"

// The light that reaches mirrors, glass and other shiny surfaces. Unless `survey` is NULL, also that which reaches its
// vertices, as if nothing were in the way, and the shiny surfaces that those see.
GuideMarks seeds_find(const Scene *scene, const Charts *charts, Vec3 focus, const Survey *survey, Arena *arena);

// Whether a perfect lobe might send light to where the survey went. From below, an ocean does so only by its table.
bool seeds_have_specular(const Scene *scene, const Survey *survey);
