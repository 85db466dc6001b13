// The weights of all the ways to make a path, each worked out as its own end would.
#include "integrators/photon/weights.h"
#include "math/random.h"

#include <criterion/criterion.h>

enum { MOST_VERTICES = 7 };

// From the camera to the light.
typedef struct Recorded {
    int count;
    float breadth[MOST_VERTICES], thinness[MOST_VERTICES];
    float kernel, density, solid_angle;
} Recorded;

static float any_size(Rng *rng, float least, float most) {
    return least * powf(most / least, rng_float(rng));
}

static Recorded record(Rng *rng) {
    Recorded path = {1 + (int)(rng_bits(rng) % MOST_VERTICES)};
    for (int i = 0; i < path.count; i++) {
        path.breadth[i] = rng_float(rng) < 0.4f ? 0 : any_size(rng, 1e-6f, 1e3f);
        path.thinness[i] = rng_float(rng) < 0.5f ? 1 : any_size(rng, 1e-3f, 1);
    }
    path.kernel = any_size(rng, 1e-8f, 1);
    path.density = any_size(rng, 1e-3f, 1e9f);
    path.solid_angle = rng_float(rng) < 0.5f ? 0 : any_size(rng, 1e-5f, 6);
    return path;
}

// Of one that has come to vertex `index`.
static PhotonSums photon_at(const Recorded *path, int index) {
    PhotonSums sums = {path->density, square(path->solid_angle) + square(path->breadth[path->count - 1])};
    for (int i = path->count - 2; i > index; i--) {
        sums.later += square(path->breadth[i] * path->thinness[i]);
    }
    return sums;
}

// Negative if nothing can make the path.
static float sum_of_weights(const Recorded *path) {
    CameraSums camera = {path->kernel};
    int non_delta_count = 0;
    float sum = -1;
    for (int i = 0; i < path->count; i++) {
        camera = camera_sums_settled(camera, non_delta_count == 1);
        PhotonSums photon = photon_at(path, i);
        if (i == path->count - 1 && photon.paths > 0) {
            sum = maxf(sum, 0) + weight_of_paths(&camera, &photon);
        } else if (i < path->count - 1 && path->breadth[i] > 0) {
            float breadth = path->breadth[i] * (non_delta_count == 0 ? 1 : path->thinness[i]);
            sum = maxf(sum, 0) + weight_of_merge(&camera, non_delta_count == 0, breadth, &photon).weight;
        }
        camera.last = square(path->breadth[i]);
        camera.last_thinness = square(path->thinness[i]);
        non_delta_count += path->breadth[i] > 0;
    }
    return sum;
}

Test(photon_weights, sum_to_one) {
    Rng rng = rng_seeded(17, 0);
    int possible = 0;
    for (int i = 0; i < 100000; i++) {
        Recorded path = record(&rng);
        float sum = sum_of_weights(&path);
        possible += sum != -1;
        cr_assert(sum == -1 || fabsf(sum - 1) < 1e-4f, "path %d: %g", i, sum);
    }
    cr_expect_gt(possible, 80000);
}

Test(photon_weights, change_smoothly_as_a_lobe_becomes_a_mirror) {
    Recorded path = {2, {PI, 0}, {1, 1}, 1e-4f, 1e4f, 0};
    PhotonSums smooth = photon_at(&path, 0);
    path.breadth[1] = 1e-5f;
    PhotonSums rough = photon_at(&path, 0);
    CameraSums camera = {path.kernel};
    cr_expect_eq(weight_of_merge(&camera, true, PI, &smooth).weight, 1);
    cr_expect_float_eq(weight_of_merge(&camera, true, PI, &rough).weight, 1, 1e-6f);
}
