// The light that a medium adds along a ray that the camera sees directly.
#include "integrators/path/tracer.h"

static const float FAINT_BRANCH = 0.05f;

static void add_shafts(Tracer *tracer, Path *path, const Medium *medium, const SampleContext *start, Float4 u,
                       Mask active) {
    active &= path->depth + 1 < tracer->max_depth;
    if (vec3_is_zero(medium->sigma_s) || tracer->scene->settings.simplified.no_shadow_rays) {
        return;
    }
    if (vany(active & start->gets_refracted)) {
        refracted_light_along_ray(tracer, path, medium, (Float2){vy(u), vz(u)}, active & start->gets_refracted);
    }
    if (tracer->photons) {
        merge_along_ray(tracer, path, medium, active);
    }
}

// It joins this turn's paths, at a vertex in the medium.
static void start_branch(Tracer *tracer, Path *path, const Medium *medium, const SampleContext *start, Float4 u,
                         Mask active) {
    float taken = 1 - medium->skipped;
    if (vec3_is_zero(medium->emission)) {
        active &= vw(u) < taken;
    }
    if (!vany(active)) {
        return;
    }
    DistanceSample drawn = path_sample_distance(tracer, path, medium, true, vx(u), active);
    if (!vec3_is_zero(medium->emission)) {
        if (tracer->aovs) {
            aovs_add_found(tracer, path, isplat(0), mul3(path->throughput, drawn.emitted), active);
        }
        add_light(tracer, path->sample, isplat(LAYER_INSCATTER), mul3(path->throughput, drawn.emitted), active);
    }
    Float3 throughput = mul3(path->throughput, drawn.weight);
    Float size = largest3(abs3(throughput)) * path->roulette_scale;
    // Beside a lamp a branch is faint but brightly lit, so it is ended at random only where shadow rays are of little
    // use.
    Mask uses_shadows = lights_may_reach(tracer->scene->lights, start);
    Float probability = taken * vselect(uses_shadows, 1, vmin(size / FAINT_BRANCH, 1));
    active &= drawn.scattered & (vw(u) < probability) & (size != 0);
    if (!vany(active)) {
        return;
    }
    Path branch = *path;
    branch.ray.length = drawn.distance;
    branch.throughput = mul3(throughput, 1 / probability);
    branch.roulette_scale /= vclamp(size, FAINT_BRANCH, 1);
    branch.sampler = sampler_branch(&path->sampler, active);
    Wave *wave = tracer->wave;
    Packet packet = wave_claim(wave, active);
    path_store(wave, &packet, &branch, active);
    keys_set(wave->keys, packet.rows, isplat(KEY_MEDIA + medium->id), active);
    rows_append(&wave->live, packet.rows, active);
}

// Choosing between the medium and what lies behind it would show as noise, so both are followed: the medium by a
// branch, and the rest by the path itself.
void path_split(Tracer *tracer, Path *path, const Medium *medium, Mask active) {
    Float4 u = path_numbers(tracer, path, active);
    const Ray *ray = &path->ray;
    SampleContext start =
        lights_context(tracer->scene->lights, NULL, ray_at(ray, vmin(0.5f * ray->length, 1)), ZERO3, ray->time);
    add_shafts(tracer, path, medium, &start, u, active);
    Float3 transmittance = medium_transmittance(medium, ray, stream_bits(&path->sampler.stream, active), active);
    if (tracer->log && !vec3_is_zero(medium->sigma_s) && vec3_is_zero(medium->emission)) {
        scatter_log_medium(tracer, path, transmittance, active);
    }
    start_branch(tracer, path, medium, &start, u, active);
    path->logged = isplat(-1);
    path->throughput = mul3(path->throughput, transmittance);
}
