// integrators/photon/weights.h: multiple importance sampling between photons and camera paths.
//
// A whole path can be made by hitting the light, by a shadow ray, or by merging with a photon at any non-delta vertex
// but the last (Georgiev et al. 2012, less the inner connections). Each strategy samples all the path's lobes but one.
// Take a lobe's density to be the same from both ends: its value over its albedo. Then all that the strategies share
// cancels, and each is left with a solid angle:
//
//     hitting the light    the light's own
//     a shadow ray         the breadth of the last lobe, which is 1 over its density, and 0 for a mirror
//     a merge              the breadth of its lobe, times the photons that would fall in its kernel with no focusing
//
// The weights are the squares of these, over their sum. They sum to 1 whatever the true densities are, because both
// ends work them out from the path alone. Hits and shadow rays then divide their part by their own true densities.
#pragma once

#include "math/gather.h"

// The photons in a later kernel all share one camera path, so they are not independent samples, and counting them as
// such leaves fireflies (Grittmann et al. 2021). So a later merge counts as this many times a first one, for its wider
// kernel, but as no more than so many photons.
#define LATER_GAIN 64.0f
#define LATER_MOST 0.5f

// The densities leave out roulette, which thins photons far more than camera paths, and that the latter are stratified
// over the passes. So a hit or a shadow ray counts as this many photons.
#define PATH_WORTH 3.0f

// `value` is the lobe's, over the cosine.
static ALWAYS_INLINE Float lobe_breadth(Float3 value, Float albedo) {
    return vmin(albedo / mean3(abs3(value)), 1e9f);
}

// Of a later merge over a first one, where `photons` fall in the first's kernel.
static ALWAYS_INLINE Float later_ratio(Float photons) {
    return LATER_GAIN / (1 + photons * (LATER_GAIN / LATER_MOST));
}

// A later kernel in a medium is a cube, which stops only a fraction of the photons that cross it: its thinness. That
// multiplies the breadth of the merge. On a surface it is 1.

// What a camera path knows of the merges at its vertices.
typedef struct CameraSums {
    Float kernel;        // the area of the first one's
    Float first;         // the squared breadth of its lobe
    Float later;         // the sum of those of the others
    Float last;          // that of the last vertex, which joins them only when the path scatters again
    Float last_thinness; // squared; 0 where there is no merge
} CameraSums;

// What a photon knows of the strategies at its own vertices.
typedef struct PhotonSums {
    Float density; // of photons across the light, where it first arrived
    Float paths;   // the sum of the squared solid angles of a hit and a shadow ray
    Float later;   // the sum of the squared breadths of its lobes, but the first
} PhotonSums;

// `last_is_first`: the last vertex was the path's first non-delta one.
static ALWAYS_INLINE CameraSums camera_sums_settled(CameraSums sums, Mask last_is_first) {
    return (CameraSums){sums.kernel, sums.first + vselect(last_is_first & (sums.last_thinness > 0), sums.last, 0),
                        sums.later + vselect(last_is_first, 0, sums.last * sums.last_thinness)};
}

// Of a hit and a shadow ray together. `camera` is settled up to the last vertex, and `light` has only that.
static ALWAYS_INLINE Float weight_of_paths(const CameraSums *camera, const PhotonSums *light) {
    Float photons = light->density * camera->kernel;
    Float merges = vsquare(photons) * (camera->first + vsquare(later_ratio(photons)) * camera->later);
    return vselect(merges > 0, 1 / (1 + merges / (square(PATH_WORTH) * light->paths)), 1);
}

typedef struct MergeWeight {
    Float weight;
    Float odds; // the squared density of all merges over that of the paths; may be INFINITY
} MergeWeight;

// At a vertex of this `breadth`, times its thinness unless it `is_first`. `camera` is settled up to it.
static ALWAYS_INLINE MergeWeight weight_of_merge(const CameraSums *camera, Mask is_first, Float breadth,
                                                 const PhotonSums *photon) {
    Float photons = photon->density * camera->kernel;
    Float later2 = vsquare(later_ratio(photons));
    Float own = vsquare(breadth) * vselect(is_first, 1, later2);
    Float merges = own + camera->first + later2 * (camera->later + photon->later);
    Float paths = vselect(photon->paths > 0, square(PATH_WORTH) * photon->paths / vsquare(photons), 0);
    return (MergeWeight){vselect(own > 0, own / (merges + paths), 0), merges / paths};
}
