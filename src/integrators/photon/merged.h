// integrators/photon/merged.h: sums the light of the photons in a kernel, in lanes. Private to this folder.
#pragma once

#include "integrators/path/training_log.h"
#include "integrators/photon/trace.h"

static ALWAYS_INLINE Float side_of(KernelSize size, Float width) {
    return size.fixed + size.scale * width;
}

// The light of some photons, and one of them, chosen in proportion to its part of it.
typedef struct Merged {
    Float3 light;
    Float size; // the sum of the parts
    Float u;
    Int chosen;        // its place in the map
    Float chosen_size; // what it would bring with a weight of 1
    Float chosen_odds;
    Float3 *by_group; // the same light; NULL unless the film has groups
} Merged;

// `room` has a place for each group.
static ALWAYS_INLINE Merged merged_start(const Tracer *tracer, Float u, Float3 *room) {
    int count = tracer->aovs ? tracer->aovs->group_count : 0;
    for (int i = 0; i < count; i++) {
        room[i] = ZERO3;
    }
    return (Merged){.u = u, .by_group = count > 0 ? room : NULL};
}

// Returns the lanes in which this photon is now the chosen one.
static ALWAYS_INLINE Mask add_merge(Merged *merged, Int place, Int kind, Float3 light, MergeWeight weight,
                                    Mask counts) {
    Float whole = mean3(abs3(light));
    counts &= weight.weight * whole > 0;
    light = select3(counts, mul3(light, weight.weight), 0.0f);
    Float size = vselect(counts, weight.weight * whole, 0);
    merged->light = add3(merged->light, light);
    if (merged->by_group) {
        FOR_DISTINCT (group, kind >> 1, counts) {
            merged->by_group[group.value] = add3(merged->by_group[group.value], select3(group.lanes, light, 0.0f));
        }
    }
    merged->size += size;
    Float probability = size / merged->size;
    Mask takes = counts & (merged->u < probability);
    merged->u = vselect(
        counts, vselect(takes, merged->u, merged->u - probability) / vselect(takes, probability, 1 - probability),
        merged->u);
    merged->u = vmin(merged->u, ONE_BELOW);
    merged->chosen = iselect(takes, place, merged->chosen);
    merged->chosen_size = vselect(takes, whole, merged->chosen_size);
    merged->chosen_odds = vselect(takes, weight.odds, merged->chosen_odds);
    return takes;
}

// `scale` turns the sizes into light in a pixel, and `alone` does so for one photon in a kernel that is not blurred.
static inline void log_merges(const Tracer *tracer, const PhotonMap *map, const Path *path, const Merged *merged,
                              Float scale, Float alone, Mask is_first, Mask active) {
    Float light = merged->size * scale;
    alone *= merged->chosen_size;
    FOR_LANES (i, active) {
        training_log_merge(tracer->training, (LoggedMerge){(int32_t)map->photons[LANE(merged->chosen, i)].number,
                                                           LANE(path->sample, i), LANE(light, i), LANE(alone, i),
                                                           LANE(merged->chosen_odds, i), LANE(is_first, i) != 0});
    }
}
