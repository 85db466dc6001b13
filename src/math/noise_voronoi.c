// Cellular noise, from the sites of the 27 cells round a point.
#include "math/noise_lattice.h"
#include "math/stream.h"

enum { NEIGHBOURS = 27, NEIGHBOUR_BITS = 31 };

static ALWAYS_INLINE void find_squared_distances(LatticePoint at, Float distances[NEIGHBOURS]) {
    Bits key = LATTICE_KEY(Bits, at.x, at.y, at.z);
    Float to_x = 0.5f - vx(at.within), to_y = 0.5f - vy(at.within), to_z = 0.5f - vz(at.within);
    OVER_CELLS for (int i = 0; i < NEIGHBOURS; i++) {
        int x = i % 3 - 1, y = i / 3 % 3 - 1, z = i / 9 - 1;
        LatticeRandom jitter = lattice_random(key + LATTICE_KEY(uint32_t, x, y, z));
        distances[i] = vsquare(jitter.x * 0x1p-32f + (to_x + (float)x)) +
                       vsquare(jitter.y * 0x1p-32f + (to_y + (float)y)) +
                       vsquare(jitter.z * 0x1p-32f + (to_z + (float)z));
    }
}

// A site outside the 27 cells is more than 1 away, so the result is exact.
Float noise_voronoi(Float3 point) {
    Float distances[NEIGHBOURS];
    find_squared_distances(lattice_locate(point), distances);
    Float nearest = splat(1);
    OVER_CELLS for (int i = 0; i < NEIGHBOURS; i++) {
        nearest = vmin(nearest, distances[i]);
    }
    return vsqrt(nearest);
}

static ALWAYS_INLINE Float2 two_nearest(Float3 point) {
    Float distances[NEIGHBOURS];
    find_squared_distances(lattice_locate(point), distances);
    Float nearest = splat(INFINITY);
    Float second = nearest;
    OVER_CELLS for (int i = 0; i < NEIGHBOURS; i++) {
        second = vmin(second, vmax(nearest, distances[i]));
        nearest = vmin(nearest, distances[i]);
    }
    return (Float2){vsqrt(nearest), vsqrt(second)};
}

Float noise_voronoi_edge(Float3 point) {
    Float2 distances = two_nearest(point);
    return vmin(distances.y - distances.x, 1);
}

Float noise_voronoi_second(Float3 point) {
    return vmin(two_nearest(point).y, VORONOI_SECOND_REACH);
}

// Returns the key of the nearest site's cell, and sets the step to that from the point's own.
static ALWAYS_INLINE Bits nearest_cell(LatticePoint at, Float3 *step) {
    Float distances[NEIGHBOURS];
    find_squared_distances(at, distances);
    // With each neighbour's number in the lowest bits, the least distance says whose it is.
    Float nearest = splat(INFINITY);
    OVER_CELLS for (int i = 0; i < NEIGHBOURS; i++) {
        nearest = vmin(nearest, float_from_bits((float_bits(distances[i]) & ~(uint32_t)NEIGHBOUR_BITS) | (uint32_t)i));
    }
    Int number = (Int)(float_bits(nearest) & (uint32_t)NEIGHBOUR_BITS);
    Int x = number % 3 - 1, y = number / 3 % 3 - 1, z = number / 9 - 1;
    *step = float3(to_float(x), to_float(y), to_float(z));
    return LATTICE_KEY(Bits, at.x + x, at.y + y, at.z + z);
}

Float noise_voronoi_cell(Float3 point) {
    Float3 step;
    return to_unit(hash_two(nearest_cell(lattice_locate(point), &step), bsplat(0U)));
}

Float3 noise_voronoi_site(Float3 point) {
    Float3 step;
    LatticeRandom jitter = lattice_random(nearest_cell(lattice_locate(point), &step));
    return add3(add3(MAP3(vfloor, point), step), madd3(float3(jitter.x, jitter.y, jitter.z), 0x1p-32f, 0.5f));
}
