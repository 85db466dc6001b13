// Each lobe is a product: how much light takes that way through the fibre, its spread along the fibre, and its spread
// around.
#include "materials/lobes/hair.h"

#include "math/fresnel.h"
#include "math/warp.h"

// By the number of times that the light crosses the fibre. The last stands for all higher numbers, and is even all
// round.
enum { REFLECTED, TRANSMITTED, RETURNED, REST, LOBES };

typedef struct Hair {
    HairLook look;
    Float variances[LOBES];
    Float2 tilts[LOBES]; // cosine and sine
    Float width, kept;   // of the logistic curve around the fibre, and its part within half a turn
} Hair;

// All that depends on the view alone.
typedef struct Lobes {
    Float3 fractions[LOBES];
    Float probabilities[LOBES];
    Float2 cones[LOBES];   // the cosine and sine of each one's mean angle from the normal plane
    Float azimuths[LOBES]; // each one's mean, about x from y
} Lobes;

static ALWAYS_INLINE Float vasin(Float sine) {
    return 0.5f * PI - vacos(sine);
}

static void lobes_of(const Bsdf *bsdf, Lobes *lobes) {
    const Hair *hair = bsdf->data;
    Float sine = vclamp(vx(bsdf->view_above), -1, 1), cosine = vsafe_sqrt(1 - sine * sine);
    Float eta = hair->look.eta, offset = hair->look.offset;
    Float inner_cosine = vmax(vsafe_sqrt(1 - vsquare(sine / eta)), 1e-6f);
    Float inner_offset = vclamp(offset * cosine / (eta * inner_cosine), -1, 1);
    Float3 passed = exp3(mul3(hair->look.sigma_a, -2 * vsafe_sqrt(1 - vsquare(inner_offset)) / inner_cosine));
    Float fresnel = fresnel_dielectric(cosine * vsafe_sqrt(1 - offset * offset), eta);
    Float3 again = mul3(passed, fresnel);
    lobes->fractions[REFLECTED] = splat3(fresnel);
    lobes->fractions[TRANSMITTED] = mul3(passed, vsquare(1 - fresnel));
    lobes->fractions[RETURNED] = mul3(lobes->fractions[TRANSMITTED], again);
    lobes->fractions[REST] = div3(mul3(lobes->fractions[RETURNED], again), max3(sub3(1.0f, again), 1e-7f));

    Float first = vatan2(vz(bsdf->view_above), vy(bsdf->view_above)) - 2 * vasin(offset);
    Float each = PI + 2 * vasin(inner_offset), total = splat(1e-30f);
    for (int i = 0; i < LOBES; i++) {
        Float2 tilt = hair->tilts[i];
        lobes->cones[i] = (Float2){vabs(cosine * tilt.x - sine * tilt.y), -(sine * tilt.x + cosine * tilt.y)};
        lobes->azimuths[i] = first + (float)i * each;
        total += lobes->probabilities[i] = sum3(lobes->fractions[i]);
    }
    for (int i = 0; i < LOBES; i++) {
        lobes->probabilities[i] /= total;
    }
}

// Bessel's I0(x) exp(-x), to 2e-7 (Abramowitz and Stegun 9.8.1 and 9.8.2).
static Float scaled_bessel(Float x) {
    Float t = vsquare(vmin(x, 3.75f) / 3.75f), r = 3.75f / vmax(x, 3.75f);
    Float near = 1 + t * (3.5156229f +
                          t * (3.0899424f + t * (1.2067492f + t * (0.2659732f + t * (0.0360768f + t * 0.0045813f)))));
    Float tail = 0.00916281f + r * (-0.02057706f + r * (0.02635537f + r * (-0.01647633f + r * 0.00392377f)));
    Float far = 0.39894228f + r * (0.01328592f + r * (0.00225319f + r * (-0.00157565f + r * tail)));
    return vselect(x < 3.75f, near * vexp(-x), far * vsqrt(r / 3.75f));
}

// A spherical Gaussian, averaged about the fibre (d'Eon et al. 2011).
static Float spread_along(Float2 cone, Float2 light, Float variance) {
    Float distance2 = vsquare(cone.x - light.x) + vsquare(cone.y - light.y);
    return scaled_bessel(cone.x * light.x / variance) * vexp(-0.5f * distance2 / variance) /
           (variance * (1 - vexp(-2 / variance)));
}

