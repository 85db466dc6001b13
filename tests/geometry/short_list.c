#include "geometry/short_list.h"
#include "math/random.h"
#include "math/warp.h"
#include "support/scene_text.h"

TestSuite(short_list, .init = workspace_open, .fini = workspace_close);

enum { RAYS = 100000 };

static const ShortList *list_of(const Aggregate *aggregate) {
    return short_list_create(aggregate, false, workspace.arena);
}

// Closed, askew and off the origin.
static const Aggregate *octahedron(double scale) {
    const char *text = "WorldBegin Scale %g %g %g Translate 3 -2 1 Rotate 37 1 2 3 Scale 1 2 0.5 Shape 'trianglemesh' "
                       "'point3 P' [1 0 0  -1 0 0  0 1 0  0 -1 0  0 0 1  0 0 -1] "
                       "'integer indices' [0 2 4  2 1 4  1 3 4  3 0 4  2 0 5  1 2 5  3 1 5  0 3 5]";
    const Aggregate *aggregate = &load_scene(arena_format(workspace.arena, text, scale, scale, scale))->aggregate;
    cr_assert_not_null(list_of(aggregate));
    return aggregate;
}

// At one lane, the aggregate itself always asks Embree.
Test(short_list, finds_what_embree_finds) {
    const Aggregate *aggregate = octahedron(1);
    const ShortList *list = list_of(aggregate);
    Rng rng = rng_seeded(1, 1);
    int found = 0, differing = 0;
    for (int i = 0; i < RAYS; i++) {
        Vec4 u = rng_vec4(&rng);
        Ray ray = {vec3(3, -2, 1) + 3 * (rng_vec4(&rng) - 0.5f), warp_sphere(u[0], u[1]), 5 * u[2]};
        Hit wanted, got;
        bool meets = aggregate_intersect(aggregate, &ray, &wanted);
        found += meets;
        differing +=
            short_list_intersect(list, &ray, true, &got) != meets || short_list_occludes(list, &ray, true) != meets ||
            (meets &&
             (got.primitive != wanted.primitive ||
              fabsf(got.distance - wanted.distance) + fabsf(got.u - wanted.u) + fabsf(got.v - wanted.v) > 1e-4f));
    }
    cr_expect_gt(found, RAYS / 20);
    cr_expect_leq(differing, 3); // at the very edges
}

Test(short_list, no_ray_slips_out_by_an_edge_or_a_corner) {
    const double scales[] = {1e-8, 1, 1e11};
    Rng rng = rng_seeded(2, 1);
    for (size_t k = 0; k < COUNT_OF(scales); k++) {
        const Aggregate *aggregate = octahedron(scales[k]);
        const ShortList *list = list_of(aggregate);
        int escaped = 0;
        for (int i = 0; i < RAYS; i++) {
            Vec3 corners[3];
            mesh_corners(aggregate->objects[0].geometries[0].mesh, i % 8, corners);
            Vec3 origin = bounds_center(aggregate->bounds) + (rng_vec4(&rng) - 0.5f) * (float)(0.3 * scales[k]);
            Vec3 target = vec3_lerp(corners[i % 3], corners[(i + 1) % 3], i % 5 < 2 ? 0 : rng_float(&rng));
            escaped += !short_list_occludes(list, &(Ray){origin, vec3_normalize(target - origin), INFINITY}, true);
        }
        cr_expect_eq(escaped, 0, "%d at a scale of %g", escaped, scales[k]);
    }
}

Test(short_list, is_not_made_for_what_it_cannot_show) {
    static const char *const others[] = {
        "Shape 'trianglemesh' 'point3 P' [0 0 1  1 0 1  0 1 1] 'float alpha' 0.5",
        "Shape 'trianglemesh' 'point3 P' [0 0 1  1e5 0 1  0 1e5 1]",
        "Shape 'sphere' 'float alpha' 0.5",
        "ObjectBegin 'a' Shape 'cylinder' ObjectEnd ObjectInstance 'a' ObjectInstance 'a'",
    };
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        const char *text = arena_format(
            workspace.arena, "WorldBegin Shape 'trianglemesh' 'point3 P' [0 0 0  1 0 0  0 1 0] %s", others[i]);
        cr_expect_null(list_of(&load_scene(text)->aggregate), "%s", others[i]);
    }
}
