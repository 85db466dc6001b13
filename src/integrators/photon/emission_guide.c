// Each round shoots stratified trial photons and scores each by its power times the density of gather points where it
// lands. That density falls off gently away from them, so even a miss shows the way, and each round can close in by a
// factor of a thousand in area. The ends of runs of trial photons divide the pieces further.
#include "integrators/photon/emission_guide.h"

#include "integrators/photon/trace.h"
#include "math/search.h"

enum {
    TRIALS = 1 << 15,
    RUN = 64, // trial photons in a run; fewer give noisy scores, which starve parts of a focus
    RUNS = TRIALS / RUN,
    TRIAL_CAPACITY = 64,
    SEEN_STRIDE = 4,
};

// The fractions of the next round's photons that do not follow the scores of those that landed.
typedef struct Blend {
    double even;    // over all casters
    double seen;    // where the gather points see casters, which finds what no trial has hit yet
    double carried; // as in this round, which averages out the trials' noise
} Blend;

static const Blend blends[] = {{0.05, 0.45, 0.05}, {0.05, 0.4, 0.05}, {0.05, 0.3, 0.1},
                               {0.04, 0.1, 0.4},   {0.02, 0.04, 0.5}, {0.02, 0.04, 0.5},
                               {0.02, 0.04, 0.6},  {0.02, 0.04, 0.7}, {0.02, 0.04, 0.75}};

static const float MOST_BOOST = 200;
static const double NEIGHBOUR_FRACTION = 0.3; // a run scores at least this much of its neighbours' score
static const uint32_t GUIDE_SEED = 0x61696d21U;

EmissionGuide emission_guide_uniform(Arena *arena) {
    double *ends = arena_copy(arena, (double[]){0, 1}, 2 * sizeof(double));
    return (EmissionGuide){ends, ends, 1};
}

static GuidedPhoton photon_at_cdf(const EmissionGuide *guide, double fraction, uint32_t *piece) {
    if (*piece == 0) {
        *piece = SEARCH_LAST(i, 0, guide->count - 1, guide->cdf[i] <= fraction);
    }
    while (*piece + 1 < guide->count && guide->cdf[*piece + 1] <= fraction) {
        ++*piece;
    }
    uint32_t i = *piece;
    double width = (guide->places[i + 1] - guide->places[i]) / (guide->cdf[i + 1] - guide->cdf[i]);
    return (GuidedPhoton){guide->places[i] + (fraction - guide->cdf[i]) * width, width};
}

GuidedPhoton emission_guide_photon(const EmissionGuide *guide, uint32_t index, uint32_t count, float u,
                                   uint32_t *piece) {
    GuidedPhoton photon = photon_at_cdf(guide, (index + (double)u) / count, piece);
    photon.width /= count;
    return photon;
}

// Where gather points thin out, their cells grow no wider, and then the least variance wants photons in proportion to
// the root of their density. Far from all of them the score falls with the density again, so that its sum is finite.
static double score_bin(const PhotonBin *bin, const Importance *importance, int dimensions) {
    const PhotonMap *map = dimensions == 2 ? &importance->surfaces : &importance->media;
    float typical = importance->typical_density[dimensions - 2];
    double score = 0;
    for (uint32_t i = 0; i < bin->count; i++) {
        const Photon *photon = &bin->photons[i];
        float power = vec3_mean(vec3_abs(vec3_load(photon->power))) * photon_weight(photon->sharpness, 0);
        float density = photon_map_density(map, vec3_load(photon->position), dimensions);
        score += (double)power * density * clampf(sqrtf(typical / (density + 1e-30f)), 1, MOST_BOOST);
    }
    return score;
}

typedef struct Scores {
    double landed[RUNS]; // root mean square; photons shared out in proportion to it give the least variance
    double seen[RUNS];   // how much of the run's stretch of the casters the gather points see
} Scores;

