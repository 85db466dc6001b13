// The beam radiance estimate (Jarosz, Zwicker and Jensen 2008): all the photons in a medium that a ray passes, each
// spread over its octree cell and counted by the ray's chord through that cell. A packet's rays run side by side, and
// walk the tree together.
#include "integrators/photon/merged.h"

enum { MOST_IN_CELL = 8 };

// Distances are in the world's units, positions in the map's.
typedef struct Beam {
    Float3 origin, direction, inverse;
    Float side, side_per_distance; // of the cells that it wants
    const PhotonMap *map;
    const Path *path;
    const Medium *medium;
    const Tracer *tracer;
    Stream stream;

    uint64_t steps;
    Merged merged;
    Float chosen_distance;
    Float chosen_spread; // the chord of its cell over the volume, times how many photons it stands for
} Beam;

typedef struct Span {
    Float enter, leave;
} Span;

static ALWAYS_INLINE Span cross_cell(const Beam *beam, Float3 corner, Float side) {
    Float3 to_low = mul3(sub3(corner, beam->origin), beam->inverse);
    Float3 to_high = madd3(beam->inverse, side, to_low);
    return (Span){vmax(largest3(min3(to_low, to_high)), 0),
                  vmin(smallest3(max3(to_low, to_high)), beam->path->ray.length)};
}

// One photon for all lanes. A photon past the ray's end may lie behind a wall.
static void add_photon(Beam *beam, uint32_t place, Span span, Float per_volume, Mask active) {
    const Photon *photon = &beam->map->photons[place];
    const Path *path = beam->path;
    const Medium *medium = beam->medium;
    Float along = dot3(sub3(vec3_load(photon->position), beam->origin), beam->direction) * square(beam->map->cell);
    active &= (along < path->ray.length) & (photon->depth < beam->tracer->max_depth - path->depth);
    Float distance = 0.5f * (span.enter + span.leave), spread = (span.leave - span.enter) * per_volume;
    Float3 phase =
        medium_phase(medium, &(Ray){ray_at(&path->ray, distance), path->ray.direction, .time = path->ray.time},
                     splat3(vec3_load(photon->arrival)), active);
    CameraSums sums = {vsquare(side_of(beam->tracer->photons->on_ray, path->width + path->spread * distance))};
    MergeWeight weight =
        weight_of_merge(&sums, ALL_LANES, 1 / mean3(phase),
                        &(PhotonSums){splat(photon->density), splat(photon->paths), splat(photon->later)});
    Float3 light = mul3(vec3_load(photon->power), mul3(phase, spread));
    if (!medium_varies(medium)) {
        light = mul3(light, exp3(mul3(-(medium->sigma_a + medium->sigma_s), distance)));
    }
    Mask takes = add_merge(&beam->merged, isplat((int32_t)place), isplat(photon->kind), light, weight, active);
    beam->chosen_distance = vselect(takes, distance, beam->chosen_distance);
    beam->chosen_spread = vselect(takes, spread, beam->chosen_spread);
}

// If the node's photons share one cell and are many, some stand for the rest.
static void add_photons(Beam *beam, const PhotonNode *node, int level, Mask active) {
    const PhotonMap *map = beam->map;
    float side = (float)(1 << level);
    uint32_t stride = node->corner[3] <= level ? 1 + (node->count - 1) / MOST_IN_CELL : 1;
    Float per_volume = splat((float)stride / (square(side * map->cell) * side * map->cell));
    uint32_t first = node->first;
    if (stride > 1) {
        Bits bits = stream_bits(&beam->stream, active);
        first += LANE(bits, first_lane(active)) % stride;
    }
    for (uint32_t i = first; i < node->first + node->count; i += stride) {
        Vec3 corner =
            __builtin_convertvector((Int4){map->cells[0][i], map->cells[1][i], map->cells[2][i]} & -(1 << level), Vec3);
        Span span = cross_cell(beam, splat3(corner), splat(side));
        Mask crosses = active & (span.enter < span.leave);
        if (vany(crosses)) {
            add_photon(beam, i, span, per_volume, crosses);
        }
    }
}

