// Cellular noise. The 27 cells round a point are searched eight at a time.
#include "math/noise_lattice.h"
#include "math/random.h"

enum { GROUPS = 4, FAR_AWAY = 9, NEIGHBOUR_BITS = 31 };

// The last five lanes are padding.
static const Int8 neighbour_x[GROUPS] = {
    {-1, 0, 1, -1, 0, 1, -1, 0}, {1, -1, 0, 1, -1, 0, 1, -1}, {0, 1, -1, 0, 1, -1, 0, 1}, {-1, 0, 1}};
static const Int8 neighbour_y[GROUPS] = {
    {-1, -1, -1, 0, 0, 0, 1, 1}, {1, -1, -1, -1, 0, 0, 0, 1}, {1, 1, -1, -1, -1, 0, 0, 0}, {1, 1, 1}};
static const Int8 neighbour_z[GROUPS] = {{-1, -1, -1, -1, -1, -1, -1, -1},
                                         {-1, 0, 0, 0, 0, 0, 0, 0},
                                         {0, 0, 1, 1, 1, 1, 1, 1},
                                         {1, 1, 1, FAR_AWAY, FAR_AWAY, FAR_AWAY, FAR_AWAY, FAR_AWAY}};

// The squared distances to one group's sites.
static ALWAYS_INLINE Vec8 site_distances(LatticePoint at, int group) {
    Bits8 x = (Bits8)neighbour_x[group];
    Bits8 y = (Bits8)neighbour_y[group];
    Bits8 z = (Bits8)neighbour_z[group];
    LatticeRandom jitter = lattice_random(lattice_key(at.cell) + (x * LATTICE_X + y * LATTICE_Y + z * LATTICE_Z));
    Vec8 dx = jitter.x * 0x1p-32f + (vec8_from_signed(x) + 0.5f - at.within[0]);
    Vec8 dy = jitter.y * 0x1p-32f + (vec8_from_signed(y) + 0.5f - at.within[1]);
    Vec8 dz = jitter.z * 0x1p-32f + (vec8_from_signed(z) + 0.5f - at.within[2]);
    return dx * dx + dy * dy + dz * dz;
}

// The same with each neighbour's number in the lowest bits, so that the least one says whose it is and none are equal.
static ALWAYS_INLINE Vec8 tagged_distances(LatticePoint at, int group) {
    Int8 number = (Int8){0, 1, 2, 3, 4, 5, 6, 7} + 8 * group;
    return (Vec8)(((Int8)site_distances(at, group) & ~NEIGHBOUR_BITS) | number);
}

// A site outside the 27 cells is more than 1 away, so the result is exact.
float noise_voronoi(Vec3 point) {
    LatticePoint at = lattice_locate(point);
    Vec8 nearest = vec8_splat(1);
#pragma GCC unroll 4
    for (int group = 0; group < GROUPS; group++) {
        nearest = vec8_min(nearest, site_distances(at, group));
    }
    return sqrtf(vec8_smallest(nearest));
}

float noise_voronoi_edge(Vec3 point) {
    LatticePoint at = lattice_locate(point);
    Vec8 nearest = vec8_splat(INFINITY);
    Vec8 second = nearest;
#pragma GCC unroll 4
    for (int group = 0; group < GROUPS; group++) {
        Vec8 distances = tagged_distances(at, group);
        second = vec8_min(second, vec8_max(nearest, distances));
        nearest = vec8_min(nearest, distances);
    }
    float least = vec8_smallest(nearest);
    float next = vec8_smallest(vec8_select(nearest == least, second, nearest));
    return minf(sqrtf(next) - sqrtf(least), 1);
}

float noise_voronoi_cell(Vec3 point) {
    LatticePoint at = lattice_locate(point);
    Vec8 nearest = vec8_splat(INFINITY);
#pragma GCC unroll 4
    for (int group = 0; group < GROUPS; group++) {
        nearest = vec8_min(nearest, tagged_distances(at, group));
    }
    int number = ((Int4)vec3_splat(vec8_smallest(nearest)))[0] & NEIGHBOUR_BITS;
    Int4 step = {number % 3 - 1, number / 3 % 3 - 1, number / 9 - 1, 0};
    return unit_from_bits(hash_pair(lattice_key(at.cell + step), 0));
}
