// Each round shoots stratified trial photons and scores each by its power times the density of gather points where it
// lands. That density falls off gently away from them, so even a miss shows the way, and each round can close in by a
// factor of a thousand in area. Runs of trial photons become the next round's pieces.
#include "integrators/aim.h"

#include "integrators/photon_trace.h"

enum {
    ROUNDS = 6,
    TRIALS = 1 << 15,
    RUN = 16,            // trial photons in a run
    RUNS = TRIALS / RUN, // each becomes a piece
    TRIAL_CAPACITY = 64,
};
static const double EVEN_SHARE = 0.04; // of the photons, spread over all casters
// Kept where the round before sent them: few while closing in, and then enough to average out the trials' noise.
static const double CARRIED_EARLY = 0.1, CARRIED_LATE = 0.4;
static const double NEIGHBOUR_SHARE = 0.3; // a run scores at least this much of its neighbours' score
static const uint32_t AIM_SEED = 0x61696d21U;

Aim aim_uniform(Arena *arena) {
    double *ends = arena_copy(arena, (double[]){0, 1}, 2 * sizeof(double));
    return (Aim){ends, ends, 1};
}

static AimedPhoton aim_at_share(const Aim *aim, double share, uint32_t *piece) {
    if (*piece == 0) {
        for (uint32_t size = aim->count; size > 1; size -= size / 2) {
            *piece += aim->shares[*piece + size / 2] <= share ? size / 2 : 0;
        }
    }
    while (*piece + 1 < aim->count && aim->shares[*piece + 1] <= share) {
        ++*piece;
    }
    uint32_t i = *piece;
    double width = (aim->places[i + 1] - aim->places[i]) / (aim->shares[i + 1] - aim->shares[i]);
    return (AimedPhoton){aim->places[i] + (share - aim->shares[i]) * width, width};
}

AimedPhoton aim_photon(const Aim *aim, uint32_t index, uint32_t count, float u, uint32_t *piece) {
    AimedPhoton photon = aim_at_share(aim, (index + (double)u) / count, piece);
    photon.width /= count;
    return photon;
}

static double score_bin(const PhotonBin *bin, const PhotonMap *importance, int dimensions) {
    double score = 0;
    for (uint32_t i = 0; i < bin->count; i++) {
        const Photon *photon = &bin->photons[i];
        float power = vec3_mean(vec3_abs(vec3_load(photon->power))) * photon_share(photon->sharpness, 0);
        score += (double)power * photon_map_density(importance, vec3_load(photon->position), dimensions);
    }
    return score;
}

// The root mean square score of a run. Photons shared out in proportion to it give the least variance.
static double score_run(PhotonTracer tracer, const Importance *importance, const Aim *aim, uint32_t run) {
    Photon room[2][TRIAL_CAPACITY];
    PhotonBin bins[2] = {{.photons = room[0], .capacity = TRIAL_CAPACITY},
                         {.photons = room[1], .capacity = TRIAL_CAPACITY}};
    tracer.surfaces = &bins[0];
    tracer.media = &bins[1];
    double sum = 0;
    uint32_t piece = 0;
    for (uint32_t i = run * RUN; i < (run + 1) * RUN; i++) {
        photon_bin_clear(&bins[0]);
        photon_bin_clear(&bins[1]);
        AimedPhoton photon = aim_photon(aim, i, TRIALS, rng_float(&tracer.rng), &piece);
        photon_trace(&tracer, photon.place, photon.width);
        double score = score_bin(&bins[0], &importance->surfaces, 2) + score_bin(&bins[1], &importance->media, 3);
        sum += score < INFINITY ? score * score : 0;
    }
    return sqrt(sum / RUN);
}

// False, leaving the aim as it is, if nothing scored.
static bool refit(Aim *aim, const double *scores, double carried, Arena *arena) {
    Aim next = {ARENA_ARRAY(arena, double, RUNS + 1), ARENA_ARRAY(arena, double, RUNS + 1), RUNS};
    uint32_t piece = 0;
    for (uint32_t i = 1; i <= RUNS; i++) {
        next.places[i] = aim_at_share(aim, (double)i / RUNS, &piece).place;
        double beside = fmax(i > 1 ? scores[i - 2] : 0, i < RUNS ? scores[i] : 0);
        next.shares[i] = next.shares[i - 1] + fmax(scores[i - 1], NEIGHBOUR_SHARE * beside);
    }
    double total = next.shares[RUNS];
    if (!(total > 0)) {
        return false;
    }
    for (uint32_t i = 1; i <= RUNS; i++) {
        next.shares[i] =
            (1 - EVEN_SHARE - carried) * next.shares[i] / total + EVEN_SHARE * next.places[i] + carried * i / RUNS;
    }
    next.places[RUNS] = 1;
    next.shares[RUNS] = 1;
    *aim = next;
    return true;
}

bool aim_learn(const Scene *scene, const Casters *casters, const Importance *importance, Arena *arena, Aim *aim) {
    *aim = aim_uniform(arena);
    double *scores = ARENA_ARRAY(arena, double, RUNS);
    bool any = false;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        uint32_t seed = hash_pair(scene->settings.seed ^ AIM_SEED, round);
#pragma omp parallel for schedule(dynamic, 8)
        for (uint32_t run = 0; run < RUNS; run++) {
            geometry_prepare_thread();
            PhotonTracer tracer = {.scene = scene, .casters = casters, .rng = rng_seeded(seed, run)};
            scores[run] = score_run(tracer, importance, aim, run);
        }
        any |= refit(aim, scores, round < ROUNDS / 2 ? CARRIED_EARLY : CARRIED_LATE, arena);
    }
    return any;
}
