#include "materials/lobes/thin_film.h"

enum { ORDERS = 3 };

static ALWAYS_INLINE Float3 fringe(const Fringes *fringes, Float path_nm) {
    Float position = vclamp(path_nm * (1.0f / FRINGE_STEP_NM), 0, (float)FRINGE_STEPS);
    Int step = to_index(position, FRINGE_STEPS - 1);
    return lerp3(GATHER3(i, fringes->colors + LANE(step, i)), GATHER3(i, fringes->colors + LANE(step, i) + 1),
                 position - to_float(step));
}

// Fresnel's amplitude, from the admittances on both sides.
static ALWAYS_INLINE Float3 amplitude(Float3 near, Float3 far) {
    return div3(sub3(near, far), add3(near, far));
}

// For one polarisation. `fades` are 1 less each order's colour, and the last stands for all higher ones too.
static Float3 change(Float3 upper, Float3 lower, const Float3 fades[ORDERS]) {
    Float3 ratio = clamp3(negate3(mul3(upper, lower)), -0.999f, 0.999f);
    Float3 passed =
        div3(mul3(sub3(1.0f, mul3(upper, upper)), sub3(1.0f, mul3(lower, lower))), sub3(1.0f, mul3(ratio, ratio)));
    Float3 series = div3(fades[ORDERS - 1], sub3(1.0f, ratio));
    for (int order = ORDERS - 2; order >= 0; order--) {
        series = madd3(series, ratio, fades[order]);
    }
    return mul3(mul3(passed, 2.0f), mul3(series, ratio));
}

Float3 thin_film_change(const ThinFilm *film, Float3 below, Float cosine) {
    Float sine2 = 1 - cosine * cosine;
    const Float3 squares[3] = {splat3(vsquare(film->above)), splat3(vsquare(film->eta)), mul3(below, below)};
    Float3 across[3], along[3]; // the admittances: index times cosine, and index over cosine
    for (int i = 0; i < 3; i++) {
        across[i] = sqrt3(max3(sub3(squares[i], sine2), 1e-8f));
        along[i] = div3(squares[i], across[i]);
    }
    Float3 fades[ORDERS];
    for (int order = 0; order < ORDERS; order++) {
        fades[order] = sub3(1.0f, fringe(film->fringes, 2 * (float)(order + 1) * film->thickness_nm * vx(across[1])));
    }
    Float3 both = add3(change(amplitude(across[0], across[1]), amplitude(across[1], across[2]), fades),
                       change(amplitude(along[0], along[1]), amplitude(along[1], along[2]), fades));
    return mul3(both, 0.5f * film->weight);
}
