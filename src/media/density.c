// A medium's density at points, and its bounds along rays. A program runs in lanes, and a grid for one lane at a time.
#include "media/flight.h"

static const float STRETCH_DEPTH = 4; // the optical depth that the bounds of one stretch may leave uncertain
static const float MOST_DEPTH = 1e3f; // the same for a stretch that no shortening tames, as at a pole
enum { MOST_SHORTENINGS = 8 };

static MediumPoint points_of_type(const Medium *medium, Float3 position, Float time, Mask active) {
    SinglePoint points[LANES] = {0};
    FOR_LANES (i, active) {
        points[i] = medium->type->at(medium, lane3(position, i), LANE(time, i));
    }
    return (MediumPoint){GATHER3(i, &points[i].sigma_a), GATHER3(i, &points[i].sigma_s),
                         GATHER3(i, &points[i].emitted)};
}

MediumPoint medium_at(const Medium *medium, Float3 position, Float time, Mask active) {
    if (medium->data) {
        return points_of_type(medium, position, time, active);
    }
    Float density = splat(1);
    if (medium->density) {
        active &= box_holds(medium->extent, position);
        density = vselect(active, vmax(shader_eval_in_medium(medium->density, position, time, active), 0), 0);
    }
    return (MediumPoint){mul3(medium->sigma_a, density), mul3(medium->sigma_s, density),
                         mul3(medium->sigma_a * medium->emission, density)};
}

// A program has no upper bound, so it is run on intervals, for one finite stretch of the ray at a time.
static Stretch next_stretch_of_program(const Medium *medium, const Ray *ray, const Stretch *last, Mask active) {
    Float start = last->end;
    Float enter = splat(0);
    Float leave = ray->length;
    Mask meets = ray_clip(ray, medium->extent, &enter, &leave) & (start < leave);
    Stretch stretch = {start, vselect(meets, enter, ray->length), splat(0), splat(0)};
    active &= meets & (start >= enter);
    float sigma_t = maxf(vec3_largest(medium->sigma_a + medium->sigma_s), 1e-20f);
    Float length = vselect(start > enter, 3 * (last->end - last->start), 3 * STRETCH_DEPTH / sigma_t);
    Float3 first = ray_at(ray, start);
    for (int i = 0; i <= MOST_SHORTENINGS && vany(active); i++) {
        Float end = vmin(start + vmax(length, 1e-4f * start), leave);
        Float3 second = ray_at(ray, end);
        Box range = shader_bound(medium->density, &(Box){min3(first, second), max3(first, second)}, ray->time, active);
        Float low = vmax(vx(range.low), 0);
        Float high = vclamp(vx(range.high), low, low + MOST_DEPTH / (sigma_t * (end - start)));
        stretch = stretch_select(active, (Stretch){start, end, low, high}, stretch);
        Float uncertainty = (high - low) * sigma_t * (end - start);
        active &= uncertainty > 2 * STRETCH_DEPTH;
        length = (end - start) * vsqrt(0.5f * STRETCH_DEPTH / uncertainty); // right if the density changes steadily
    }
    return stretch;
}

Stretch medium_next_stretch(const Medium *medium, const Ray *ray, const Stretch *last, Mask active) {
    if (medium->density) {
        return next_stretch_of_program(medium, ray, last, active);
    }
    SingleStretch stretches[LANES] = {0};
    FOR_LANES (i, active) {
        SingleRay one = ray_of_lane(ray, i);
        stretches[i] = medium->type->stretch_from(medium, &one, LANE(last->end, i));
    }
    Float4 all = GATHER4(i, &stretches[i]);
    return (Stretch){vx(all), vy(all), vz(all), vw(all)};
}
