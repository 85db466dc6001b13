#include "math/random.h"
#include "support/scene_text.h"

TestSuite(packets, .init = workspace_open, .fini = workspace_close);

enum { MOST_RAYS = 35 };

// Packets of every size, with some rays that Embree must not see. Entries past the count are null, and must not be
// read.
Test(packets, agree_with_single_rays) {
    const Aggregate *aggregate =
        &load_scene("WorldBegin Translate 0 0 5 Shape 'sphere' 'float alpha' 0.5 "
                    "Shape 'trianglemesh' 'point3 P' [-9 -9 2  9 -9 2  0 9 2] 'float alpha' 0.5")
             ->aggregate;
    const Ray unfit[] = {
        {vec3(NAN, 0, 0), vec3(0, 0, 1), INFINITY, 0},
        {vec3(0, 0, -1e30f), vec3(0, 0, 1), INFINITY, 0},
        {vec3_splat(0), vec3(0, 0, 1), -INFINITY, 0},
    };
    Rng rng = rng_seeded(1, 1);
    for (int count = 1; count <= MOST_RAYS; count++) {
        Ray fit[MOST_RAYS];
        const Ray *rays[2 * MOST_RAYS] = {0};
        for (int i = 0; i < count; i++) {
            Vec4 u = rng_vec4(&rng);
            fit[i] = (Ray){vec3(2 * u[0] - 1, 2 * u[1] - 1, 0), vec3(0, 0, 1), INFINITY, 0};
            rays[i] = u[2] < 0.2f ? &unfit[i % COUNT_OF(unfit)] : &fit[i];
        }
        Hit hits[MOST_RAYS];
        bool occluded[MOST_RAYS];
        aggregate_intersect_many(aggregate, rays, count, count % 2, hits);
        aggregate_occluded_by_solids_many(aggregate, rays, count, occluded);
        for (int i = 0; i < count; i++) {
            Hit single;
            bool meets = aggregate_intersect(aggregate, rays[i], &single);
            cr_expect_eq(hits[i].distance < INFINITY, meets, "ray %d of %d", i, count);
            cr_expect_eq(occluded[i], meets, "ray %d of %d", i, count);
            if (meets) {
                cr_expect_float_eq(hits[i].distance, single.distance, 1e-4f);
            }
        }
    }
}
