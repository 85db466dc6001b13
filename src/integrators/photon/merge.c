// The camera paths' side of the photons: merging with them, and giving way to them.
#include "integrators/photon/merged.h"

// The mean area that a plane cuts from a unit cube, when it passes through a uniform point at a uniform angle: half the
// mean inverse distance between two points of the cube.
static const float CUBE_SECTION = 0.941156f;
static const float SAME_SURFACE = 0.6f; // the least cosine between normals: light does not turn a corner
static const float LATER_WIDENING = 3;  // of the kernel, after a matte bounce has blurred all detail
enum { MOST_AT_FIRST_VERTEX = 24, MOST_LATER = 8, MOST_VOLUME_TRIALS = 16 };

PhotonSums photon_sums_at_arrival(const Photons *photons, Int chart, const Arrival *arrival, Mask active) {
    active &= chart >= 0;
    if (!vany(active)) {
        return (PhotonSums){0};
    }
    chart = (Int)filled((Bits)chart, active);
    EmissionPdf pdf = charts_pdf_emission(photons->charts, chart, arrival, active);
    return (PhotonSums){photons->count * guide_density(&photons->guide, pdf.chart, pdf.point) * pdf.per_area,
                        vsquare(pdf.solid_angle)};
}

// A kernel measures light well only on a surface that is flat across it. So photons end at curves, and are merged there
// only if nothing else can find their light.
static ALWAYS_INLINE bool is_on_curve(const Vertex *vertex) {
    return !vertex->medium && surface_geometry(vertex->surface)->curves;
}

// The path's sums at the vertex that it has come to.
static ALWAYS_INLINE CameraSums sums_at(const Photons *photons, const Vertex *vertex) {
    const Path *path = vertex->path;
    CameraSums sums = camera_sums_settled(path->merges, path->non_delta_count == 1);
    Float kernel = vsquare(side_of(vertex->medium ? photons->on_ray : photons->on_surface, path->width));
    sums.kernel = vselect(path->non_delta_count == 0, kernel, sums.kernel);
    return is_on_curve(vertex) ? (CameraSums){sums.kernel} : sums;
}

void merges_note_bounce(const Tracer *tracer, const Vertex *vertex, Float3 value, Float3 direction, Mask is_non_delta) {
    CameraSums sums = sums_at(tracer->photons, vertex);
    sums.last =
        vany(is_non_delta) ? vselect(is_non_delta, vsquare(vertex_breadth(vertex, value, direction)), 0) : splat(0);
    sums.last_thinness = splat(is_on_curve(vertex) ? 0 : square(photons_thinness(tracer->photons, vertex->medium)));
    vertex->path->merges = sums;
}

Float merges_leave_to_shadow_ray(const Tracer *tracer, const Vertex *vertex, Int chart, const LightSample *light,
                                 Float3 value, Mask is_refracted, Mask active) {
    CameraSums sums = sums_at(tracer->photons, vertex);
    active &= sums.first + sums.later > 0;
    if (!vany(active)) {
        return splat(1);
    }
    Arrival arrival = {vertex->context.position, light->direction, light->distance, is_refracted};
    PhotonSums photon = photon_sums_at_arrival(tracer->photons, chart, &arrival, active);
    photon.paths += vsquare(vertex_breadth(vertex, value, light->direction));
    return vselect(active, weight_of_paths(&sums, &photon), 1);
}

Float merges_leave_to_hit(const Tracer *tracer, const Path *path, Int source, Float distance, Mask active) {
    active &= path->merges.first + path->merges.later > 0;
    if (!vany(active)) {
        return splat(1);
    }
    Arrival arrival = {path->from.position, path->ray.direction, distance};
    PhotonSums photon =
        photon_sums_at_arrival(tracer->photons, charts_find(tracer->photons->charts, source, active), &arrival, active);
    photon.paths += path->merges.last;
    return vselect(active, weight_of_paths(&path->merges, &photon), 1);
}

// A Photon for each lane.
typedef struct PhotonLanes {
    Float3 position;
    Float3 power;
    Float density;
    Float3 arrival;
    Float paths, later;
    Bits normal;
    Int depth, kind;
} PhotonLanes;

