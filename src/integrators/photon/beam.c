// The beam radiance estimate (Jarosz, Zwicker and Jensen 2008): all the photons in a medium that a ray passes, each
// spread over its octree cell and counted by the ray's chord through that cell.
#include "integrators/photon/gather.h"
#include "math/warp.h"

enum { MOST_IN_CELL = 8 };

// Distances are in the world's units, positions in the map's.
typedef struct Beam {
    Vec3 origin, direction, inverse;
    float start, length;           // it gathers between these
    float side, side_per_distance; // of the cells that it wants
    int deepest;
    const PhotonMap *map;
    const CausticQuery *path;
    Rng *rng;

    int steps;
    Vec3 sum;
    // Where the medium varies, one photon is kept at random to stand for all (reservoir sampling).
    float total_weight, kept_distance;
} Beam;

typedef struct Span {
    float enter, leave;
} Span;

static ALWAYS_INLINE Span cross_cell(const Beam *beam, Int4 corner, float side) {
    Vec3 to_low = (__builtin_convertvector(corner, Vec3) - beam->origin) * beam->inverse;
    Vec3 to_high = to_low + side * beam->inverse;
    return (Span){maxf(vec3_largest(vec3_min(to_low, to_high)), beam->start),
                  minf(vec3_smallest(vec3_max(to_low, to_high)), beam->length)};
}

static void add_photon(Beam *beam, const Photon *photon, Span span, float weight) {
    if (photon->depth > beam->deepest) {
        return;
    }
    const Medium *medium = beam->path->medium;
    float phase = phase_eval(&medium->phase,
                             vec3_dot(beam->path->ray.direction, vec3_normalize(photon_direction(photon->arrival))));
    float distance = 0.5f * (span.enter + span.leave);
    Vec3 value = vec3_load_padded(photon->power) *
                 (phase * photon_weight(photon->sharpness, phase) * (span.leave - span.enter) * weight);
    if (!medium_varies(medium)) {
        beam->sum += value * vec3_exp(-(medium->sigma_a + medium->sigma_s) * distance);
        return;
    }
    float strength = vec3_sum(vec3_abs(value));
    beam->total_weight += strength;
    if (rng_float(beam->rng) * beam->total_weight < strength) {
        beam->sum = value / strength;
        beam->kept_distance = distance;
    }
}

// Four photons at a time.
static void add_leaf(Beam *beam, const PhotonNode *node, int level) {
    const PhotonMap *map = beam->map;
    float side = (float)(1 << level);
    Vec3 across = side * beam->inverse;
    Vec3 to_near = vec3_min(across, vec3_splat(0)) - beam->origin * beam->inverse;
    across = vec3_abs(across);
    float per_volume = 1 / (square(side * map->cell) * side * map->cell);
    for (uint32_t i = node->first, end = node->first + node->count; i < end; i += 4) {
        Vec4 enter = vec3_splat(beam->start);
        Vec4 leave = vec3_splat(beam->length);
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            Vec4 near =
                __builtin_convertvector(photon_cells(map, axis, i) & -(1 << level), Vec4) * beam->inverse[axis] +
                to_near[axis];
            enter = vec3_max(near, enter);
            leave = vec3_min(near + across[axis], leave);
        }
        for (int crossed = mask_bits((enter < leave) & ((Int4){0, 1, 2, 3} < (int)(end - i))); crossed;
             crossed &= crossed - 1) {
            int lane = __builtin_ctz(crossed);
            add_photon(beam, &map->photons[i + lane], (Span){enter[lane], leave[lane]}, per_volume);
        }
    }
}

// All the node's photons share one cell. If they are many, some stand for the rest.
static void add_cell(Beam *beam, const PhotonNode *node, int level) {
    float side = (float)(1 << level);
    Span span = cross_cell(beam, node->corner & -(1 << level), side);
    if (span.enter < span.leave) {
        uint32_t stride = 1 + (node->count - 1) / MOST_IN_CELL;
        float weight = (float)stride / (square(side * beam->map->cell) * side * beam->map->cell);
        for (uint32_t i = stride > 1 ? rng_bits(beam->rng) % stride : 0; i < node->count; i += stride) {
            add_photon(beam, &beam->map->photons[node->first + i], span, weight);
        }
    }
}

