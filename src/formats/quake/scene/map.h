// formats/quake/scene/map.h: adds a whole map to a scene: its surfaces, what stands in it, and its light.
#pragma once

#include "formats/quake/scene/viewpoint.h"

typedef struct MapChoice {
    bool has_items;
    bool has_sky;               // without it there are holes in its place, and no sun
    float light_gain;           // with 0, the map brings no light but the glow that is seen
    const Viewpoint *viewpoint; // of the camera, or NULL. Lights are favoured for it, and it sets the view's medium
} MapChoice;

// Sets `ambient` as in FinishUse.
MUST_USE bool map_stage(Assets *assets, const Probe *probe, const Staging *staging, MapChoice choice, float *ambient);
