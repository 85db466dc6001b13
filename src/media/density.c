// A medium's density at points, and its bounds along rays.
#include "media/flight.h"

static const float STRETCH_DEPTH = 4; // the optical depth that the bounds of one stretch may leave uncertain
static const float MOST_DEPTH = 1e3f; // the same for a stretch that no shortening tames, as at a pole
enum { MOST_SHORTENINGS = 8 };

static MediumPoint sum_at(const Medium *medium, Float3 position, Float time, Mask active) {
    MediumPoint sum = {0};
    for (int i = 0; i < medium->part_count; i++) {
        MediumPoint part = medium_at(medium->parts[i], position, time, active);
        sum = (MediumPoint){add3(sum.sigma_a, part.sigma_a), add3(sum.sigma_s, part.sigma_s),
                            add3(sum.emitted, part.emitted)};
    }
    return sum;
}

MediumPoint medium_at(const Medium *medium, Float3 position, Float time, Mask active) {
    if (medium->grid) {
        return grid_at(medium, position);
    }
    if (medium->has_varying_parts) {
        return sum_at(medium, position, time, active);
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
    Float length =
        vselect(start > enter, 3 * vmax(last->end - last->start, 1e-3f / sigma_t), 3 * STRETCH_DEPTH / sigma_t);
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

static Stretch next_stretch_of_sum(const Medium *medium, const Ray *ray, const Stretch *last, Mask active) {
    Float end = ray->length;
    Float3 low = ZERO3, high = ZERO3;
    for (int i = 0; i < medium->part_count; i++) {
        const Medium *part = medium->parts[i];
        Stretch own = medium_varies(part) ? medium_next_stretch(part, ray, last, false, active)
                                          : (Stretch){.end = end, .low = splat(1), .high = splat(1)};
        end = vmin(own.end, end);
        low = madd3(part->sigma_a + part->sigma_s, own.low, low);
        high = madd3(part->sigma_a + part->sigma_s, own.high, high);
    }
    Vec3 sigma_t = vec3_max(medium->sigma_a + medium->sigma_s, vec3_splat(1e-30f));
    return (Stretch){last->end, end, smallest3(div3(low, sigma_t)), largest3(div3(high, sigma_t))};
}

Stretch medium_next_stretch(const Medium *medium, const Ray *ray, const Stretch *last, bool wants_depth, Mask active) {
    if (medium->grid) {
        return grid_next_stretch(medium, ray, last->end, wants_depth, active);
    }
    return medium->density ? next_stretch_of_program(medium, ray, last, active)
                           : next_stretch_of_sum(medium, ray, last, active);
}