// The rays pass through the octant of level `widest` that holds the node. No photon is spread beyond it.
static void visit(Beam *beam, const PhotonNode *node, int widest, Mask active) {
    const PhotonMap *map = beam->map;
    beam->steps++;
    int own_level = node->corner[3];
    float side = (float)(1 << own_level);
    Vec3 corner = __builtin_convertvector(node->corner, Vec3);
    Float distance = vabs(dot3(sub3(corner + 0.5f * side, beam->origin), beam->direction)) * square(map->cell);
    Int level = photon_map_level(map, beam->side + beam->side_per_distance * vmin(distance, beam->path->ray.length));
    Mask stops = node->octants ? active & (level >= own_level) : active;
    FOR_DISTINCT (each, imin(level, widest), stops) {
        add_photons(beam, node, each.value, each.lanes);
    }
    active &= vnot(stops);
    if (!vany(active)) {
        return;
    }
    // Where the rays enter and leave the lower and the upper half along each axis.
    Float3 to_low = mul3(sub3(corner, beam->origin), beam->inverse);
    Float3 to_middle = madd3(beam->inverse, 0.5f * side, to_low), to_high = madd3(beam->inverse, side, to_low);
    const Float3 enters[2] = {max3(min3(to_low, to_middle), 0.0f), max3(min3(to_middle, to_high), 0.0f)};
    const Float3 leaves[2] = {min3(max3(to_low, to_middle), beam->path->ray.length),
                              min3(max3(to_middle, to_high), beam->path->ray.length)};
    const PhotonNode *child = map->nodes + node->children;
    for (uint32_t left = node->octants; left; left &= left - 1, child++) {
        int octant = __builtin_ctz(left), x = octant & 1, y = octant >> 1 & 1, z = octant >> 2;
        Mask crosses = active & (vmax(vmax(vx(enters[x]), vy(enters[y])), vz(enters[z])) <
                                 vmin(vmin(vx(leaves[x]), vy(leaves[y])), vz(leaves[z])));
        if (vany(crosses)) {
            visit(beam, child, own_level - 1, crosses);
        }
    }
}

static ALWAYS_INLINE Float reciprocal(Float x) {
    return 1 / vselect(vabs(x) < 1e-6f, 1e-6f, x);
}

void merge_along_ray(Tracer *tracer, Path *path, const Medium *medium, Mask active) {
    const Photons *photons = tracer->photons;
    const PhotonMap *map = &photons->beams;
    if (map->count == 0) {
        return;
    }
    Float3 direction = photon_map_vector(map, path->ray.direction);
    Beam beam = {.origin = photon_map_point(map, path->ray.origin),
                 .direction = direction,
                 .inverse = MAP3(reciprocal, direction),
                 .side = vmax(side_of(photons->on_ray, path->width), photons->blur * path->travelled) / map->cell,
                 .side_per_distance = vmax(photons->on_ray.scale * path->spread, photons->blur) / map->cell,
                 .map = map,
                 .path = path,
                 .medium = medium,
                 .tracer = tracer,
                 .stream = {stream_bits(&path->sampler.stream, active)}};
    Float3 by_group[LIMIT_LIGHT_GROUPS];
    beam.merged = merged_start(tracer, stream_float(&beam.stream, active), by_group);
    visit(&beam, map->nodes, map->levels, active);
    tracer->beam_steps += beam.steps;
    active &= beam.merged.size > 0;
    Float3 factor = mul3(path->throughput, medium->sigma_s);
    if (medium_varies(medium) && vany(active)) { // one photon's place stands for all
        Ray to_chosen = path->ray;
        to_chosen.length = beam.chosen_distance;
        Float3 sigma_s = medium_at(medium, ray_at(&to_chosen, to_chosen.length), to_chosen.time, active).sigma_s;
        factor = mul3(mul3(path->throughput, sigma_s),
                      medium_transmittance(medium, &to_chosen, stream_bits(&beam.stream, active), active));
    }
    if (tracer->aovs) {
        aovs_add_along_ray(tracer, path, &(Origin){.by_group = beam.merged.by_group}, mul3(beam.merged.light, factor),
                           active);
    }
    add_light(tracer, path->sample, isplat(LAYER_INSCATTER), mul3(beam.merged.light, factor), active);
    if (tracer->training) {
        Float kernel = vsquare(side_of(photons->on_ray, path->width + path->spread * beam.chosen_distance));
        Float scale = mean3(abs3(factor));
        log_merges(tracer, map, path, &beam.merged, scale, scale / (beam.chosen_spread * kernel), ALL_LANES, active);
    }
}
