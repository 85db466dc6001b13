// The light that a medium adds along a ray that the camera sees directly.
#include "integrators/path/caustic_estimator.h"
#include "integrators/path/scatter_log.h"

static const float FAINT_BRANCH = 0.05f;

static void add_shafts(Tracer *tracer, Path *path, const SampleContext *start, Vec4 u) {
    int spare_depth = tracer->max_depth - path->depth - 1;
    if (spare_depth <= 0 || vec3_is_zero(path->medium->sigma_s)) {
        return;
    }
    if (start->gets_refracted) {
        refracted_light_along_ray(tracer, path, (Vec2){u[1], u[2]});
    }
    if (tracer->caustics) {
        path->sample->light[LAYER_INSCATTER] +=
            path->throughput * tracer->caustics->along_ray(tracer->caustics, path, spare_depth, u[1]);
    }
}

static bool start_branch(const Tracer *tracer, Path *path, const SampleContext *start, Vec4 u, Path *branch,
                         Vertex *vertex) {
    Vec3 throughput = path->throughput;
    Rng *rng = &path->sampler.rng;
    DistanceSample drawn = path_sample_distance(tracer, path, throughput, u[0]);
    path->sample->light[LAYER_INSCATTER] += throughput * drawn.emitted;
    throughput *= drawn.weight;
    float throughput_size = vec3_largest(vec3_abs(throughput)) * path->roulette_scale;
    // Beside a lamp a branch is faint but brightly lit, so it is ended at random only where shadow rays are of little
    // use.
    bool uses_shadows = tracer->hints.direct_probability[1] == 1 && lights_may_reach(tracer->scene->lights, start);
    float probability = uses_shadows ? 1 : minf(throughput_size / FAINT_BRANCH, 1);
    if (!drawn.scattered || u[3] >= probability || throughput_size == 0) {
        return false;
    }
    *branch = *path;
    branch->throughput = throughput / probability;
    branch->roulette_scale /= clampf(throughput_size, FAINT_BRANCH, 1);
    branch->sampler.rng = rng_seeded(rng_bits(rng), 1);
    return path_stop_in_medium(tracer, branch, drawn.distance, vertex);
}

// Choosing between the medium and what lies behind it would show as noise, so both are followed: the medium by a
// branch, and the rest by the path itself.
bool path_split(Tracer *tracer, Path *path, Path *branch, Vertex *vertex) {
    Rng *rng = &path->sampler.rng;
    Vec4 u = path_numbers(path);
    const Ray *ray = &path->ray;
    SampleContext start =
        lights_context(tracer->scene->lights, NULL, ray_at(ray, minf(0.5f * ray->length, 1)), vec3_splat(0), ray->time);
    add_shafts(tracer, path, &start, u);
    Vec3 transmittance = medium_transmittance(path->medium, ray, rng);
    bool branches = start_branch(tracer, path, &start, u, branch, vertex);
    vertex->logged_light = tracer->log ? scatter_log_medium(tracer->log, path, transmittance) : NULL;
    path->throughput *= transmittance;
    return branches;
}
