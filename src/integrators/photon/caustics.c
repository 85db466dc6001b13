#include "integrators/photon/caustics.h"

#include "integrators/photon/emission_guide.h"
#include "integrators/photon/trace.h"

// The side of a gather's cell in the first pass, in widths of the path's cone.
static const float SURFACE_CELL = 2, RAY_CELL = 3, LATER_SURFACE_CELL = 6, MEDIUM_CELL = 5;
static const float SIDE_PER_RADIUS = 1.83f; // a cube this wide cuts the same mean area as a disc

enum {
    FEWEST_PHOTONS = 1 << 12,
    MOST_PHOTONS = 1 << 20,
    SURVEY_PHOTONS = 1 << 15,
    MOST_RAY_PIECES = 4,
    STEPS_PER_PIECE = 40
};
static const uint32_t PHOTON_SEED = 0x70686f74U;

struct Caustics {
    PhotonMaps maps;
    const Scene *scene;
    const Casters *casters;
    EmissionGuide guide;
    uint32_t chunks;
    float narrowest, typical_width; // of the cones that gather
    float widening;                 // of the cells, where there are fewer photons than the pixels call for
};

static void make_room(Caustics *caustics, uint32_t photons, Arena *arena) {
    caustics->chunks = (photons + PHOTON_CHUNK - 1) / PHOTON_CHUNK;
    photon_map_init(&caustics->maps.surfaces, caustics->chunks, 5 * PHOTON_CHUNK / 4, arena);
    photon_map_init(&caustics->maps.media, caustics->chunks,
                    caustics->scene->has_media ? (PHOTONS_PER_BEAM + 1) * PHOTON_CHUNK : 2, arena);
}

// A trial pass shows how much of the picture's light the photons carry, and what gathering them costs.
static PhotonContribution survey(const Caustics *caustics, const Film *film, Arena *scratch) {
    float pixels = (float)film->width * (float)film->height;
    Caustics trial = *caustics;
    trial.widening = 2 * sqrtf(maxf(pixels / SURVEY_PHOTONS, 1));
    make_room(&trial, SURVEY_PHOTONS, scratch);
    const PhotonMaps *maps = caustics_shoot(&trial, 0, (Halt){0}, &(TraceCounts){0});
    return training_photon_contribution(caustics->scene, film, maps, scratch);
}

Caustics *caustics_create(const Scene *scene, const Film *film, Arena *arena, Hints *hints) {
    const Settings *settings = &scene->settings;
    const Casters *casters = settings->max_depth >= 2 ? casters_create(scene, arena) : NULL;
    if (!casters) {
        return NULL;
    }
    Arena *scratch = arena_create(arena);
    Importance importance;
    training_find_importance(scene, film, scratch, &importance, hints);
    Caustics *caustics = ARENA_NEW(arena, Caustics);
    *caustics = (Caustics){.maps.ray_pieces = 1,
                           .scene = scene,
                           .casters = casters,
                           .guide = emission_guide_uniform(arena),
                           .narrowest = importance.narrowest,
                           .typical_width = importance.typical_width,
                           .widening = 1};
    if (settings->guides_photons && !emission_guide_learn(scene, casters, &importance, arena, &caustics->guide)) {
        arena_destroy(scratch);
        return NULL;
    }
    PhotonContribution contribution = survey(caustics, film, scratch);
    // Caustics that are a small part of the picture are bright where they fall, hence the root.
    float wanted = (float)film->width * (float)film->height *
                   maxf(7 * contribution.first + 0.4f * safe_sqrt(contribution.all), 1.0f / 64);
    uint32_t photons = (uint32_t)settings->photon_count;
    if (photons == 0) {
        photons = (uint32_t)clampf(wanted, FEWEST_PHOTONS, MOST_PHOTONS);
        caustics->widening = powf(maxf(wanted / MOST_PHOTONS, 1), 0.25f);
    }
    // Where photons fill the medium, a piece of a ray meets enough of them.
    float steps = contribution.steps_per_beam * cbrtf((float)photons / SURVEY_PHOTONS);
    caustics->maps.ray_pieces = (int)clampf(steps / STEPS_PER_PIECE, 1, MOST_RAY_PIECES);

    arena_destroy(scratch);
    make_room(caustics, photons, arena);
    return caustics;
}

// The side falls with a power of the pass number at which bias and variance go to 0 equally fast. On surfaces and rays
// the bias is blur, which goes as its square; in a medium it is the light lost at walls, which goes as the side itself.
static CellSize cell_size(const Caustics *caustics, float cone_widths, uint32_t pass, int dimensions) {
    float shrink = powf((float)pass + 1, dimensions == 2 ? -1.0f / 6 : -1.0f / 5);
    float radius = caustics->scene->settings.photon_radius;
    if (radius > 0) {
        return (CellSize){.fixed = SIDE_PER_RADIUS * radius * cone_widths / SURFACE_CELL * shrink};
    }
    return (CellSize){.scale = cone_widths * caustics->widening * shrink};
}

static uint64_t shoot_chunk(Caustics *caustics, uint32_t seed, uint32_t chunk) {
    PhotonTracer tracer = {
        .scene = caustics->scene,
        .casters = caustics->casters,
        .surfaces = &caustics->maps.surfaces.bins[chunk],
        .media = &caustics->maps.media.bins[chunk],
        .footprint = caustics->typical_width * caustics->widening,
        .rng = rng_seeded(seed, chunk),
    };
    photon_bin_clear(tracer.surfaces);
    photon_bin_clear(tracer.media);
    uint32_t piece = 0;
    for (uint32_t i = chunk * PHOTON_CHUNK; i < (chunk + 1) * PHOTON_CHUNK; i++) {
        GuidedPhoton photon =
            emission_guide_photon(&caustics->guide, i, caustics->chunks * PHOTON_CHUNK, rng_float(&tracer.rng), &piece);
        photon_trace(&tracer, photon.place, photon.width);
    }
    return tracer.rays;
}

const PhotonMaps *caustics_shoot(Caustics *caustics, uint32_t pass, Halt halt, TraceCounts *counts) {
    uint32_t seed = caustics->scene->settings.seed ^ PHOTON_SEED;
    uint64_t rays = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : rays)
    for (uint32_t chunk = 0; chunk < caustics->chunks; chunk++) {
        geometry_prepare_thread();
        rays += halt_is_due(halt) ? 0 : shoot_chunk(caustics, hash_pair(seed, pass), chunk);
    }
    if (halt_is_due(halt)) {
        return NULL;
    }
    counts->rays += rays;
    counts->photons += (uint64_t)caustics->chunks * PHOTON_CHUNK;

    PhotonMaps *maps = &caustics->maps;
    maps->on_surface = cell_size(caustics, SURFACE_CELL, pass, 2);
    maps->on_ray = cell_size(caustics, RAY_CELL, pass, 2);
    maps->in_medium = cell_size(caustics, MEDIUM_CELL, pass, 3);
    maps->in_medium.fixed +=
        0.5f * maps->in_medium.scale * caustics->typical_width; // or those by the camera would be specks
    maps->on_later_surface = cell_size(caustics, LATER_SURFACE_CELL, pass, 2);
    float finest = maps->on_surface.fixed + maps->on_surface.scale * caustics->narrowest;
    Vec4 placement[2] = {unit_from_bits4(sobol_point(pass, seed)), unit_from_bits4(sobol_point(pass, ~seed))};
    photon_map_build(&maps->surfaces, finest, placement);
    photon_map_build(&maps->media, 2 * finest, placement);
    return maps;
}
