// The loop that follows photons from the lights. It has the stages of path/path.c.
#include "integrators/photon/trace.h"

#include "math/warp.h"

static_assert((int)PHOTON_CHUNK <= (int)MOST_PATHS, "a bin's paths must fit in a wave");

void photon_keep(PhotonTracer *tracer, Packet *packet, const PhotonPath *path, Mask goes_on) {
    if (!vany(goes_on)) {
        return;
    }
    Wave *wave = tracer->rays.wave;
    ROWS_STORE(wave->paths, Path, packet->rows, goes_on, path);
    rows_append(&wave->next, packet->rows, goes_on);
    if (tracer->rays.scene->has_media) {
        keys_set(wave->medium_keys, packet->rows, iselect(path->region <= 0, KEY_NONE, path->region), goes_on);
    }
}

void photon_deposit(PhotonTracer *tracer, PhotonBin *bin, const PhotonPath *path, Float3 position, Float3 normal,
                    Float3 power, Mask active) {
    active &= box_holds(tracer->photons->region, position);
    if (!vany(active)) {
        return;
    }
    Float3 bytes = madd3(normal, 127.0f, 128.5f), back = negate3(path->ray.direction);
    Int packed = (to_int(vx(bytes)) | to_int(vy(bytes)) << 8 | to_int(vz(bytes)) << 16) ^ 0x808080;
    const Float4 quads[] = {{vx(position), vy(position), vz(position), float_from_bits((Bits)path->number)},
                            {vx(power), vy(power), vz(power), path->sums.density},
                            {vx(back), vy(back), vz(back), path->sums.paths},
                            {path->sums.later, float_from_bits((Bits)packed), float_from_bits((Bits)path->depth),
                             float_from_bits((Bits)(2 * path->group + one_where(path->is_caustic)))}};
    Photon photons[LANES];
    rows_store((void *const[LANES]){LANE_LIST(i, &photons[i])}, quads, sizeof quads);
    FOR_LANES (i, active) {
        photon_bin_add(bin, &photons[i], &tracer->rng);
    }
}

static Int starting_region(const Photons *photons, Int source, Mask active) {
    Int region = isplat(photons->region_beyond);
    FOR_LANES (i, active & (source >= 0)) {
        LANE(region, i) = lights_region(photons->scene->lights, LANE(source, i));
    }
    return region;
}

static void start_packet(PhotonTracer *tracer, Int row, Int number) {
    const Photons *photons = tracer->photons;
    const Scene *scene = photons->scene;
    Vec4 shift = unit_from_bits4(hash_bits4(photons->seed + (Bits4){1, 2, 3, 4}));
    GuideSample start = guide_sample(&photons->guide, number, photons->shot, (Vec2){shift[0], shift[1]});
    FOR_LANES (i, mask_if(photons->starts != NULL)) {
        photons->starts[LANE(number, i)] = (GuideMark){
            {LANE(start.point.x, i), LANE(start.point.y, i)}, LANE(start.density, i), .chart = LANE(start.chart, i)};
    }
    Stream stream = {hash_two((Bits)number, bsplat(photons->seed))};
    Float4 u = stream_float4(&stream, ALL_LANES);
    Float time = vlerp(scene->aggregate.shutter_open, scene->aggregate.shutter_close, vw(u));
    Emission emission;
    Mask active = charts_sample_emission(photons->charts, start.chart, start.point, xyz(u), time, ALL_LANES, &emission);
    PhotonPath path = {.ray = emission.ray,
                       .power = mul3(emission.power, 1 / (start.density * (float)photons->shot)),
                       .stream = stream,
                       .number = number,
                       .chart = start.chart,
                       .region = starting_region(photons, emission.source, active),
                       .is_direct = ALL_LANES,
                       .is_caustic = ALL_LANES,
                       .distance = emission.behind + emission.gap};
    if (scene->light_group_count > 1) {
        path.group = traits_of(scene->lights, emission.source, active).group;
    }
    Mask is_far = active & (emission.behind > 0);
    if (vany(is_far)) {
        Shadow shadow = {{path.ray.origin, negate3(path.ray.direction), emission.behind, time}, path.region, true};
        Float3 visibility = shadow_visibility(scene, &shadow, &path.stream, is_far, &tracer->rays.rays);
        path.power = select3(is_far, mul3(path.power, visibility), path.power);
    }
    photon_keep(tracer, &(Packet){row}, &path, active & is_lit3(path.power));
}

