// lights/emission.h: starts photons from lights, and tells how densely it does.
//
// Each lamp and glowing geometry has two charts: squares from -1 to 1, laid with equal areas over the halves of a
// sphere about it. The first is centred near what the camera sees. A sun or sky uses only that one, which is then flat.
// A photon is a point of a chart, lit by an ordinary light sample. So one kind of guide over the square aims every kind
// of light, and precision is best where it matters, however far away the light is. Once built, safe from any thread.
#pragma once

#include "lights/light.h"

typedef struct Charts Charts;

// Photons go only where `reach` holds the first thing that they meet. `focus` lies within it.
MUST_USE const Charts *charts_create(const LightSet *lights, Vec3 focus, Bounds reach, Arena *arena);
int charts_count(const Charts *charts);

// Whether some light can be found only by sampling it.
bool charts_have_unhittable(const Charts *charts);

// The first chart of the `source` of a LightSample or LightHit, and of a sun of the refracted samples. Negative if
// there is none.
Int charts_find(const Charts *charts, Int source, Mask active) PER_WIDTH(charts_find);
int charts_find_refracted(const Charts *charts, int sun);

typedef struct Emission {
    Ray ray;
    Float3 power; // for each unit of the square's area, before the `falloff` of where it arrives
    Float behind; // how far the light lies behind the ray's start, which is within reach; nothing there is traced
    Float gap;    // and how much farther, as for a shadow ray that stops short
    Int source;   // as in a LightSample
} Emission;

// The x and y of `u` choose the point of the light, and z its triangle. False where no light sets out.
Mask charts_sample_emission(const Charts *charts, Int index, Float2 point, Float3 u, Float time, Mask active,
                            Emission *emission) PER_WIDTH(charts_sample_emission);

// Light that has come straight to a point, or by way of the ocean's refraction.
typedef struct Arrival {
    Float3 position;
    Float3 direction; // toward the light
    Float distance;   // to it
    Mask is_refracted;
} Arrival;

// What a photon and a camera path must agree on, to weigh each other. The last two are exact for a small light, and
// otherwise rough.
typedef struct EmissionPdf {
    Int chart;         // one of the light's two
    Float2 point;      // of it
    Float per_area;    // the square's area for each unit of area across the light; 0 if no photon comes so
    Float solid_angle; // that the light fills; 0 if no ray can hit it
} EmissionPdf;

// Every lane of `index` is one.
EmissionPdf charts_pdf_emission(const Charts *charts, Int index, const Arrival *arrival, Mask active)
    PER_WIDTH(charts_pdf_emission);

// What a lamp's `core`, `range` and `radius` leave of a photon's power where it first arrives.
Float charts_falloff(const Charts *charts, Int chart, const Arrival *arrival) PER_WIDTH(charts_falloff);

// Where the ocean's refracted samples answer for the light that it transmits.
Mask charts_refract(const Charts *charts, Int chart) PER_WIDTH(charts_refract);
