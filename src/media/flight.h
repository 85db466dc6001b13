// media/flight.h: what the kinds of free flight share. Private to this folder.
#pragma once

#include "media/medium.h"

// A piece of a ray, over which extinction lies between `low` and `high` times the medium's `sigma_a + sigma_s`.
typedef struct Stretch {
    Float start, end;
    Float low, high;
} Stretch;

// For a medium that varies. `last` is the stretch before, zeroed at first. A caller that `wants_depth` needs only the
// integral, so both bounds may be the mean.
Stretch medium_next_stretch(const Medium *medium, const Ray *ray, const Stretch *last, bool wants_depth, Mask active)
    PER_WIDTH(medium_next_stretch);

// grid_look_up.c: the same for a grid, and `medium_at`.
Stretch grid_next_stretch(const Medium *medium, const Ray *ray, Float start, bool wants_depth, Mask active)
    PER_WIDTH(grid_next_stretch);
MediumPoint grid_at(const Medium *medium, Float3 position) PER_WIDTH(grid_at);

// The probability of each channel to guide a choice.
static inline Float3 channel_probabilities(Float3 throughput) {
    Float3 size = add3(abs3(throughput), 1e-30f);
    return mul3(size, 1 / sum3(size));
}

typedef struct Channel {
    Mask past_red, past_green;
} Channel;

static ALWAYS_INLINE Float channel_of(Float3 color, Channel channel) {
    return vselect(channel.past_green, vz(color), vselect(channel.past_red, vy(color), vx(color)));
}

// Chooses a channel, and stretches `u` back over [0, 1).
static ALWAYS_INLINE Channel choose_channel(Float3 probabilities, Float *u) {
    Float3 before = float3(0, vx(probabilities), vx(probabilities) + vy(probabilities));
    Channel channel = {*u >= vy(before), *u >= vz(before)};
    *u = vclamp((*u - channel_of(before, channel)) / channel_of(probabilities, channel), 0, ONE_BELOW);
    return channel;
}

// Absorption that all channels share ends paths at random, where following them would be wasted.
static inline Vec3 collision_rate(const Medium *medium) {
    return medium->sigma_s + vec3_smallest(medium->sigma_a);
}

static ALWAYS_INLINE Stretch stretch_select(Mask mask, Stretch yes, Stretch no) {
    return (Stretch){vselect(mask, yes.start, no.start), vselect(mask, yes.end, no.end), vselect(mask, yes.low, no.low),
                     vselect(mask, yes.high, no.high)};
}

// Takes the next stretch in the lanes that need one.
static ALWAYS_INLINE void stretch_advance(Stretch *stretch, const Medium *medium, const Ray *ray, bool wants_depth,
                                          Mask needs) {
    if (vany(needs)) {
        *stretch = stretch_select(needs, medium_next_stretch(medium, ray, stretch, wants_depth, needs), *stretch);
    }
}

DistanceSample sample_varying(const Medium *medium, const Ray *ray, const Flight *flight, Mask active)
    PER_WIDTH(sample_varying);
