// formats/quake/lighting/lighting.h: a map's light as physical sources.
//
// The compilers' lights fall off in ways that no real one does, and add up as displayed, not as light does. Many maps
// have also lost theirs. So each source gets only a first guess at its strength from the map, and then all are fitted
// to the light that the compiler baked. Where they cannot account for it, soft lamps are added that do.
#pragma once

#include "formats/quake/scene/viewpoint.h"

typedef enum SourceKind { SOURCE_LAMP, SOURCE_FILL, SOURCE_SURFACE, SOURCE_SUN } SourceKind;

// Strengths are luminous, and an irradiance of pi shows a texture as it is.
typedef struct Source {
    SourceKind kind;
    Vec3 hue;
    float strength;    // intensity of a lamp, radiance of a surface, irradiance of the sun
    float guess;       // of the strength; 0 for a fill
    Vec3 position;     // of a lamp
    Vec3 direction;    // unit: a spot's aim, or toward the sun
    float angle;       // degrees across a spot's cone or the sun's disc; 0 for a plain lamp
    float core, range; // of a lamp
    float radius;
    uint32_t finish; // of a surface
} Source;

typedef ARRAY(Source) Sources;

// What the entities and finishes say. `tops` is as from `items_stage`: a torch shines from above its flame.
Sources lighting_guess(const Probe *probe, const float *tops, Arena *arena);

// Sets the strengths, adds fills and, if there is a viewpoint, favours the sources that light what it sees.
// Returns the ambient light, as in FinishUse: that of the view, or else of the whole map.
float lighting_fit(Sources *sources, const Probe *probe, const Viewpoint *viewpoint, Arena *arena);

// Adds the lamps and the sun, which shines in through `sky`, a mesh in the map's space, or not at all if that is NULL.
MUST_USE bool lighting_stage(const Sources *sources, const Staging *staging, Mesh *sky, float gain);

// A lamp's irradiance at a strength of 1 on a surface that faces it from `offset` away, if nothing is between.
float lighting_falloff(const Source *lamp, Vec3 offset);
