// materials/bsdf.h: how points of a surface scatter light, in lanes. Nothing here fails or allocates.
#pragma once

#include "math/frame.h"

typedef enum LobeFlags {
    LOBE_NON_DELTA = 1,  // can be evaluated: diffuse or glossy
    LOBE_SPECULAR = 2,   // a perfect mirror or window, which can only be sampled
    LOBE_TRANSMIT = 4,   // crosses the surface
    LOBE_SUBSURFACE = 8, // goes in, and comes out elsewhere after a walk through `bsdf_interior`
} LobeFlags;

// Camera paths scale by the squared index when they refract; photons do not.
typedef enum Transport { TRANSPORT_CAMERA, TRANSPORT_PHOTON } Transport;

typedef struct BsdfValue {
    Float3 value; // of the non-delta lobes, times the cosine to the shading normal
    Float pdf;    // with which `bsdf_sample` gives this direction, by solid angle
} BsdfValue;

typedef struct BsdfSample {
    Float3 direction;
    Float3 weight; // value over density
    Float pdf;     // as in BsdfValue; for a specular lobe, the probability of choosing it
    Float eta;     // the index beyond over the index before; 1 unless it refracts
    Int lobes;     // LobeFlags; 0 if there is no sample
} BsdfSample;

// The mirror reflection and the clear transmission, without chance: `weight` is each one's whole fraction of the light,
// as for a photon. One that is absent has neither `weight` nor `lobes`.
typedef struct SpecularLobes {
    BsdfSample reflected, transmitted;
} SpecularLobes;

typedef struct Interior {
    Float3 sigma_a, sigma_s;
    Float g;
} Interior;

// What a model's constructor returns, after putting its numbers in a BsdfStorage.
typedef struct Scattering {
    const struct BsdfModel *model;
    Int lobes;     // all the LobeFlags that it has; 0 if it is black
    Mask is_matte; // it has no highlight, so its normal may face away from the viewer
} Scattering;

typedef struct BsdfStorage {
    Float4 room[48];
} BsdfStorage;

// One material at each lane's point. May point into itself: do not copy.
typedef struct Bsdf {
    Frame frame;       // z is the shading normal, after bump, on the outside
    Float3 view_above; // toward where the ray came from, mirrored to a positive z: lobes work on the viewer's side
    Float3 geom_above; // the geometric normal on the viewer's side, in world space
    Float side;        // 1 if the viewer is outside, -1 if inside
    Int lobes;         // as in Scattering, and 0 in the inactive lanes
    // A material with layers keeps the surface's own normal in `frame`, and may tilt each layer. These two are then
    // set, in the space of `view_above`.
    bool is_tilted;
    Frame base, coat;
    Scattering scattering;
    const void *data;     // the model's numbers
    const void *prepared; // the material that `storage` serves, if that is the same everywhere
    BsdfStorage storage;
} Bsdf;

// The shading normal on the viewer's side. On a bumpy matte surface it may lean away from the view itself.
static ALWAYS_INLINE Float3 bsdf_normal_above(const Bsdf *bsdf) {
    if (bsdf->is_tilted) {
        return frame_to_world(&bsdf->frame, mul3(bsdf->base.z, float3(1, 1, bsdf->side)));
    }
    return mul3(bsdf->frame.z, bsdf->side);
}

// With LOBE_SUBSURFACE, a model's numbers begin with it.
static inline const Interior *bsdf_interior(const Bsdf *bsdf) {
    return bsdf->data;
}

// Directions are in world space and point away from the surface. The value is for TRANSPORT_CAMERA.
BsdfValue bsdf_eval(const Bsdf *bsdf, Float3 direction) PER_WIDTH(bsdf_eval);

// The fraction of that value which is diffuse reflection, for light layers.
Float3 bsdf_diffuse_fraction(const Bsdf *bsdf, Float3 direction) PER_WIDTH(bsdf_diffuse_fraction);

// The x and y of `u` choose the direction, and z the lobe. False where the path ends.
// A sample with LOBE_SUBSURFACE is neither non-delta nor specular, and its weight leaves out the squared index.
Mask bsdf_sample(const Bsdf *bsdf, Float3 u, Transport transport, BsdfSample *sample) PER_WIDTH(bsdf_sample);

SpecularLobes bsdf_specular(const Bsdf *bsdf) PER_WIDTH(bsdf_specular);

// A matte surface seen from the side that the unit `normal` points to, such as where light leaves a subsurface walk.
void bsdf_lambertian(Float3 normal, Float3 reflectance, Mask active, Bsdf *bsdf) PER_WIDTH(bsdf_lambertian);

// The colour that a person would call the surface's own, for guide buffers.
Float3 bsdf_albedo(const Bsdf *bsdf) PER_WIDTH(bsdf_albedo);