// The octants of a cell that the span passes through, as a set of bits. It changes octant at each middle plane.
static uint32_t crossed_octants(const Beam *beam, Vec3 center, Span span) {
    Vec3 to_middle = (center - beam->origin) * beam->inverse;
    int backward = mask_bits(beam->inverse < 0);
    uint32_t octants = 1U << ((mask_bits(to_middle <= span.enter) ^ backward) & 7);
    for (int axis = 0; axis < 3; axis++) {
        uint32_t beyond = 1U << ((mask_bits(to_middle <= to_middle[axis]) ^ backward) & 7);
        octants |= to_middle[axis] > span.enter && to_middle[axis] < span.leave ? beyond : 0;
    }
    return octants;
}

// No photon is spread beyond the octant that led to it, which is of level `widest`.
static void visit(Beam *beam, const PhotonNode *node, int widest) {
    beam->steps++;
    int own_level = node->corner[3];
    float side = (float)(1 << own_level);
    Vec3 center = __builtin_convertvector(node->corner, Vec3) + 0.5f * side;
    float distance = fabsf(vec3_dot(center - beam->origin, beam->direction)) * square(beam->map->cell);
    int level =
        photon_map_level(beam->map, beam->side + beam->side_per_distance * minf(distance, beam->path->ray.length));
    if (!node->octants || own_level <= level) {
        (own_level <= level ? add_cell : add_leaf)(beam, node, MIN(level, widest));
        return;
    }
    Span span = cross_cell(beam, node->corner, side);
    if (span.enter >= span.leave) {
        return;
    }
    const PhotonNode *children = beam->map->nodes + node->children;
    for (uint32_t left = node->octants & crossed_octants(beam, center, span); left; left &= left - 1) {
        visit(beam, children + __builtin_popcount(node->octants & ((left & -left) - 1)), own_level - 1);
    }
}

// The distance at which this fraction of a ray's light has been gathered, if photons are everywhere.
static float distance_at_fraction(const CausticQuery *path, float fraction) {
    float scale = 2 / vec3_mean(path->medium->sigma_a + path->medium->sigma_s);
    return fraction < 1 ? warp_distance(distance_warp(scale, path->ray.length), fraction) : path->ray.length;
}

Vec3 photon_gather_along_ray(CausticEstimator *self, CausticQuery *path, float u) {
    PhotonGather *gather = (PhotonGather *)self;
    const PhotonMap *map = &gather->maps->media;
    if (map->count == 0) {
        return vec3_splat(0);
    }
    float pieces = (float)gather->maps->ray_pieces;
    float piece = floorf(u * pieces);
    CellSize size = gather->maps->on_ray;
    Vec3 direction = frame_to_local(&map->axes, path->ray.direction);
    Beam beam = {
        .origin = photon_map_point(map, path->ray.origin),
        .direction = direction,
        .inverse = 1 / vec3_select(vec3_abs(direction) < 1e-6f, vec3_splat(1e-6f), direction),
        .start = distance_at_fraction(path, piece / pieces),
        .length = distance_at_fraction(path, (piece + 1) / pieces),
        .side = (size.fixed + size.scale * path->width) / map->cell,
        .side_per_distance = size.scale * path->spread / map->cell,
        .deepest = path->spare_depth,
        .map = map,
        .path = path,
        .rng = &path->rng,
    };
    visit(&beam, map->nodes, map->levels);
    gather->beams++;
    gather->beam_steps += beam.steps;
    Vec3 radiance = beam.sum * path->medium->sigma_s;
    if (beam.total_weight > 0) {
        Ray to_kept = path->ray;
        to_kept.length = beam.kept_distance;
        Vec3 sigma_s = medium_at(path->medium, ray_at(&to_kept, to_kept.length), to_kept.time, true).sigma_s;
        radiance = beam.sum * beam.total_weight * sigma_s *
                   medium_transmittance(path->medium, &to_kept, rng_bits(beam.rng), true);
    }
    return radiance * pieces;
}
