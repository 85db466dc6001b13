// materials/bsdf.h: how one point of a surface scatters light. Nothing here fails or allocates.
#pragma once

#include "math/frame.h"

typedef enum LobeFlags {
    LOBE_NON_DELTA = 1,  // can be evaluated: diffuse or glossy
    LOBE_SPECULAR = 2,   // a perfect mirror or window, which can only be sampled
    LOBE_TRANSMIT = 4,   // crosses the surface
    LOBE_SUBSURFACE = 8, // goes in, and comes out elsewhere after a walk through `Bsdf.interior`
} LobeFlags;

// Camera paths scale by the squared index when they refract; photons do not.
typedef enum Transport { TRANSPORT_CAMERA, TRANSPORT_PHOTON } Transport;

typedef struct BsdfValue {
    Vec3 value; // of the non-delta lobes, times the cosine to the shading normal
    float pdf;  // with which `bsdf_sample` gives this direction, by solid angle
} BsdfValue;

typedef struct BsdfSample {
    Vec3 direction;
    Vec3 weight;    // value over density
    float pdf;      // as in BsdfValue; for a specular lobe, the probability of choosing it
    float eta;      // the index beyond over the index before; 1 unless it refracts
    unsigned lobes; // LobeFlags
} BsdfSample;

typedef struct Interior {
    Vec3 sigma_a, sigma_s;
    float g;
} Interior;

enum { BSDF_STORAGE = 320 };

// May point into itself: do not copy.
typedef struct Bsdf {
    Frame frame;     // z is the shading normal, after bump, on the outside
    Vec3 view_local; // toward where the ray came from
    Vec3 view_above; // the same, mirrored to a positive z: lobes work on the viewer's side
    Vec3 geom_above; // the geometric normal on the viewer's side, in world space
    float side;      // 1 if the viewer is outside, -1 if inside
    unsigned lobes;  // all the LobeFlags that it has; 0 if it is black
    const struct BsdfModel *model;
    const void *data;         // `storage`, or what a material that is the same everywhere prepared once
    const Interior *interior; // with LOBE_SUBSURFACE
    _Alignas(16) unsigned char storage[BSDF_STORAGE];
} Bsdf;

// The shading normal on the viewer's side. On a bumpy matte surface it may lean away from the view itself.
static inline Vec3 bsdf_normal_above(const Bsdf *bsdf) {
    return bsdf->frame.z * bsdf->side;
}

// Directions are in world space and point away from the surface.
BsdfValue bsdf_eval(const Bsdf *bsdf, Vec3 direction); // for TRANSPORT_CAMERA

// u[0] and u[1] choose the direction, u[2] the lobe. False if the path ends.
// A sample with LOBE_SUBSURFACE is neither rough nor specular, and its weight leaves out the squared index.
bool bsdf_sample(const Bsdf *bsdf, Vec3 u, Transport transport, BsdfSample *sample);

// The mirror reflection and the clear transmission, without chance: `weight` is each one's whole fraction of the light,
// as for a photon. Returns how many it has.
int bsdf_specular(const Bsdf *bsdf, BsdfSample lobes[2]);

// A matte surface seen from the side that the unit `normal` points to, such as where light leaves a subsurface walk.
void bsdf_lambertian(Vec3 normal, Vec3 reflectance, Bsdf *bsdf);

// The colour that a person would call the surface's own, for guide buffers.
Vec3 bsdf_albedo(const Bsdf *bsdf);
