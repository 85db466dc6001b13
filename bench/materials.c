// What one path vertex costs in each material (make the Bsdf, evaluate one light, sample once), against diffuse.
#include "base/clock.h"
#include "materials/check.h"
#include "math/random.h"
#include "math/warp.h"

#include <stdio.h>

enum { POINTS = 1024, ROUNDS = 40, REPEATS = 15 };

typedef struct Point {
    Surface surface;
    Vec3 light, u;
} Point;

static const char *const cases[][2] = {
    {"diffuse", ""},
    {"diffuse", "\"string reflectance\" \"uv x\""},
    {"conductor", ""},
    {"conductor", "\"float roughness\" 0.05"},
    {"dielectric", ""},
    {"dielectric", "\"float roughness\" 0.05"},
    {"coateddiffuse", ""},
    {"coateddiffuse", "\"float roughness\" 0.05"},
    {"coateddiffuse", "\"float roughness\" 0.05 \"string reflectance\" \"uv x\""},
    {"coatedconductor", "\"float conductor.roughness\" 0.05"},
    {"plastic", ""},
    {"shader", "\"float Kd\" 0.5 \"float Ks\" 0.1"},
    {"shader", "\"string Kd\" \"uv x\" \"float Ks\" 0.1"},
    {"shader", "\"string Kd\" \"uv x\" \"string bump\" \"uv y 0.1 *\""},
};

static Point *points_create(Arena *arena) {
    Point *points = ARENA_ARRAY(arena, Point, POINTS);
    Rng rng = rng_seeded(1, 0);
    for (int i = 0; i < POINTS; i++) {
        Vec4 u = rng_vec4(&rng);
        points[i] = (Point){material_test_surface(warp_cosine(u[0], u[1])), warp_cosine(u[2], u[3]), rng_vec4(&rng)};
        points[i].surface.uv = (Vec2){u[1], u[3]};
    }
    return points;
}

// The best of several runs, in nanoseconds.
static double vertex_cost(const Material *material, const Point *points, Vec3 *sink) {
    double best = INFINITY;
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        double start = clock_seconds();
        for (int i = 0; i < POINTS * ROUNDS; i++) {
            const Point *point = &points[i % POINTS];
            Bsdf bsdf;
            BsdfSample sample;
            material_bsdf(material, &point->surface, 0.5f, &bsdf);
            *sink += bsdf_eval(&bsdf, point->light).value;
            if (bsdf_sample(&bsdf, point->u, TRANSPORT_CAMERA, &sample)) {
                *sink += sample.weight + sample.direction;
            }
        }
        best = fmin(best, clock_seconds() - start);
    }
    return best * 1e9 / (POINTS * ROUNDS);
}

static bool run(void *diag) {
    Arena *arena = arena_create(NULL);
    Load load = *load_create(arena, diag);
    const Point *points = points_create(arena);
    Vec3 sink = {0};
    double diffuse = 0;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Params params = {0};
        const Material *material =
            params_from_text(cases[i][1], arena, diag, &params) ? material_create(&load, cases[i][0], &params) : NULL;
        if (!material) {
            break;
        }
        double cost = vertex_cost(material, points, &sink);
        diffuse = i == 0 ? cost : diffuse;
        printf("%6.1f ns %5.1f x  %s %s\n", cost, cost / diffuse, cases[i][0], cases[i][1]);
    }
    arena_destroy(arena);
    return vec3_is_finite(sink);
}

int main(void) {
    Diag diag = {0};
    return memory_guard(&diag, "timing materials", run, &diag) && diag.errors == 0 ? 0 : 1;
}
