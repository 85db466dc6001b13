// Chooses where along its ray a path scatters, with an eye to the lamps that it passes.
#include "integrators/path/tracer.h"

static const float SMALL_LAMP_PDF = 10; // by solid angle
static const float CLOSE_COSINE = 0.95f;
static const float THIN = 0.02f; // an optical depth whose light matters only where the camera sees it

// A small lamp that lights some point of the ray.
static Mask probe_for_lamp(const LightSet *lights, const Path *path, const Medium *medium, Float4 u, Mask active,
                           Float3 *position) {
    Flight flight = {path->throughput, vw(u), .must_scatter = true};
    Float distance = medium_sample_distance(medium, &path->ray, &flight, active).distance;
    SampleContext probe = {ray_at(&path->ray, distance), .time = path->ray.time,
                           .is_sheltered = ALL_LANES}; // so no sun or sky is chosen
    LightSample light;
    active = lights_sample(lights, &probe, xyz(u), active, &light);
    *position = madd3(light.direction, light.distance, probe.position);
    return active & (light.distance < INFINITY) & (light.is_delta | (light.pdf > SMALL_LAMP_PDF));
}

// After the camera's own ray, favouring a lamp takes paths from what lies beyond, so it is kept for those that pass
// close. False if no lane has one.
static bool find_lamp(const Tracer *tracer, Path *path, const Medium *medium, Mask active, LampSpan *lamp) {
    const LightSet *lights = tracer->scene->lights;
    Mask is_thin = path->ray.length * vec3_largest(medium->sigma_s) < THIN;
    active &= path->non_delta_count <= iselect(is_thin, 0, 2);
    if (!vany(active) || medium_varies(medium) || vec3_is_zero(medium->sigma_s) ||
        !vany(active & lights_may_reach(lights, &(SampleContext){.is_sheltered = ALL_LANES}))) {
        return false;
    }
    Float4 u = stream_float4(&path->sampler.stream, active);
    Mask in_beam = active & lights_cross_beam(lights, &path->ray, vw(u), lamp);
    Float3 position;
    Mask probed = probe_for_lamp(lights, path, medium, u, active & vnot(in_beam), &position);
    Float3 to_lamp = sub3(position, path->ray.origin);
    probed &= (path->non_delta_count == 0) | (dot3(to_lamp, path->ray.direction) > CLOSE_COSINE * length3(to_lamp));
    *lamp = (LampSpan){select3(probed, position, lamp->position), vselect(in_beam, lamp->enter, 0),
                       vselect(in_beam, lamp->leave, vselect(probed, path->ray.length, 0))};
    return vany(in_beam | probed);
}

DistanceSample path_sample_distance(const Tracer *tracer, Path *path, const Medium *medium, bool must_scatter, Float u,
                                    Mask active) {
    LampSpan lamp;
    bool has_lamp = find_lamp(tracer, path, medium, active, &lamp);
    Flight flight = {path->throughput, u, stream_bits(&path->sampler.stream, active), must_scatter,
                     has_lamp ? &lamp : NULL};
    return medium_sample_distance(medium, &path->ray, &flight, active);
}

// Returns where the path scatters in the medium, at its ray's new length.
static Mask scatter_in_medium(const Tracer *tracer, Path *path, const Medium *medium, Mask active) {
    DistanceSample drawn =
        path_sample_distance(tracer, path, medium, false, vx(path_numbers(tracer, path, active)), active);
    if (!vec3_is_zero(medium->emission)) {
        Mask shows = tracer->aovs
                         ? aovs_add_found(tracer, path, isplat(0), mul3(path->throughput, drawn.emitted), active)
                         : active;
        add_light(tracer, path->light, path_layer(path, path->non_delta_count, isplat(LAYER_DIRECT)),
                  mul3(path->throughput, drawn.emitted), shows);
    }
    path->throughput = mul3(path->throughput, drawn.weight);
    path->ray.length = vselect(drawn.scattered, drawn.distance, path->ray.length);
    return active & drawn.scattered;
}

void packet_sample_distance(Tracer *tracer, Packet *packet) {
    Wave *wave = tracer->wave;
    const Medium *medium = tracer->scene->media[packet->key / 2];
    bool has_scattered = packet->key % 2;
    Path path;
    path.merges = (CameraSums){0};
    path_load(wave, packet, &path);
    if (!has_scattered && wave_room(wave) < LANES) { // they wait for a later turn
        path_keep(tracer, packet, &path, packet->active);
        keys_set(wave->keys, packet->rows, isplat(KEY_NONE), packet->active);
        return;
    }
    Hit hit;
    ROWS_LOAD(wave->hits, Hit, packet->rows, &hit);
    path.ray.length = hit.distance;
    if (has_scattered) {
        keys_set(wave->keys, packet->rows, isplat(KEY_MEDIA + medium->id),
                 scatter_in_medium(tracer, &path, medium, packet->active));
    } else {
        path_split(tracer, &path, medium, packet->active);
    }
    path_store(wave, packet, &path, packet->active);
    Mask is_dark = packet->active & is_zero3(path.throughput);
    if (vany(is_dark)) { // the sky then ends them
        keys_set(wave->keys, packet->rows, isplat(KEY_SKY), is_dark);
    }
}