static ALWAYS_INLINE PhotonLanes load_photons(const Photon *const photons[LANES]) {
    Float4 place = GATHER4(i, photons[i]->position), power = GATHER4(i, photons[i]->power);
    Float4 arrival = GATHER4(i, photons[i]->arrival), rest = GATHER4(i, &photons[i]->later);
    return (PhotonLanes){xyz(place),

                         xyz(power),
                         vw(power),
                         xyz(arrival),
                         vw(arrival),
                         vx(rest),
                         float_bits(vy(rest)),
                         (Int)float_bits(vz(rest)),
                         (Int)float_bits(vw(rest))};
}

static ALWAYS_INLINE Float3 unpack_normal(Bits bytes) {
    return mul3(float3(to_float((Int)(bytes << 24) >> 24), to_float((Int)(bytes << 16) >> 24),
                       to_float((Int)(bytes << 8) >> 24)),
                1.0f / 127);
}

// Each `stride`th photon of a map, from `first` up to `end`.
typedef struct Near {
    Int first, end, stride;
    Float side; // of their cell
} Near;

// A crowded cell is sampled at even steps, which along the Z curve are spread evenly through it.
static Near find_near(const PhotonMap *map, Float3 position, Float side, Int most, Float u, Mask active) {
    Near near = {.stride = isplat(1)};
    Unpacked points;
    unpack3(photon_map_point(map, position), &points);
    Int level = photon_map_level(map, side / map->cell);
    near.side = map->cell * float_from_bits((Bits)(level + 127) << 23);
    FOR_LANES (i, active) {
        PhotonRange range = photon_map_find(map, points.lanes[i], LANE(level, i));
        LANE(near.first, i) = (int32_t)range.first;
        LANE(near.end, i) = (int32_t)(range.first + range.count);
    }
    near.stride = 1 + to_int(to_float(imax(near.end - near.first - 1, 0)) / to_float(most));
    near.first += to_int(u * to_float(near.stride));
    return near;
}

static Merged merge_near(const Tracer *tracer, const Vertex *vertex, const PhotonMap *map, const Near *near,
                         Merged merged, Float3 *caustic) {
    const Path *path = vertex->path;
    CameraSums sums = sums_at(tracer->photons, vertex);
    Float albedo = vertex_albedo(vertex);
    Mask is_first = path->non_delta_count == 0;
    Float thinness = vselect(is_first, 1, photons_thinness(tracer->photons, vertex->medium));
    for (Int next = near->first; vany(next < near->end); next += near->stride) {
        Mask counts = next < near->end;
        Int place = iselect(counts, next, 0);
        PhotonLanes photon = load_photons((const Photon *const[LANES]){LANE_LIST(i, map->photons + LANE(place, i))});
        counts &= photon.depth <= tracer->max_depth - path->depth;
        Float3 value = vertex_eval(vertex, photon.arrival).value;
        Float breadth = lobe_breadth(value, albedo) * thinness;
        if (vertex->medium) {
            counts &= vnot(is_first & photon_is_sharp(photon.paths, photon.later));
        } else { // on a curved surface, the two cosines agree only as the kernel shrinks
            Float3 normal = unpack_normal(photon.normal);
            Float cosine = dot3(photon.arrival, vertex->surface->geom_normal);
            counts &= is_on_curve(vertex)
                          ? photon.paths + photon.later == 0
                          : dot3(normal, vertex->surface->geom_normal) * vcopysign(1, cosine) >= SAME_SURFACE;
            breadth *= vabs(cosine);
            value = mul3(value, 1 / vmax(vabs(cosine), dot3(photon.arrival, normal)));
        }
        MergeWeight weight =
            weight_of_merge(&sums, is_first, breadth, &(PhotonSums){photon.density, photon.paths, photon.later});
        Float3 light = mul3(value, photon.power);
        add_merge(&merged, place, photon.kind, light, weight, counts);
        *caustic = select3(counts & has_flag(photon.kind, 1), madd3(light, weight.weight, *caustic), *caustic);
    }
    return merged;
}

// Whether a wall, or the end of the medium, stands between the vertex and a point of the map. On a surface the ray
// ends a little above the point, on the side of `arrival`.
static Mask is_walled_off(Tracer *tracer, const Vertex *vertex, const PhotonMap *map, Float3 point, Float3 arrival,
                          Mask active) {
    Float3 cells = mul3(sub3(point, map->offset), square(map->cell));
    Float3 end =
        add3(float3_combine(splat3(map->axes[0]), splat3(map->axes[1]), splat3(map->axes[2]), cells), map->anchor);
    Float3 start = vertex->context.position;
    if (!vertex->medium) {
        Float3 side = facing3(vertex->surface->geom_normal, arrival);
        end = madd3(side, 2 * vertex->surface->offset + 0.25f * length3(sub3(end, start)) + 0.01f * map->cell, end);
        start = madd3(side, vertex->surface->offset, start);
    }
    Float length = length3(sub3(end, start));
    Ray ray = ray_where(active, (Ray){start, mul3(sub3(end, start), 1 / length), length, vertex->context.time});
    tracer->rays += count_lanes(active);
    return (vertex->medium ? aggregate_occluded : aggregate_occluded_by_solids)(&tracer->scene->aggregate, &ray);
}