static void score_run(PhotonTracer tracer, const Importance *importance, const EmissionGuide *guide, uint32_t run,
                      Scores *scores) {
    Photon room[2][TRIAL_CAPACITY];
    PhotonBin bins[2] = {{.photons = room[0], .capacity = TRIAL_CAPACITY},
                         {.photons = room[1], .capacity = TRIAL_CAPACITY}};
    tracer.surfaces = &bins[0];
    tracer.media = &bins[1];
    double squares = 0;
    double seen = 0;
    uint32_t piece = 0;
    for (uint32_t i = run * RUN; i < (run + 1) * RUN; i++) {
        photon_bin_clear(&bins[0]);
        photon_bin_clear(&bins[1]);
        GuidedPhoton photon = emission_guide_photon(guide, i, TRIALS, rng_float(&tracer.rng), &piece);
        photon_trace(&tracer, photon.place, photon.width);
        double score = score_bin(&bins[0], importance, 2) + score_bin(&bins[1], importance, 3);
        squares += score < INFINITY ? score * score : 0;
        if (i % SEEN_STRIDE == 0) {
            Surface start;
            double area = photon.width * casters_point(tracer.casters, photon.place, tracer.scene->time, &start);
            score = area * photon_map_density(&importance->casters, start.position, 2);
            seen += score < INFINITY ? score : 0;
        }
    }
    scores->landed[run] = sqrt(squares / RUN);
    scores->seen[run] = seen;
}

// cumulative fractions of the scores, each raised toward its neighbours'. If nothing scored they are even, and it
// returns false.
static bool make_cdf(const double *scores, double *cdf) {
    for (uint32_t i = 0; i < RUNS; i++) {
        double beside = fmax(i > 0 ? scores[i - 1] : 0, i + 1 < RUNS ? scores[i + 1] : 0);
        cdf[i + 1] = cdf[i] + fmax(scores[i], NEIGHBOUR_FRACTION * beside);
    }
    double total = cdf[RUNS];
    for (uint32_t i = 1; i <= RUNS; i++) {
        cdf[i] = total > 0 ? cdf[i] / total : (double)i / RUNS;
    }
    return total > 0;
}

// cumulative fractions by run, at any fraction of the trial photons.
static double between_runs(const double *cdf, double carried) {
    uint32_t run = MIN((uint32_t)(carried * RUNS), RUNS - 1);
    return cdf[run] + (cdf[run + 1] - cdf[run]) * (carried * RUNS - run);
}

// Scales each run's photons as a whole, and keeps the pieces inside it. A run at the edge of a focus holds a sliver of
// that and a wide stretch beside it: made even, it would light the sliver with rare, very bright photons.
// False if no photon landed.
static bool refit(EmissionGuide *guide, const Scores *scores, Blend blend, Arena *arena) {
    const double least_piece = 1e-9;
    double seen[RUNS + 1] = {0};
    double landed[RUNS + 1] = {0};
    make_cdf(scores->seen, seen);
    bool any_landed = make_cdf(scores->landed, landed);
    EmissionGuide next = {ARENA_ARRAY(arena, double, guide->count + RUNS + 1),
                          ARENA_ARRAY(arena, double, guide->count + RUNS + 1), 1};
    uint32_t piece = 0;
    double last = 0;
    for (uint32_t run = 1, old = 1; run < RUNS || old < guide->count;) {
        bool run_ends_first = old == guide->count || (run < RUNS && (double)run / RUNS < guide->cdf[old]);
        double carried = run_ends_first ? (double)run++ / RUNS : guide->cdf[old++];
        if (carried - last < least_piece || 1 - carried < least_piece) {
            continue;
        }
        last = carried;
        double place = photon_at_cdf(guide, carried, &piece).place;
        next.places[next.count] = place;
        next.cdf[next.count++] = (1 - blend.even - blend.seen - blend.carried) * between_runs(landed, carried) +
                                 blend.even * place + blend.seen * between_runs(seen, carried) +
                                 blend.carried * carried;
    }
    next.places[next.count] = next.cdf[next.count] = 1;
    *guide = next;
    return any_landed;
}

bool emission_guide_learn(const Scene *scene, const Casters *casters, const Importance *importance, Arena *arena,
                          EmissionGuide *guide) {
    *guide = emission_guide_uniform(arena);
    Scores *scores = ARENA_NEW(arena, Scores);
    bool any_landed = false;
    for (uint32_t round = 0; round < COUNT_OF(blends); round++) {
        uint32_t seed = hash_pair(scene->settings.seed ^ GUIDE_SEED, round);
#pragma omp parallel for schedule(dynamic, 8)
        for (uint32_t run = 0; run < RUNS; run++) {
            geometry_prepare_thread();
            score_run(
                (PhotonTracer){.scene = scene, .casters = casters, .footprint = INFINITY, .rng = rng_seeded(seed, run)},
                importance, guide, run, scores);
        }
        any_landed |= refit(guide, scores, blends[round], arena);
    }
    return any_landed;
}
