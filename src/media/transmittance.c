// Transmittance by unbiased ray marching (Kettunen et al. 2021): the exponential of a marched optical depth, which is
// nearly right, times a power series that now and then removes the rest of the error.
#include "math/stream.h"
#include "media/flight.h"

static const float PIECE_DEPTH = 3; // the most uncertain optical depth that one march covers
enum { MOST_PIECES = 1 << 14 };

typedef struct Piece {
    Float start, length;
    Float uncertainty; // of its optical depth
} Piece;

static ALWAYS_INLINE Float3 extinction_at(const Medium *medium, const Ray *ray, Float distance, Mask active) {
    MediumPoint point = medium_at(medium, ray_at(ray, distance), ray->time, active);
    return add3(point.sigma_a, point.sigma_s);
}

// A jittered comb and its mirror image, which together are exact where the density changes linearly.
static Float3 march(const Medium *medium, const Ray *ray, const Piece *piece, Stream *stream, Mask active) {
    Float teeth = 1 + vfloor(0.7f * vmin(piece->uncertainty, PIECE_DEPTH));
    Float spacing = piece->length / teeth;
    Float jitter = stream_float(stream, active);
    Float3 sum = ZERO3;
    for (int i = 0; vany(active &= teeth > (float)i); i++) {
        Float offset = ((float)i + jitter) * spacing;
        Float3 near = extinction_at(medium, ray, piece->start + offset, active);
        Float3 far = extinction_at(medium, ray, piece->start + piece->length - offset, active);
        sum = select3(active, add3(sum, add3(near, far)), sum);
    }
    return mul3(sum, 0.5f * spacing);
}

// exp(-depth) = exp(-guess) exp(guess - depth), and each further march gives one factor of a term of the series.
// Returns the series.
static Float3 cross_piece(const Medium *medium, const Ray *ray, const Piece *piece, Stream *stream, Mask active,
                          Float3 *guess) {
    *guess = march(medium, ray, piece, stream, active);
    Float3 series = splat3(1.0f);
    Float3 term = series;
    Float probability = 0.1f + 0.15f * vmin(piece->uncertainty, PIECE_DEPTH);
    for (int order = 1;; order++) {
        active &= stream_float(stream, active) < probability;
        if (!vany(active)) {
            return series;
        }
        Float3 error = sub3(*guess, march(medium, ray, piece, stream, active));
        term = mul3(mul3(term, error), 1 / ((float)order * probability));
        series = select3(active, add3(series, term), series);
    }
}

Float3 medium_transmittance(const Medium *medium, const Ray *ray, Bits seed, Mask active) {
    Vec3 sigma_t = medium->sigma_a + medium->sigma_s;
    if (!medium_varies(medium)) {
        return exp3(mul3(-sigma_t, vmin(ray->length, 1e30f)));
    }
    const float faint = 0.003f;
    Stream stream = {seed};
    Float3 result = splat3(1.0f);
    if (medium->parts) {
        for (int i = 0; i < medium->part_count; i++) {
            result = mul3(result, medium_transmittance(medium->parts[i], ray, stream_bits(&stream, active), active));
        }
        return result;
    }
    Stretch stretch = {0};
    Float distance = splat(0);
    active &= ray->length > 0;
    for (int i = 0; i < MOST_PIECES && vany(active); i++) {
        stretch_advance(&stretch, medium, ray, true, active & (distance >= stretch.end));
        Float length = vmin(stretch.end - distance, 1e30f);
        Float uncertainty = vec3_largest(sigma_t) * (stretch.high - stretch.low) * length;
        Float fraction = vmin(PIECE_DEPTH / uncertainty, 1);
        Float3 depth = mul3(sigma_t, stretch.low * length);
        Mask is_uncertain = active & (uncertainty > 0);
        if (vany(is_uncertain)) {
            Piece piece = {distance, length * fraction, uncertainty * fraction};
            Float3 guess;
            result = mul3(result, cross_piece(medium, ray, &piece, &stream, is_uncertain, &guess));
            depth = select3(is_uncertain, guess, depth);
        }
        result = select3(active, mul3(result, exp3(negate3(depth))), result);
        distance = vselect(active, vselect(fraction < 1, distance + length * fraction, stretch.end), distance);
        active &= distance < ray->length;
        Float survival = vselect(active, vmin(largest3(abs3(result)) / faint, 1), 1);
        if (vany(survival < 1)) {
            active &= stream_float(&stream, survival < 1) < survival;
            result = mul3(result, 1 / survival);
        }
    }
    return select3(distance < ray->length, 0.0f, result);
}
