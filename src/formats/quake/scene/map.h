// formats/quake/scene/map.h: adds a whole map to a scene: its surfaces, what stands in it, its air and its light.
#pragma once

#include "formats/quake/lighting/air.h"

typedef struct MapChoice {
    bool has_items;
    bool has_sky;     // without it there are holes in its place, and no sun
    float light_gain; // with 0, the map brings no light but the glow that is seen
    float contrast;   // as for `lighting_fit`
    AirChoice air;
    Viewpoints views; // of the camera, if they are known
    // For a demo, which adds the doors, the models and the lamps that have a style itself: as from `items_stage`.
    const float *demo_tops;
} MapChoice;

typedef struct StagedMap {
    const Level *level;
    MapChoice choice;
    float ambient; // as in DescriptionUse
    Sources sources;
    const Air *air;
    bool has_caustics; // there is a liquid or a mirror
} StagedMap;

// The probe must last as long as the builder.
MUST_USE bool map_stage(Assets *assets, const Probe *probe, const Staging *staging, MapChoice choice, StagedMap *map);

// Adds some of its triangles.
MUST_USE bool map_stage_triangles(const StagedMap *map, LevelTriangles triangles, const Staging *staging);

// Sets the staging's rules, if `wish` asks for materials to be guessed: see InputOptions. A file's name is one that the
// user typed if there is no `place`.
MUST_USE bool map_choose_materials(Assets *assets, const Level *level, const char *wish, Place place, Staging *staging);
