// media/flight.h: what the kinds of free flight share. Private to this folder.
#pragma once

#include "media/medium.h"

// The probability of each channel to guide a choice.
static inline Vec3 channel_probabilities(Vec3 throughput) {
    Vec3 size = vec3_abs(throughput) + 1e-30f;
    return size * (1 / vec3_sum(size));
}

// Chooses a channel, and stretches `u` back over [0, 1).
static inline int choose_channel(Vec3 probabilities, float *u) {
    int channel = (*u >= probabilities[0]) + (*u >= probabilities[0] + probabilities[1]);
    float before = channel == 0 ? 0 : probabilities[0] + (channel == 2 ? probabilities[1] : 0);
    *u = clampf((*u - before) / probabilities[channel], 0, ONE_BELOW);
    return channel;
}

// Absorption that all channels share ends paths at random, where following them would be wasted.
static inline Vec3 collision_rate(const Medium *medium) {
    return medium->sigma_s + vec3_smallest(medium->sigma_a);
}

DistanceSample sample_varying(const Medium *medium, const Ray *ray, Vec3 throughput, float u, Rng *rng);
