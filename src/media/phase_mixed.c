// The phase function of a sum of media: that of each part, by its fraction of the scattering in each channel.
#include "media/sum.h"

static void find_fractions(const Medium *medium, const Ray *ray, Mask active, Float3 fractions[MOST_PARTS]) {
    Float3 total = ZERO3;
    for (int i = 0; i < medium->part_count; i++) {
        fractions[i] = add3(medium_at(medium->parts[i], ray->origin, ray->time, active).sigma_s, 1e-30f);
        total = add3(total, fractions[i]);
    }
    for (int i = 0; i < medium->part_count; i++) {
        fractions[i] = div3(fractions[i], total);
    }
}

Float3 medium_mixed_phase(const Medium *medium, const Ray *ray, Float3 direction, Mask active) {
    Float3 fractions[MOST_PARTS];
    find_fractions(medium, ray, active, fractions);
    Float3 value = ZERO3;
    for (int i = 0; i < medium->part_count; i++) {
        value = madd3(fractions[i], phase_eval(&medium->parts[i]->phase, dot3(ray->direction, direction)), value);
    }
    return value;
}

Float3 medium_sample_mixed_phase(const Medium *medium, const Ray *ray, Float2 u, Float choice, Mask active) {
    Float3 fractions[MOST_PARTS];
    find_fractions(medium, ray, active, fractions);
    Float3 direction = ray->direction;
    for (int i = 0; i < medium->part_count && vany(active & (choice >= 0)); i++) {
        direction = select3(choice >= 0, phase_sample(&medium->parts[i]->phase, ray->direction, u.x, u.y), direction);
        choice -= mean3(fractions[i]);
    }
    return direction;
}
