// The beam radiance estimate (Jarosz, Zwicker and Jensen 2008): all the photons in a medium that a ray passes, each
// spread over its octree cell and counted by the ray's chord through that cell.
#include "integrators/photon/photons.h"

enum { MOST_IN_CELL = 8 };

// Distances are in the world's units, positions in the map's.
typedef struct Beam {
    Vec3 origin, direction, inverse;
    float length;
    float side, side_per_distance; // of the cells that it wants
    const PhotonMap *map;
    Rng rng;

    int steps, count;
    PassedPhoton *passed;
    float keep; // the probability that a photon is listed
} Beam;

typedef struct Span {
    float enter, leave;
} Span;

static ALWAYS_INLINE Span cross_cell(const Beam *beam, Int4 corner, float side) {
    Vec3 to_low = (__builtin_convertvector(corner, Vec3) - beam->origin) * beam->inverse;
    Vec3 to_high = to_low + side * beam->inverse;
    return (Span){maxf(vec3_largest(vec3_min(to_low, to_high)), 0),
                  minf(vec3_smallest(vec3_max(to_low, to_high)), beam->length)};
}

// When the list fills, it drops half at random and doubles the rest.
static void thin(Beam *beam) {
    beam->count /= 2;
    beam->keep /= 2;
    for (int i = 0; i < beam->count; i++) {
        beam->passed[i] = beam->passed[2 * i + (rng_bits(&beam->rng) & 1)];
        beam->passed[i].weight *= 2;
    }
}

// A photon past the ray's end may lie behind a wall.
static void add_photon(Beam *beam, const Photon *photon, Span span, float weight) {
    if (beam->count == MOST_PASSED) {
        thin(beam);
    }
    float along =
        vec3_dot(vec3_load_padded(photon->position) - beam->origin, beam->direction) * square(beam->map->cell);
    if (along < beam->length && (beam->keep == 1 || rng_float(&beam->rng) < beam->keep)) {
        beam->passed[beam->count++] =
            (PassedPhoton){photon, (span.leave - span.enter) * weight / beam->keep, 0.5f * (span.enter + span.leave)};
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
        Vec4 enter = vec3_splat(0);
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
        for (uint32_t i = stride > 1 ? rng_bits(&beam->rng) % stride : 0; i < node->count; i += stride) {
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
    int level = photon_map_level(beam->map, beam->side + beam->side_per_distance * minf(distance, beam->length));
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

int photons_along_ray(const PhotonMap *map, const SingleRay *ray, float side, float side_per_distance, uint32_t seed,
                      PassedPhoton *passed, uint64_t *steps) {
    Vec3 direction = photon_map_vector(map, ray->direction);
    Beam beam = {
        .origin = photon_map_point(map, ray->origin),
        .direction = direction,
        .inverse = 1 / vec3_select(vec3_abs(direction) < 1e-6f, vec3_splat(1e-6f), direction),
        .length = ray->length,
        .side = side / map->cell,
        .side_per_distance = side_per_distance / map->cell,
        .map = map,
        .rng = rng_seeded(seed, 0),
        .passed = passed,
        .keep = 1,
    };
    visit(&beam, map->nodes, map->levels);
    *steps += (uint64_t)beam.steps;
    return beam.count;
}
