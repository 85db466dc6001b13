#include "materials/lobes/thin_film.h"
#include "math/spectrum.h"

const Fringes *fringes_table(Load *load) {
    Fringes *fringes = map_get(&load->tables, "fringes");
    if (fringes) {
        return fringes;
    }
    fringes = ARENA_NEW(load->arena, Fringes);
    Vec3 white = vec3_splat(0);
    for (int nanometres = SHORTEST_NM; nanometres <= LONGEST_NM; nanometres += 2) {
        Vec3 response = spectrum_response(nanometres);
        white += response;
        for (int step = 0; step < FRINGE_STEPS; step++) {
            fringes->colors[step] += response * cosf(2 * PI * (float)(step * FRINGE_STEP_NM) / (float)nanometres);
        }
    }
    for (int step = 0; step < FRINGE_STEPS; step++) {
        fringes->colors[step] /= white;
    }
    map_put(&load->tables, load->arena, "fringes", fringes);
    return fringes;
}
