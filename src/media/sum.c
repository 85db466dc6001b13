#include "media/sum.h"

void medium_sum_add(MediumSum *sum, const Medium *part) {
    if (part) {
        assert(sum->count < MOST_PARTS);
        sum->parts[sum->count++] = part;
    }
}

static Medium add_up(const MediumSum *sum) {
    Medium total = {0};
    float most = 0;
    for (int i = 0; i < sum->count; i++) {
        const Medium *part = sum->parts[i];
        total.sigma_a += part->sigma_a;
        total.sigma_s += part->sigma_s;
        total.emission += part->emission * vec3_max(part->sigma_a, vec3_splat(1e-30f));
        total.has_varying_parts |= medium_varies(part);
        float scattering = vec3_sum(part->sigma_s);
        total.mixes_phases |=
            most > 0 && scattering > 0 && (part->phase.kind != total.phase.kind || part->phase.g != total.phase.g);
        total.phase = scattering > most ? part->phase : total.phase;
        most = maxf(scattering, most);
    }
    total.emission /= vec3_max(total.sigma_a, vec3_splat(1e-30f));
    if (total.has_varying_parts || total.mixes_phases) {
        total.parts = sum->parts;
        total.part_count = sum->count;
    }
    return total;
}

const Medium *medium_sum_finish(MediumSum *sum, int id) {
    if (sum->count == 0) {
        return NULL;
    }
    sum->medium = sum->count == 1 ? *sum->parts[0] : add_up(sum);
    sum->medium.id = id;
    sum->medium.similar = NULL;
    return &sum->medium;
}
