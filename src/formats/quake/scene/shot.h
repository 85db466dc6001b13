// formats/quake/scene/shot.h: the camera, film and mood of a map or a demo that is the whole input.
#pragma once

#include "formats/input.h"
#include "formats/quake/demo/demo.h"
#include "formats/quake/scene/map.h"

// These stage the probe's map too. All that they are given must last as long as the builder, but for the staging.
MUST_USE bool shot_of_map(Assets *assets, const Probe *probe, const Viewpoints *offered, const InputOptions *options,
                          Staging *staging);
MUST_USE bool shot_of_demo(Assets *assets, const Probe *probe, const Demo *demo, const InputOptions *options,
                           Staging *staging);
