// integrators/photon/trace.h: what the stages that follow photons have in common, in lanes. Private to this folder.
#pragma once

#include "integrators/path/tracer.h"
#include "integrators/photon/photons.h"

// It lies in a wave's row in place of a Path.
typedef struct STORED_IN_ROWS PhotonPath {
    Ray ray;
    Float3 power;
    Float first_power; // the largest channel of that, when it first arrived
    Stream stream;
    Int number, chart, group;
    Int region;
    Float spectral_shift;
    Int depth, inner_reflections, boundary_count;
    Mask is_direct;    // it has not scattered, except into the sea. A shadow ray finds such light, so it is not stored
    Mask is_refracted; // into the sea
    Mask is_caustic;
    Float distance; // from the light, while it is direct
    PhotonSums sums;
} PhotonPath;

static_assert(sizeof(PhotonPath) <= sizeof(Path), "a wave's rows must hold it");

typedef struct PhotonTracer {
    Tracer rays; // for the stages that it shares with camera paths
    const Photons *photons;
    PhotonBin *surfaces, *media, *beams;
    Rng rng;
} PhotonTracer;

// trace.c

// Stores the paths of these lanes, to go on along their rays.
void photon_keep(PhotonTracer *tracer, Packet *packet, const PhotonPath *path, Mask goes_on) PER_WIDTH(photon_keep);

// Leaves a photon in the bin. `normal` is zero in a medium.
void photon_deposit(PhotonTracer *tracer, PhotonBin *bin, const PhotonPath *path, Float3 position, Float3 normal,
                    Float3 power, Mask active) PER_WIDTH(photon_deposit);

// scatter.c: these take the paths of a packet on from the ends of their rays.

void photon_scatter_in_medium(PhotonTracer *tracer, Packet *packet, PhotonPath *path, const Medium *medium)
    PER_WIDTH(photon_scatter_in_medium);
void photon_scatter_on_surface(PhotonTracer *tracer, Packet *packet, PhotonPath *path)
    PER_WIDTH(photon_scatter_on_surface);

// merge.c: the sums of a photon that has just come from its light.
PhotonSums photon_sums_at_arrival(const Photons *photons, Int chart, const Arrival *arrival, Mask active)
    PER_WIDTH(photon_sums_at_arrival);