// Thin media seldom scatter a photon, so it leaves one on every ray, wherever it then ends. They thin out as it dims.
static void deposit_along_ray(PhotonTracer *tracer, PhotonPath *path, const Medium *medium, Mask active) {
    Vec3 sigma_t = medium->sigma_a + medium->sigma_s;
    DistanceWarp warp =
        distance_warp(splat(1 / maxf(vec3_smallest(sigma_t), 0.1f * vec3_largest(sigma_t))), path->ray.length);
    Ray to_point = path->ray;
    to_point.length = warp_distance(warp, stream_float(&path->stream, active));
    Float3 transmittance = medium_transmittance(medium, &to_point, stream_bits(&path->stream, active), active);
    Float3 power = mul3(mul3(path->power, transmittance), warp_distance_inverse_pdf(warp, to_point.length));
    active &= largest3(abs3(transmittance)) > 1e-6f;
    Float3 position = ray_at(&to_point, to_point.length);
    photon_deposit(tracer, tracer->media, path, position, ZERO3, power, active);
    photon_deposit(tracer, tracer->beams, path, position, ZERO3, power,
                   active & photon_is_sharp(path->sums.paths, path->sums.later));
}

static void sample_distance(PhotonTracer *tracer, const Packet *packet) {
    Wave *wave = tracer->rays.wave;
    const Medium *medium = tracer->rays.scene->media[packet->key];
    PhotonPath path;
    Hit hit;
    ROWS_LOAD(wave->paths, Path, packet->rows, &path);
    ROWS_LOAD(wave->hits, Hit, packet->rows, &hit);
    path.ray.length = hit.distance;
    Mask active = packet->active;
    if (!vec3_is_zero(medium->sigma_s) && vany(active & vnot(path.is_direct))) {
        deposit_along_ray(tracer, &path, medium, active & vnot(path.is_direct));
    }
    Float u = stream_float(&path.stream, active);
    Flight flight = {path.power, u, stream_bits(&path.stream, active)};
    DistanceSample drawn = medium_sample_distance(medium, &path.ray, &flight, active);
    path.power = mul3(path.power, drawn.weight);
    path.ray.length = vselect(drawn.scattered, drawn.distance, path.ray.length);
    ROWS_STORE(wave->paths, Path, packet->rows, active, &path);
    Mask is_dark = is_zero3(path.power);
    keys_set(wave->keys, packet->rows, iselect(is_dark, KEY_SKY, KEY_MEDIA + medium->id),
             active & (drawn.scattered | is_dark));
}

static void scatter(PhotonTracer *tracer, Packet *packet) {
    const Scene *scene = tracer->rays.scene;
    PhotonPath path;
    ROWS_LOAD(tracer->rays.wave->paths, Path, packet->rows, &path);
    if (packet->key < KEY_MEDIA + scene->medium_count) {
        photon_scatter_in_medium(tracer, packet, &path, scene->media[packet->key - KEY_MEDIA]);
    } else {
        photon_scatter_on_surface(tracer, packet, &path);
    }
}

uint64_t photons_trace(const Photons *photons, int bin, Wave *wave) {
    PhotonTracer tracer = {{.scene = photons->scene, .wave = wave},
                           photons,
                           &photons->surfaces.bins[bin],
                           &photons->media.bins[bin],
                           &photons->beams.bins[bin],
                           rng_seeded(photons->seed, (uint32_t)bin)};
    photon_bin_clear(tracer.surfaces);
    photon_bin_clear(tracer.media);
    photon_bin_clear(tracer.beams);
    for (int first = 0; first < PHOTON_CHUNK; first += LANES) {
        start_packet(&tracer, lane_numbers() + first, lane_numbers() + first + bin * PHOTON_CHUNK);
    }
    for (bool from_lights = true; wave_turn(wave); from_lights = false) {
        FOR_PACKETS (packet, wave) {
            packet_intersect(&tracer.rays, &packet, from_lights);
        }
        if (photons->scene->has_media) {
            wave_sort(wave, wave->medium_keys);
            FOR_PACKETS (packet, wave) {
                sample_distance(&tracer, &packet);
            }
        }
        wave_sort(wave, wave->keys);
        FOR_PACKETS (packet, wave) {
            if (packet.key != KEY_SKY) {
                scatter(&tracer, &packet);
            }
        }
    }
    return tracer.rays.rays;
}
