// The light that a medium adds along a ray that the camera sees directly.
#include "integrators/photon_gather.h"
#include "integrators/sharing.h"
#include "lights/sea.h"

static const float FAINT_BRANCH = 0.05f;

static bool starts_under_sea(const Scene *scene, const Ray *ray) {
    return scene->sea && sea_covers(scene->sea, ray_at(ray, minf(0.5f * ray->length, 1)));
}

static void add_shafts(Tracer *tracer, Path *path, Vec4 u) {
    const Scene *scene = tracer->scene;
    if (path->depth + 1 >= scene->settings.max_depth || vec3_is_zero(path->medium->sigma_s)) {
        return;
    }
    if (starts_under_sea(scene, &path->ray)) {
        sea_light_ray(tracer, path, u[1], u[2]);
    }
    if (tracer->photons || tracer->pilot) {
        path->sample->light[LAYER_INSCATTER] += path->throughput * photon_gather_along_ray(tracer, path, u[1]);
    }
}

// Of trying a shadow ray from the medium.
static float direct_chance(const Tracer *tracer, const Path *path) {
    const Scene *scene = tracer->scene;
    Receiver start = {path->ray.origin, .sheltered = starts_under_sea(scene, &path->ray)};
    return lights_may_reach(scene->lights, &start) ? tracer->hints.direct_chance[1] : 0;
}

static bool start_branch(const Tracer *tracer, Path *path, Vec3 throughput, float u_distance, float u_keep,
                         Path *branch, Vertex *vertex) {
    Rng *rng = &path->sampler.rng;
    Flight flight = path_fly(tracer, path, throughput, u_distance);
    path->sample->light[LAYER_INSCATTER] += throughput * flight.emitted;
    throughput *= flight.weight;
    float strength = vec3_largest(vec3_abs(throughput)) * path->roulette_scale;
    // Beside a lamp a branch is faint but brightly lit, so it is ended by chance only where shadow rays are of little
    // use.
    float chance = direct_chance(tracer, path) < 1 ? minf(strength / FAINT_BRANCH, 1) : 1;
    if (!flight.scattered || u_keep >= chance || strength == 0) {
        return false;
    }
    *branch = *path;
    branch->throughput = throughput / chance;
    branch->roulette_scale /= clampf(strength, FAINT_BRANCH, 1);
    branch->sampler.rng = rng_seeded(rng_bits(rng), 1);
    return path_stop_in_medium(tracer, branch, flight.distance, vertex);
}

// Choosing between the medium and what lies behind it would show as noise, so both are followed: the medium by a
// branch, and the rest by the path itself.
bool path_split(Tracer *tracer, Path *path, Path *branch, Vertex *vertex) {
    Rng *rng = &path->sampler.rng;
    Vec4 u = path_numbers(path);
    add_shafts(tracer, path, u);
    Vec3 transmittance = medium_transmittance(path->medium, &path->ray, rng);
    Duty duty =
        tracer->sharing ? sharing_join_medium(tracer->sharing, path, transmittance, path_numbers(path)) : (Duty){0};
    if (duty.light) {
        u[0] = duty.numbers[3];
        duty.numbers[3] = rng_float(rng);
    }
    float chance =
        duty.borrows ? direct_chance(tracer, path) : 1; // a branch that borrows is there only for its shadow ray
    bool branches =
        u[3] < chance && start_branch(tracer, path, path->throughput / chance, u[0], u[3] / chance, branch, vertex);
    vertex->duty = duty;
    path->throughput *= transmittance;
    return branches;
}
