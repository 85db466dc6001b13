#include "materials/lobes/coat.h"

// Kubelka and Munk (1931), with the path lengths of light that has been refracted into the layer.
static Float hazy(const Haze *haze, Float albedo, Float base) {
    Float absorption = (1.4f + 0.5f * albedo) * haze->thickness * (1 - albedo);
    Float scattering = 0.53f * haze->thickness * albedo * (1 - haze->g);
    Float decay = vmax(vsqrt(absorption * (absorption + 2 * scattering)), 1e-3f);
    Float round_trip = vexp(-2 * decay);
    Float depth = (1 - round_trip) / ((1 + round_trip) * decay);
    Float extinction = absorption + scattering;
    return vsaturate((base + depth * (scattering - base * extinction)) /
                     (1 + depth * (extinction - base * scattering)));
}

Float3 haze_over(Haze haze, Float3 base) {
    if (!vany(haze.thickness > 0)) {
        return base;
    }
    return float3(hazy(&haze, vx(haze.albedo), vx(base)), hazy(&haze, vy(haze.albedo), vy(base)),
                  hazy(&haze, vz(haze.albedo), vz(base)));
}

Float3 geometric_series(Float3 ratio, int terms) {
    // By doubling, which stays exact where the closed form would divide zero by zero.
    Float3 sum = ZERO3;
    Float3 block = splat3(1.0f); // the sum of as many terms as the current bit of `terms` stands for
    for (; terms > 0; terms /= 2) {
        if (terms % 2) {
            sum = madd3(ratio, sum, block);
        }
        block = madd3(block, ratio, block);
        ratio = mul3(ratio, ratio);
    }
    return sum;
}
