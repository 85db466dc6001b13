// formats/quake/lighting/lighting.h: a map's light as physical sources.
//
// The compilers' lights fall off in ways that no real one does, and add up as displayed, not as light does. Many maps
// have also lost theirs. So each source gets only a first guess at its strength from the map, and then all are fitted
// to the light that the compiler baked. Where they cannot account for it, soft lamps are added that do.
#pragma once

#include "formats/quake/materials/dress.h"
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
    float soft_edge;   // the fraction of a cone in which it fades
    float core, range; // of a lamp
    float radius;
    uint32_t description; // of a surface
    bool burns;           // a lamp that is a flame
    bool is_dome;         // a sky whose light the map states
    int style;            // of a lamp that flickers or is switched; else 0
    bool is_off;          // when the game starts
} Source;

typedef ARRAY(Source) Sources;

// What the entities and descriptions say. `tops` is as from `items_stage`: a torch shines from above its flame.
Sources lighting_guess(const Probe *probe, const float *tops, Arena *arena);

// suns.c: adds the suns of the world, of its light entities and of its skies.
void lighting_guess_suns(const Level *level, Sources *sources, Arena *arena);

// The radiance with which a sky lights the map, and whether the map says so.
Vec3 lighting_guess_sky(const Level *level, const MaterialDescription *sky, bool *is_stated);

// What a light entity says: its strength in the compilers' units, and its hue.
float light_entity_value(const Entity *entity);
Vec3 light_entity_hue(const Entity *entity);

// Where it points, if it does.
bool light_entity_aim(const Level *level, const Entity *entity, Vec3 *direction);

// Of a yaw, pitch and roll with positive pitch upward, as a light's `mangle` is.
Vec3 light_mangle_direction(Vec3 mangle);

// The irradiance that a compiler's value stands for.
float light_irradiance(float value);

// Sets the strengths and adds fills. With `contrast` above 1, suns and flames gain on the lamps that nobody sees, with
// which mappers stood in for bounce light. Returns the ambient light, as in DescriptionUse: that of the views, or if
// there are none, of the whole map.
float lighting_fit(Sources *sources, const Probe *probe, const Viewpoints *views, float contrast, Arena *arena);

// Adds the suns, which shine in through `sky`, a mesh in the map's space, or not at all if that is NULL; and the lamps,
// of those with a style only if `has_styled`.
MUST_USE bool lighting_stage(const Sources *sources, const Staging *staging, Mesh *sky, float gain, bool has_styled);

// On failure, reports and returns NULL.
MUST_USE Light *lighting_create_lamp(const Source *lamp, const Staging *staging, Load *load, float gain);

// A lamp's irradiance at a strength of 1 on a surface that faces it from `offset` away, if nothing is between.
float lighting_falloff(const Source *lamp, Vec3 offset);