static Float spread_around(const Hair *hair, Float angle) {
    Float from_middle = 2 * PI * vabs(vfract(angle * (0.5f * INV_PI) + 0.5f) - 0.5f);
    Float decay = vexp(-from_middle / hair->width);
    return decay / (vsquare(1 + decay) * hair->width * hair->kept);
}

static BsdfValue eval_lobes(const Hair *hair, const Lobes *lobes, Float3 direction) {
    Float2 light = {vsqrt(vsquare(vy(direction)) + vsquare(vz(direction))), vx(direction)};
    Float azimuth = vatan2(vz(direction), vy(direction));
    BsdfValue sum = {0};
    for (int i = 0; i < LOBES; i++) {
        Float density = spread_along(lobes->cones[i], light, hair->variances[i]) *
                        (i == REST ? splat(0.5f * INV_PI) : spread_around(hair, azimuth - lobes->azimuths[i]));
        sum = add_lobe(sum, (BsdfValue){mul3(lobes->fractions[i], density), density}, lobes->probabilities[i]);
    }
    return sum;
}

static BsdfValue eval(const Bsdf *bsdf, Float3 direction) {
    Lobes lobes;
    lobes_of(bsdf, &lobes);
    return eval_lobes(bsdf->data, &lobes, direction);
}

static BsdfSample sample(const Bsdf *bsdf, Float3 u) {
    const Hair *hair = bsdf->data;
    Lobes lobes;
    lobes_of(bsdf, &lobes);
    Float2 cone = lobes.cones[0];
    Float variance = hair->variances[0], azimuth = lobes.azimuths[0], left = vz(u),
          spare = left / lobes.probabilities[0];
    Mask is_rest = NO_LANES;
    for (int i = 1; i < LOBES; i++) {
        left -= lobes.probabilities[i - 1];
        Mask is_reached = is_rest = (left >= 0) & (lobes.probabilities[i] > 0);
        cone = (Float2){vselect(is_reached, lobes.cones[i].x, cone.x), vselect(is_reached, lobes.cones[i].y, cone.y)};
        variance = vselect(is_reached, hair->variances[i], variance);
        azimuth = vselect(is_reached, lobes.azimuths[i], azimuth);
        spare = vselect(is_reached, left / lobes.probabilities[i], spare);
    }
    Float drop = vclamp(-variance * vlog(1 - vx(u) * (1 - vexp(-2 / variance))), 0, 2);
    Float sine =
        vclamp((1 - drop) * cone.y + vsqrt(drop * (2 - drop)) * warp_circle(0.5f * vsaturate(spare)).x * cone.x, -1, 1);
    Float odds = vclamp(hair->kept * (2 * vy(u) - 1), -0.9999999f, 0.9999999f);
    azimuth += vselect(is_rest, 2 * PI * vy(u), hair->width * vlog((1 + odds) / (1 - odds)));
    Float3 around = warp_direction(sine, vfract(azimuth * (0.5f * INV_PI)));
    Float3 direction = float3(sine, vx(around), vy(around));
    return take_non_delta(direction, eval_lobes(hair, &lobes, direction));
}

static Float3 albedo(const Bsdf *bsdf) {
    const HairLook *look = &((const Hair *)bsdf->data)->look;
    return exp3(mul3(sqrt3(look->sigma_a), hair_color_exponent(look->roughness_around)));
}

static const BsdfModel model = {eval, sample, .albedo = albedo};

// The polynomials are the paper's, which make the two roughnesses look even.
Scattering hair_prepare(const HairLook *look, void *storage) {
    static const float variance_factors[LOBES] = {1, 0.25f, 4, 4}, tilt_factors[LOBES] = {-2, 1, 4, 0};
    Hair *hair = storage;
    hair->look = *look;
    Float along = look->roughness_along, around = look->roughness_around;
    Float variance = vsquare(along * (0.726f + 0.812f * along) + 3.7f * vexp(20 * vlog(along)));
    for (int i = 0; i < LOBES; i++) {
        hair->variances[i] = variance * variance_factors[i];
        hair->tilts[i] = warp_circle(vsaturate(vfract(look->tilt_degrees * (tilt_factors[i] / 360))));
    }
    hair->width = 0.626657f * (around * (0.265f + 1.194f * around) + 5.372f * vexp(22 * vlog(around)));
    Float beyond = vexp(-PI / hair->width);
    hair->kept = (1 - beyond) / (1 + beyond);
    return (Scattering){&model, isplat(LOBE_NON_DELTA | LOBE_TRANSMIT), .is_matte = ALL_LANES};
}