// A cell's volume over the part of it that the vertex can see. That is the mean number of random points of the cell
// that it takes to find one in sight.
static Float hidden_volume_factor(Tracer *tracer, const Vertex *vertex, const PhotonMap *map, Float side, Mask active) {
    Float cells = side / map->cell;
    Float3 place = mul3(photon_map_point(map, vertex->context.position), 1 / cells);
    Float3 corner = MAP3(vfloor, place);
    Float trials = splat(0);
    for (int i = 0; i < MOST_VOLUME_TRIALS && vany(active); i++) {
        trials += vselect(active, 1, 0);
        Float3 point = mul3(add3(corner, xyz(stream_float4(&vertex->path->sampler.stream, active))), cells);
        active &= is_walled_off(tracer, vertex, map, point, ZERO3, active);
    }
    return trials;
}

static Float kernel_side(const Photons *photons, const Vertex *vertex) {
    const Path *path = vertex->path;
    const Medium *medium = vertex->medium;
    Mask is_first = path->non_delta_count == 0;
    if (!medium) {
        return side_of(photons->on_surface, path->width) *
               vselect(is_first, 1, vlerp(1, LATER_WIDENING, vsaturate(path->spread / MATTE_SPREAD)));
    }
    // A later kernel that stopped fewer photons than the weights count on would leave specks.
    Float volume = path->merges.kernel *
                   (LATER_GAIN * photons_thinness(photons, medium) / vec3_mean(medium->sigma_a + medium->sigma_s));
    return vmax(side_of(photons->in_medium, path->width), vselect(is_first, 0, vexp(vlog(volume) / 3)));
}

void merge_at_vertex(Tracer *tracer, const Vertex *vertex, Mask active) {
    const Photons *photons = tracer->photons;
    const PhotonMap *map = vertex->medium ? &photons->media : &photons->surfaces;
    Path *path = vertex->path;
    if (map->count == 0 || !vany(active)) {
        return;
    }
    Mask is_first = path->non_delta_count == 0;
    Float side = kernel_side(photons, vertex);
    Near near = find_near(map, vertex->context.position, vmax(side, photons->blur * path->travelled),
                          iselect(is_first & mask_if(!vertex->medium), MOST_AT_FIRST_VERTEX, MOST_LATER),
                          stream_float(&path->sampler.stream, active), active);
    Float3 caustic = ZERO3; // is part of the light
    Float3 by_group[LIMIT_LIGHT_GROUPS];
    Merged merged = merge_near(tracer, vertex, map, &near,
                               merged_start(tracer, stream_float(&path->sampler.stream, active), by_group), &caustic);
    active &= merged.size > 0;
    if (!vany(active)) {
        return;
    }
    PhotonLanes chosen =
        load_photons((const Photon *const[LANES]){LANE_LIST(i, map->photons + LANE(merged.chosen, i))});
    active &= vnot(is_walled_off(tracer, vertex, map, chosen.position, chosen.arrival, active));
    Float scale = to_float(near.stride) / (vsquare(near.side) * (vertex->medium ? near.side : splat(CUBE_SECTION)));
    if (vertex->medium) {
        scale *= hidden_volume_factor(tracer, vertex, map, near.side, active);
    }
    Origin origin = {chosen.arrival, .by_group = merged.by_group, .is_photon = true};
    vertex_add_light(tracer, vertex, LAYER_CAUSTIC, &origin, mul3(caustic, scale), active);
    vertex_add_light(tracer, vertex, LAYER_INDIRECT, &origin, mul3(max3(sub3(merged.light, caustic), 0.0f), scale),
                     active);
    if (tracer->training) {
        Float throughput = mean3(abs3(path->throughput));
        log_merges(tracer, map, path, &merged, throughput * scale,
                   throughput / (vsquare(side) * (vertex->medium ? side : splat(1))),
                   is_first & mask_if(!vertex->medium), active);
    }
}
